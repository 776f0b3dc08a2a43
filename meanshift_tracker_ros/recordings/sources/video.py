"""Video files and webcams as recordings."""

import time
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from ...imaging.memory import check_room_for_codec
from ...imaging.messages import NANOSECONDS
from ..file_names import plainly_named
from .container import condition_of, presentation_of
from .recording import DEFAULT_FPS, Recording, Warn
from .stream import StoredImage

SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".ts"}
# OpenCV answers alike for a corrupt frame and for the end; this many in a row are the end.
FAILED_READS_AT_END = 30
_COUNT_SLACK = 1.5  # frames by which a count may be off through rounding
# FFmpeg's tags for 16-bit pixels, which are reversed if big-endian. OpenCV can keep only grey's.
_GREY_16 = b"Y1\0\x10"
_DEEP_TAGS = {_GREY_16, b"G3\0\x10", b"Y3\0\x10", b"RGB0", b"BGR0"}
# By whether x and y are reversed.
_FLIPS = {(True, False): 1, (False, True): 0, (True, True): -1}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


class Video(Recording):
    """Frames are turned as a player shows them. Stamps are their times, unless `fps` is given."""

    def __init__(self, path: Path, fps: float | None, warn: Warn) -> None:
        super().__init__(path, warn)
        self._presentation = presentation_of(path)
        capture = self._open()
        own_fps, frames = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._area = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        capture.release()
        self._period = NANOSECONDS / (own_fps if own_fps > 0 else DEFAULT_FPS)
        self._given_period = NANOSECONDS / fps if fps else None
        # A file that was trimmed without encoding keeps the frames back to a key frame, unshown.
        shown = self._presentation.seconds * NANOSECONDS / self._period
        self.frame_count = round(shown if shown < frames - _COUNT_SLACK else max(frames, 0)) or None

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage]:  # noqa: ARG002
        frames = 0
        for own_time, pixels in self._read():
            stamp = round(frames * self._given_period if self._given_period else own_time)
            yield StoredImage(frames, stamp, stamp, pixels=pixels)
            frames += 1
        if not frames:
            raise self._refusal()
        self._report_missing(frames)

    def _read(self) -> Iterator[tuple[float, np.ndarray | None]]:
        """Each frame's time and pixels, which are None if it is lost."""
        capture, now, failures, reads = self._open(), -self._period, 0, 0
        listed = (self.frame_count or 0) if self._presentation.counts_frames else 0
        listed = min(listed, self.path.stat().st_size)  # a corrupt count may be billions
        while failures < FAILED_READS_AT_END or reads < listed:
            read, pixels = capture.read()
            reads += 1
            if not read:
                if reads <= (self.frame_count or 1):
                    check_room_for_codec(self._area)
                failures += 1
                continue
            own = capture.get(cv2.CAP_PROP_POS_MSEC) * 1e6
            # OpenCV also gives up amid a long stretch of sound, which costs no frame.
            skipped = round((own - now) / self._period) - 1 if own > now else failures
            for _ in range(min(failures, skipped)):
                now += self._period
                yield now, None
            now, failures = own if own > now else now + self._period, 0
            yield now, _displayed(pixels, self._presentation.matrix)

    def _report_missing(self, frames: int) -> None:
        """Too few frames prove no damage: the sound may last longer, or the rate may vary."""
        promised = self.frame_count
        if promised and frames >= promised - _COUNT_SLACK:
            return
        condition = condition_of(self.path)
        expected = f" where its length and rate give {promised}" if promised else ""
        if condition == "truncated":
            share = f"{frames} of {promised}" if promised else frames
            self.report_damage(f"{self.path} is truncated: {share} frames remain")
        elif condition == "damaged":
            self.report_damage(f"{self.path} is damaged: it has {frames} frames{expected}")
        elif promised and (condition == "unknown" or self._presentation.counts_frames):
            self.warn_once(
                f"{self.path} has {frames} frames{expected}: "
                "some do not decode, its rate varies or its sound is longer"
            )

    def _open(self) -> cv2.VideoCapture:
        with plainly_named(self.path) as name:
            capture = cv2.VideoCapture(name)
        if not capture.isOpened():
            check_room_for_codec(0)
            raise self._refusal()
        # OpenCV ignores mirrors, and its releases turn different ways.
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        tag = (int(capture.get(cv2.CAP_PROP_CODEC_PIXEL_FORMAT)) % 2**32).to_bytes(4, "little")
        is_kept = tag == _GREY_16 and capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        if not is_kept and _DEEP_TAGS & {tag, tag[::-1]}:
            self.warn_once(
                f"OpenCV {cv2.__version__} reads only the top 8 of the 16 bits of {self.path}: "
                "for all, save its frames as PNG (ffmpeg -i VIDEO %06d.png)"
            )
        return capture

    def _refusal(self) -> ValueError:
        condition = condition_of(self.path)
        if condition == "unknown":
            return ValueError(f"{self.path} is not a bag or a video that OpenCV reads")
        if condition == "whole":
            return ValueError(
                f"{self.path} holds no video that OpenCV {cv2.__version__} decodes: "
                "convert it to H.264 (ffmpeg -i VIDEO -c:v libx264 new.mp4)"
            )
        return ValueError(f"{self.path} is {condition} before its index or its first frame")


def _displayed(pixels: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Turned by the nearest right angle, and mirrored, as the display matrix says."""
    if abs(matrix[0, 1]) > abs(matrix[0, 0]):
        pixels, matrix = cv2.transpose(pixels), matrix[::-1]
    flip = _FLIPS.get((matrix[0, 0] < 0, matrix[1, 1] < 0))
    return pixels if flip is None else cv2.flip(pixels, flip)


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
