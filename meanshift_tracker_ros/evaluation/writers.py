"""The outputs of a replay. Each context manager gives a function that takes the next step."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..imaging.drawing import Trail, annotate
from ..recordings import track_csv
from ..recordings.message_types import FLOAT, STRING, importing_rosbags
from ..recordings.video_writer import VideoWriter
from ..tracking.result import State
from .replay import Step
from .target import NODE_NAME

Write = Callable[[Step], object]


@contextmanager
def csv_writer(path: Path) -> Iterator[Write]:
    # Appending keeps what standard output, sent to a file, holds already.
    with path.open("a", encoding="utf-8") as file:
        file.write(track_csv.HEADER)
        yield lambda step: file.write(track_csv.row(step.shot, step.result))


@contextmanager
def video_writer(path: Path, fps: float) -> Iterator[Write]:
    trail = Trail()

    def write(step: Step) -> None:
        box, confidence, state = step.result
        trail.add(box, state)
        if step.frame is not None:
            video.write(annotate(step.frame.bgr(), box, state, confidence, trail.points))

    with VideoWriter(path, fps) as video:
        yield write


@contextmanager
def bag_writer(path: Path) -> Iterator[Write]:
    """The node's `bbox`, `confidence` and `state`, at the times of their images."""
    with importing_rosbags():
        from ..recordings.bag_writer import BagWriter, header_of, message, polygon_message
    last_state = None

    def write(step: Step) -> None:
        nonlocal last_state
        (box, confidence, state), time = step.result, step.shot.time
        polygon = polygon_message(header_of(step.shot), box if state is State.TRACKING else None)
        bag.write(f"/{NODE_NAME}/bbox", time, polygon)
        bag.write(f"/{NODE_NAME}/confidence", time, message(FLOAT, data=confidence))
        if state is not last_state:
            bag.write(f"/{NODE_NAME}/state", time, message(STRING, data=state.value), latched=True)
            last_state = state

    with BagWriter(path) as bag:
        yield write
