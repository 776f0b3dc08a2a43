"""A tracker's results as files. Each context manager gives a function that takes a frame's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...imaging.drawing import Trail, annotate
from ...imaging.frame import Frame
from ...tracking.result import Result, State
from ..labels import track_csv
from ..message_types import FLOAT, NODE_NAME, STRING, importing_rosbags
from ..sources.stream import StoredImage
from .video_writer import VideoWriter

Write = Callable[[StoredImage, Frame | None, Result], object]


@contextmanager
def csv_writer(path: Path) -> Iterator[Write]:
    # Appending keeps what standard output, sent to a file, holds already.
    with path.open("a", encoding="utf-8") as file:
        file.write(track_csv.HEADER)
        yield lambda image, _, result: file.write(track_csv.row(image, result))


@contextmanager
def video_writer(path: Path, fps: float) -> Iterator[Write]:
    trail = Trail()

    def write(_: StoredImage, frame: Frame | None, result: Result) -> None:
        box, confidence, state = result
        trail.add(box, state)
        if frame is not None:
            video.write(annotate(frame.bgr(), box, state, confidence, trail.points))

    with VideoWriter(path, fps) as video:
        yield write


@contextmanager
def bag_writer(path: Path) -> Iterator[Write]:
    """The node's `bbox`, `confidence` and `state`, at the times of their images."""
    with importing_rosbags():
        from .bag_writer import header_of, message, new_bag, polygon_message
    last_state = None

    def write(image: StoredImage, _: Frame | None, result: Result) -> None:
        nonlocal last_state
        (box, confidence, state), time = result, image.time
        polygon = polygon_message(header_of(image), box if state is State.TRACKING else None)
        add(f"/{NODE_NAME}/bbox", time, polygon)
        add(f"/{NODE_NAME}/confidence", time, message(FLOAT, data=confidence))
        if state is not last_state:
            add(f"/{NODE_NAME}/state", time, message(STRING, data=state.value), latched=True)
            last_state = state

    with new_bag(path) as add:
        yield write
