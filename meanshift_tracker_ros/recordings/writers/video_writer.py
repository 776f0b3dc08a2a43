"""Writing video files."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np

# Codecs that pip's and apt's OpenCV both have.
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".webm": "VP80"}
_FPS_LIMITS = 1.0, 240.0


class VideoWriter:
    """A context manager. The first frame sets the size, and later ones are resized to it."""

    def __init__(self, path: Path, fps: float) -> None:
        if path.suffix.lower() not in CODECS:
            raise ValueError(f"the video {path.name} must end in one of {', '.join(CODECS)}")
        self._path, self._name = path, str(path.absolute())
        self._fps = round(float(np.clip(fps, *_FPS_LIMITS)), 2)
        self._writer: cv2.VideoWriter | None = None
        self._frames = 0

    def write(self, bgr: np.ndarray) -> None:
        if self._writer is None:
            # Codecs halve the colour planes.
            self._size = tuple(side + side % 2 for side in bgr.shape[1::-1])
            codec = cv2.VideoWriter_fourcc(*CODECS[self._path.suffix.lower()])
            self._writer = cv2.VideoWriter(self._name, codec, self._fps, self._size)
            if not self._writer.isOpened():
                raise ValueError(f"this OpenCV cannot write {self._path.name}; try an .avi file")
        self._frames += 1
        self._writer.write(bgr if bgr.shape[1::-1] == self._size else cv2.resize(bgr, self._size))

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if self._writer is None:
            return
        self._writer.release()
        if not failure and not self._has_its_end():
            raise OSError(f"the video {self._path.name} is incomplete: is the disk full?")

    def _has_its_end(self) -> bool:
        """OpenCV does not report a write that fails. Counting packets decodes nothing."""
        capture = cv2.VideoCapture(self._name)
        capture.set(cv2.CAP_PROP_FORMAT, -1)
        return all(capture.grab() for _ in range(self._frames))
