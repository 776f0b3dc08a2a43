"""A recording's frames for a labelling tool, which numbers them by their order."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from ...imaging.frame import Frame
from ..sources.stream import StoredImage
from .video_writer import VideoWriter

WriteFrame = Callable[[StoredImage, Frame], None]
_ENCODERS = min(os.cpu_count() or 1, 8)  # each holds a frame in memory


@contextmanager
def picture_folder(path: Path, suffix: str) -> Iterator[WriteFrame]:
    """The names are CVAT's own. A PNG takes long to encode, so several are in work at once."""
    pending: deque[Future[None]] = deque()

    def save(index: int, bgr: np.ndarray) -> None:
        (path / f"frame_{index:06}{suffix}").write_bytes(cv2.imencode(suffix, bgr)[1].tobytes())

    def write(index: int, bgr: np.ndarray) -> None:
        pending.append(pool.submit(save, index, bgr))
        if len(pending) > _ENCODERS:
            pending.popleft().result()

    path.mkdir()
    with ThreadPoolExecutor(_ENCODERS) as pool:
        yield _without_gaps(write)
        for each in pending:
            each.result()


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
