"""Process-wide set-up that makes camera frames cheap to send and receive."""

import ctypes
import os
import platform
import shutil
from pathlib import Path

import cv2

LARGE_FRAMES_PROFILE = Path(__file__).parents[1] / "fastdds_large_frames.xml"
_PROFILE_VARIABLES = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
_SHARED_MEMORY = Path("/dev/shm")
# A container's default of 64 MB would fill up, which kills Fast DDS with a bus error.
_SHARED_MEMORY_NEEDED = 256 << 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def use_large_frames_profile() -> None:
    """Let this process publish large frames, unless the user chose how. Call before init."""
    # The profile would turn on the shared memory that the last of these may have turned off.
    chosen = any(map(os.environ.get, (*_PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS")))
    if chosen or not _SHARED_MEMORY.is_dir():
        return
    if shutil.disk_usage(_SHARED_MEMORY).free >= _SHARED_MEMORY_NEEDED:
        os.environ.update(dict.fromkeys(_PROFILE_VARIABLES, str(LARGE_FRAMES_PROFILE)))


def tune_for_frames() -> None:
    # On patches this small, waking OpenCV's threads costs more than they save.
    cv2.setNumThreads(1)
    if platform.libc_ver()[0] == "glibc":
        # Else each freed frame goes back to the kernel, and the next one faults every page in.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
