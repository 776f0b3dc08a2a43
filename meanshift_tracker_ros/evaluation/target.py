"""What to track in a recording, and from when."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..recordings import message_types as types
from ..recordings.labels.boxes import Labels, as_labels
from ..recordings.labels.files import FileOptions
from ..recordings.labels.ground_truth import read_boxes
from ..recordings.labels.topics import BOX_TYPES
from ..recordings.sources.moment import BEGINNING, Moment
from ..recordings.sources.recording import Recording
from ..targeting.requests import BoxRequest, DetectionsRequest, Request

# `max_targets` for a detector's boxes, unless the user sets it.
ROOM_FOR_DETECTIONS = 100
# The node's target inputs, by the last part of their names.
_INPUTS = {
    "target": (types.REGION,),
    "target_polygon": (types.POLYGON,),
    "target_point": (types.STAMPED_POINT,),
    "target_detections": (types.DETECTIONS, types.YOLO_DETECTIONS),
}
_UNSTAMPED_TYPES = types.REGION, types.POINT
_TARGET_TYPES = {types.POINT, *(kind for kinds in _INPUTS.values() for kind in kinds)}


class NoTargetError(ValueError):
    pass


class TargetChoice(NamedTuple):
    """The user's own targets, and the inputs that go on during the recording.

    `requests` are for the frame at `start`, and each of `pictures` shows one target to look for.
    `topics` are a bag's, and `detections` is a file, with its `reading`. `by_frame` has the
    requests that belong to each later frame.
    """

    start: Moment = BEGINNING
    requests: tuple[Request, ...] = ()
    pictures: tuple[list[Frame], ...] = ()
    topics: tuple[str, ...] = ()
    detections: str | None = None
    reading: FileOptions = FileOptions()
    by_frame: Mapping[int, Sequence[Request]] | None = None

    @property
    def own_count(self) -> int:
        return len(self.requests) + len(self.pictures)

    @property
    def is_named(self) -> bool:
        return bool(self.own_count or self.topics or self.detections or self.by_frame)

    def may_name_past_frames(self, recording: Recording) -> bool:
        return any(recording.topics[each] not in _UNSTAMPED_TYPES for each in self.topics)


def named_target(recording: Recording, given: TargetChoice, initial: TargetChoice) -> TargetChoice:
    """`given` by flags, completed as the node would be: by the parameters' `initial`, and the bag.

    Its topics are spelt as in the bag, and its file of detections is read.
    """
    topics = tuple(recording.topic_named(each, _TARGET_TYPES, "target") for each in given.topics)
    if not given.is_named:
        topics = recorded_inputs(recording)
    elif not (topics or given.detections):
        for topic in recording.topics_of(_INPUTS["target_detections"]):
            if topic.endswith("/target_detections"):
                recording.warn_once(f"{topic} is not replayed unless --target-topic names it")
    own = given if given.own_count else initial
    by_frame = _detections(recording, given.detections, given.reading) if given.detections else None
    return given._replace(
        requests=own.requests, pictures=own.pictures, topics=topics, by_frame=by_frame
    )


def first_true_box(recording: Recording, labels: Labels, start: Moment) -> TargetChoice:
    first = next(recording.frames(start)).image.index
    if not (boxes := [(frame, box) for frame, box in labels.items() if box and frame >= first]):
        raise ValueError(f"no box of the target is known from {start} on")
    frame, box = min(boxes)
    return TargetChoice(Moment(frame), (BoxRequest(box),))


def first_true_boxes(
    recording: Recording, boxes: Mapping[int, Mapping[str, Box]], start: Moment
) -> TargetChoice:
    """Each object becomes a target in the first frame that has it."""
    first, by_frame, seen = next(recording.frames(start)).image.index, {}, set[str]()
    for frame in sorted(each for each in boxes if each >= first):
        by_frame[frame] = [BoxRequest(box) for key, box in boxes[frame].items() if key not in seen]
        seen.update(boxes[frame])
    return TargetChoice(start, by_frame=by_frame)


def target_to_score(
    recording: Recording,
    given: TargetChoice,
    initial: TargetChoice,
    labels: Labels,
) -> TargetChoice:
    """The user's, else the first true box, else what the live tracker was told or first said."""
    if given.is_named or not labels:
        if (target := named_target(recording, given, initial)).is_named:
            return target
        if not (topic := live_topic(recording, "bbox")):
            raise NoTargetError(
                "no target given: add --box x,y,w,h, or name its labels with --truth"
            )
        labels = as_labels(read_boxes(recording, topic).objects)
    return first_true_box(recording, labels, given.start)


def live_topic(recording: Recording, output: str) -> str | None:
    """That of an output with boxes, which the node published while the bag was recorded."""
    topics = recording.topics_of(BOX_TYPES)
    return next((each for each in topics if each.endswith(f"{types.NODE_NAME}/{output}")), None)


def recorded_inputs(recording: Recording) -> tuple[str, ...]:
    """The topics on which a tracker node was told what to track."""
    by_node: dict[str, list[str]] = {}
    for topic, kind in sorted(recording.topics.items()):
        node, _, name = topic.rpartition("/")
        if kind in _INPUTS.get(name, ()):
            by_node.setdefault(node, []).append(topic)
    ours = [topics for node, topics in by_node.items() if node.endswith(types.NODE_NAME)]
    nodes = ours or list(by_node.values())
    inputs = [topic for topics in nodes for topic in topics]
    if len(nodes) > 1:
        choice = f"choose a --target-topic from: {', '.join(inputs)}"
        raise ValueError(f"{recording.path} holds the targets of several trackers; {choice}")
    clicks = [each for each in recording.topics_of([types.POINT]) if each.endswith("_mouse_left")]
    return *inputs, *clicks


def _detections(recording: Recording, file: str, reading: FileOptions) -> dict[int, list[Request]]:
    """In a frame that the file does not have, the detector did not run."""
    objects = read_boxes(recording, file, reading._replace(rows_only=True)).objects
    for frame, found in objects.items():
        if any(math.isnan(each.score) for each in found):
            raise ValueError(f"{file}: a score in frame {frame} is no number")
    return {frame: [DetectionsRequest(tuple(found))] for frame, found in objects.items()}
