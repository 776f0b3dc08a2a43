"""A recording's frames for a labelling tool, which numbers them by their order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from ...imaging.frame import Frame
from ..sources.stream import StoredImage
from .video_writer import VideoWriter

WriteFrame = Callable[[StoredImage, Frame], None]


@contextmanager
def picture_folder(path: Path, suffix: str) -> Iterator[WriteFrame]:
    """The names are CVAT's own."""

    def write(index: int, bgr: np.ndarray) -> None:
        (path / f"frame_{index:06}{suffix}").write_bytes(cv2.imencode(suffix, bgr)[1].tobytes())

    path.mkdir()
    yield _without_gaps(write)


@contextmanager
def plain_video(path: Path, fps: float) -> Iterator[WriteFrame]:
    with VideoWriter(path, fps) as video:
        yield _without_gaps(lambda _, bgr: video.write(bgr))


def _without_gaps(write: Callable[[int, np.ndarray], None]) -> WriteFrame:
    """The next good frame stands in for a bad one, so that labels get the recording's numbers."""
    written = 0

    def write_frame(image: StoredImage, frame: Frame) -> None:
        nonlocal written
        for index in range(written, image.index + 1):
            write(index, frame.bgr())
        written = image.index + 1

    return write_frame
