"""Video files and webcams as recordings."""

import time
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

import cv2

from ...imaging.messages import NANOSECONDS
from .recording import DEFAULT_FPS, Recording, Warn
from .stream import StoredImage

SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".ts"}
# OpenCV answers alike for a corrupt frame and for the end; this many in a row are the end.
FAILED_READS_AT_END = 30
_COUNT_SLACK = 1.5  # frames by which a count may be off through rounding


def is_video(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


class Video(Recording):
    """Stamps are the video's own times, unless `fps` overrides them."""

    def __init__(self, path: Path, fps: float | None, warn: Warn) -> None:
        super().__init__(path, warn)
        capture = self._open()
        own_fps, frames = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        capture.release()
        self.frame_count = int(frames) if frames > 0 else None
        self._period = NANOSECONDS / (fps or (own_fps if own_fps > 0 else DEFAULT_FPS))
        self._keeps_own_times = fps is None

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage]:  # noqa: ARG002
        capture, frames, stamp = self._open(), 0, -self._period
        for index in count():
            read, pixels = capture.read()
            if not read:
                if index - frames >= FAILED_READS_AT_END:
                    break
                continue
            for missed in range(frames, index):
                stamp += self._period
                yield StoredImage(missed, round(stamp), round(stamp))
            own = capture.get(cv2.CAP_PROP_POS_MSEC) * 1e6
            stamp = own if self._keeps_own_times and own > stamp else stamp + self._period
            frames = index + 1
            yield StoredImage(index, round(stamp), round(stamp), pixels=pixels)
        self._report_missing(frames, periods=stamp / self._period + 1)

    def _report_missing(self, frames: int, periods: float) -> None:
        """Some containers, such as MKV, only estimate their count from their length and rate."""
        promised = self.frame_count or 0
        if frames >= promised - _COUNT_SLACK:
            return
        if periods < promised - _COUNT_SLACK:
            self.report_damage(f"{self.path} is truncated: {frames} of {promised} frames remain")
        else:
            self.report_damage(
                f"{self.path} has {frames} frames where its length and rate give {promised}: "
                "some are lost, or its rate varies"
            )

    def _open(self) -> cv2.VideoCapture:
        # Absolute, so that FFmpeg takes no name with a colon for a protocol.
        capture = cv2.VideoCapture(str(self.path.absolute()))
        if not capture.isOpened():
            raise ValueError(
                f"{self.path} is not a bag or a video that OpenCV reads, "
                "or is truncated before its index"
            )
        return capture


class Webcam(Recording):
    """Stamps are the system's time; the stream ends only if the camera fails."""

    live = True

    def __init__(self, device: int | str, fps: float | None, warn: Warn) -> None:
        super().__init__(Path(str(device)), warn)
        self._capture = cv2.VideoCapture(device)
        self._resources.callback(self._capture.release)
        if not self._capture.isOpened():
            raise ValueError(f"webcam {device} does not open: is it plugged in and not in use?")
        if fps:
            self._capture.set(cv2.CAP_PROP_FPS, fps)

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage]:  # noqa: ARG002
        for index in count():
            read, pixels = self._capture.read()
            if not read:
                self.report_damage(f"webcam {self.path} stopped after {index} frames")
                return
            now = time.time_ns()
            yield StoredImage(index, now, now, pixels=pixels)
