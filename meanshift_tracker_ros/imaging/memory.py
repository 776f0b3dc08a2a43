"""Telling a lack of memory from a bad input: the libraries report it in many ways."""

import errno
import mmap
import re

OUT_OF_MEMORY = "not enough memory: free some, or use smaller images"
# What a codec needs: a few copies of the picture, and its own tables and threads.
_CODEC_BYTES_A_PIXEL, _CODEC_BYTES = 16, 32 << 20
_BLAS_BYTES = 40 << 20
_SIGNS = re.compile(
    r"Insufficient memory|bad_alloc"  # OpenCV
    r"|out of memory|not enough memory|allocation_failed"  # SQLite, zstd, LZ4
    r"|failed to map segment|cannot allocate memory"  # loading a library
    r"|can't start new thread",  # no room for its stack
    re.IGNORECASE,
)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether a lack of memory caused `error`, or the one that it wraps."""
    while error is not None:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        # Our own refusals quote file names, which may say anything.
        if not isinstance(error, ValueError | OSError) and _SIGNS.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False


def raise_if_out_of_memory(error: Exception) -> None:
    """For a handler that would else take `error` for damage."""
    if is_out_of_memory(error):
        raise MemoryError from error


def check_room_for_codec(pixels: float) -> None:
    """OpenCV's codecs fail alike for a lack of memory and for a corrupt picture, or crash."""
    _check_room(int(pixels * _CODEC_BYTES_A_PIXEL) + _CODEC_BYTES)


def load_numpy() -> None:
    """With the buffer that OpenBLAS takes at its first product; failing that, it would exit."""
    import numpy as np

    _check_room(_BLAS_BYTES)
    np.linalg.det(np.eye(2))


def _check_room(size: int) -> None:
    try:
        mmap.mmap(-1, size, mmap.MAP_PRIVATE).close()
    except OSError as error:
        raise MemoryError from error
