"""A tracker's results as files. Each context manager gives a function that takes a frame's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...imaging.box import Box
from ...imaging.drawing import Trail
from ...imaging.frame import Frame
from ...imaging.messages import NANOSECONDS
from ...targeting.drawing import annotate_targets
from ...targeting.pipeline import TargetReport
from ...targeting.requests import Detection
from ...tracking.result import Result, State
from ..labels import cvat, mot, track_csv
from ..message_types import FLOAT, NODE_NAME, STRING, importing_rosbags
from ..sources.stream import StoredImage
from .video_writer import VideoWriter


class FrameResults(NamedTuple):
    """`result` is the selected target's. Before the start there is no `frame`."""

    image: StoredImage
    frame: Frame | None
    result: Result
    targets: list[TargetReport]

    @property
    def tracking(self) -> list[TargetReport]:
        return [each for each in self.targets if each.result.state is State.TRACKING]


Write = Callable[[FrameResults], object]


@contextmanager
def csv_writer(path: Path, several: bool) -> Iterator[Write]:
    """With `several`, each target has its row and its id. A frame without any has an idle row."""

    def write(now: FrameResults) -> None:
        if not several:
            print(track_csv.row(now.image, now.result), file=file)
            return
        results = {str(each.id): each.result for each in now.targets} or {"": now.result}
        for name, result in results.items():
            print(track_csv.row(now.image, result), name, sep=",", file=file)

    # Appending keeps what standard output, sent to a file, holds already.
    with path.open("a", encoding="utf-8") as file:
        print(track_csv.HEADER + (",id" if several else ""), file=file)
        yield write


@contextmanager
def mot_writer(path: Path) -> Iterator[Write]:
    with path.open("a", encoding="utf-8") as file:
        yield lambda now: file.writelines(
            mot.row(now.image.index, each.id, each.result.box, each.result.confidence)
            for each in now.tracking
        )


@contextmanager
def cvat_writer(path: Path, label: str | None, keyframe_every: int) -> Iterator[Write]:
    """A track's label is `label`, else the detector's class, else "target"."""
    tracks: dict[int, dict[int, Box]] = {}
    labels: dict[int, str] = {}
    last_frame = 0

    def write(now: FrameResults) -> None:
        nonlocal last_frame
        last_frame = now.image.index
        for each in now.tracking:
            tracks.setdefault(each.id, {})[last_frame] = each.result.box
            labels[each.id] = label or each.class_name or "target"

    yield write
    with path.open("a", encoding="utf-8", errors="replace") as file:
        file.write(cvat.OPENING)
        for name, boxes in tracks.items():
            file.write(cvat.track_element(name, labels[name], boxes, last_frame, keyframe_every))
        file.write(cvat.CLOSING)


@contextmanager
def video_writer(path: Path, fps: float) -> Iterator[Write]:
    trail = Trail()

    def write(now: FrameResults) -> None:
        trail.add(now.result.box, now.result.state)
        if now.frame is not None:
            drawn = annotate_targets(now.frame.bgr(), now.targets, trail.points)
            video.show(drawn, now.image.time / NANOSECONDS)

    with VideoWriter(path, fps) as video:
        yield write


@contextmanager
def bag_writer(path: Path, several: bool) -> Iterator[Write]:
    """The node's `bbox`, `confidence`, `state` and, for several, `detections`, as of the images."""
    with importing_rosbags():
        from .bag_writer import detections_message, header_of, message, new_bag, polygon_message
    last_state = None

    def write(now: FrameResults) -> None:
        nonlocal last_state
        (box, confidence, state), time, head = now.result, now.image.time, header_of(now.image)
        polygon = polygon_message(head, box if state is State.TRACKING else None)
        add(f"/{NODE_NAME}/bbox", time, polygon)
        add(f"/{NODE_NAME}/confidence", time, message(FLOAT, data=confidence))
        if state is not last_state:
            add(f"/{NODE_NAME}/state", time, message(STRING, data=state.value), latched=True)
            last_state = state
        if several:
            found = [
                Detection(each.result.box, each.result.confidence, (each.class_name,), str(each.id))
                for each in now.tracking
            ]
            add(f"/{NODE_NAME}/detections", time, detections_message(head, found))

    with new_bag(path) as add:
        yield write
