"""Writing video files."""

from __future__ import annotations

import math
from pathlib import Path

import cv2
import numpy as np

from ...imaging.memory import check_room_for_codec
from ..file_names import plainly_named

# Codecs that pip's and apt's OpenCV both have.
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".webm": "VP80"}
_FPS_LIMITS = 1.0, 240.0
_JITTER = 0.9  # frames by which the video may be early or late before one is dropped or repeated
_LONGEST_PAUSE = 600.0  # seconds; a longer one is a clock that was set


class VideoWriter:
    """A context manager. The first frame sets the size, and later ones are resized to it."""

    def __init__(self, path: Path, fps: float) -> None:
        if path.suffix.lower() not in CODECS:
            raise ValueError(f"the video {path.name} must end in one of {', '.join(CODECS)}")
        self._path = path
        self._period = 1 / fps
        self._fps = round(float(np.clip(fps, *_FPS_LIMITS)), 2)
        self._writer: cv2.VideoWriter | None = None
        self._frames = 0
        self._shown: tuple[np.ndarray, float] | None = None
        self._elapsed = 0.0

    def write(self, bgr: np.ndarray) -> None:
        """Add exactly one frame."""
        if self._writer is None:
            # Codecs halve the colour planes.
            self._size = tuple(side + side % 2 for side in bgr.shape[1::-1])
            check_room_for_codec(math.prod(self._size))
            codec = cv2.VideoWriter_fourcc(*CODECS[self._path.suffix.lower()])
            with plainly_named(self._path) as name:
                self._writer = cv2.VideoWriter(name, codec, self._fps, self._size)
            if not self._writer.isOpened():
                raise ValueError(f"this OpenCV cannot write {self._path.name}; try an .avi file")
        self._frames += 1
        self._writer.write(bgr if bgr.shape[1::-1] == self._size else cv2.resize(bgr, self._size))

    def show(self, bgr: np.ndarray, seconds: float) -> None:
        """Show a picture from its time until the next one's, by repeating or dropping frames."""
        if self._shown:
            gap = seconds - self._shown[1]
            is_clock_jump = not 0 <= gap <= _LONGEST_PAUSE + self._period
            self._hold(self._shown[0], self._period if is_clock_jump else gap)
        self._shown = bgr, seconds

    def _hold(self, bgr: np.ndarray, seconds: float) -> None:
        self._elapsed += seconds
        due = self._elapsed * self._fps - self._frames
        for _ in range(1 if abs(due - 1) < _JITTER else max(round(due), not self._frames)):
            self.write(bgr)

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if self._shown and not failure:
            self._hold(self._shown[0], self._period)
        if self._writer is None:
            return
        self._writer.release()
        if not failure and not self._has_its_end():
            check_room_for_codec(math.prod(self._size))
            raise OSError(f"the video {self._path.name} is incomplete: is the disk full?")

    def _has_its_end(self) -> bool:
        """OpenCV does not report a write that fails. Counting packets decodes nothing."""
        with plainly_named(self._path) as name:
            capture = cv2.VideoCapture(name)
        capture.set(cv2.CAP_PROP_FORMAT, -1)
        return all(capture.grab() for _ in range(self._frames))
