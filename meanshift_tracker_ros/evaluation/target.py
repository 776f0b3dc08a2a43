"""What to track in a recording, and from when."""

from typing import NamedTuple

from ..imaging.frame import Frame
from ..recordings import message_types as types
from ..recordings.labels.boxes import Labels, as_labels
from ..recordings.labels.ground_truth import read_boxes
from ..recordings.sources.moment import BEGINNING, Moment
from ..recordings.sources.recording import Recording
from ..targeting.requests import BoxRequest, Request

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
    """A `request` for the frame at `start`, a `picture` to look for, or recorded `topics`."""

    start: Moment = BEGINNING
    request: Request | None = None
    picture: Frame | None = None
    topics: tuple[str, ...] = ()

    @property
    def is_named(self) -> bool:
        return self.request is not None or self.picture is not None or bool(self.topics)

    def may_name_past_frames(self, recording: Recording) -> bool:
        return any(recording.topics[each] not in _UNSTAMPED_TYPES for each in self.topics)

    def found_in(self, recording: Recording) -> "TargetChoice":
        """With its topics as the bag spells them or, if nothing is named, the node's inputs."""
        if not self.is_named:
            return self._replace(topics=recorded_inputs(recording))
        topics = (recording.topic_named(each, _TARGET_TYPES, "target") for each in self.topics)
        return self._replace(topics=tuple(topics))


def choose_target(recording: Recording, given: TargetChoice, labels: Labels) -> TargetChoice:
    """The user's, else the first true box, else what the live tracker was told or first said."""
    if given.is_named or not labels:
        if (target := given.found_in(recording)).is_named:
            return target
        if not (topic := live_topic(recording)):
            raise NoTargetError(
                "no target given: add --box x,y,w,h, or name its labels with --truth"
            )
        labels = as_labels(read_boxes(recording, topic).objects)
    start = next(recording.frames(given.start)).image.index
    boxes = [(frame, box) for frame, box in labels.items() if box and frame >= start]
    if not boxes:
        raise ValueError(f"no box of the target is known from {given.start} on")
    frame, box = min(boxes)
    return TargetChoice(Moment(frame), BoxRequest(box))


def live_topic(recording: Recording) -> str | None:
    """That of the boxes which the node published while the bag was recorded."""
    topics = recording.topics_of([types.POLYGON])
    return next((each for each in topics if each.endswith(f"{types.NODE_NAME}/bbox")), None)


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
