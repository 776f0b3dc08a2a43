"""Boxes on a bag's topic, matched to its frames by stamp."""

from array import array
from typing import Any, NamedTuple

import numpy as np

from ...imaging.messages import stamp_of
from ...targeting.messages import detections_in
from ...targeting.requests import Detection
from ..message_types import DETECTIONS, FLOAT, POLYGON, YOLO_DETECTIONS
from ..sources.recording import Recording
from ..sources.stream import StoredImage
from .boxes import Objects, labelled_bounds, labelled_box

BOX_TYPES = POLYGON, DETECTIONS, YOLO_DETECTIONS


class StampedBoxes(NamedTuple):
    """`confidences` holds those that a tracker node published beside its boxes."""

    objects: Objects
    confidences: dict[int, float]


class _Entry(NamedTuple):
    stamp: int
    time: int
    found: list[Detection]


def read_stamped_boxes(recording: Recording, topic: str) -> StampedBoxes:
    """A box goes to the frame within half a period of its stamp."""
    confidence_topic = f"{topic.rpartition('/')[0]}/confidence"
    topics = [topic]
    if recording.topics.get(confidence_topic) == FLOAT:
        topics.append(confidence_topic)
    stamps, times, confidence_times, confidences = array("q"), array("q"), array("q"), array("d")
    entries: list[_Entry] = []
    for each in recording.stored(topics):
        if isinstance(each, StoredImage):
            stamps.append(each.stamp)
            times.append(each.time)
        elif each.topic == topic:
            try:
                found = _objects_in(each.content)
            except (ValueError, AttributeError) as error:
                raise ValueError(f"{topic}, message {len(entries)}: {error}") from None
            entries.append(_Entry(stamp_of(each.content.header), each.time, found))
        else:
            confidence_times.append(each.time)
            confidences.append(each.content.data)
    matched = _match(np.array(stamps), np.array(times), entries)
    if not matched:
        raise ValueError(f"no stamp on {topic} is that of an image")
    if len(matched) < len(entries):
        share = f"{len(entries) - len(matched)} of {len(entries)}"
        recording.warn_once(f"{share} messages on {topic} match no image")
    boxes = StampedBoxes({frame: entry.found for frame, entry in sorted(matched.items())}, {})
    if confidences:
        # A Float32 has no stamp; the node sends it together with the box.
        closest = _nearest(np.array(confidence_times), [each.time for each in matched.values()])
        boxes.confidences.update(zip(matched, np.array(confidences)[closest].tolist(), strict=True))
    return boxes


def _objects_in(message: Any) -> list[Detection]:
    if not hasattr(message, "polygon"):
        return [each for each in detections_in(message) if labelled_box(each.box)]
    if not (corners := [(point.x, point.y) for point in message.polygon.points]):
        return []
    return [Detection(box)] if (box := labelled_bounds(corners)) else []


def _match(stamps: np.ndarray, times: np.ndarray, entries: list[_Entry]) -> dict[int, _Entry]:
    """The entry for each frame that has one. `stamps` and `times` are those of the frames."""
    order = np.argsort(stamps, kind="stable")
    distinct, starts, counts = np.unique(stamps[order], return_index=True, return_counts=True)
    if len(distinct) == 1 < len(stamps):
        raise ValueError("all images have the same stamp, so no box can be matched to them")
    reach = np.median(np.diff(distinct)) / 2 if len(distinct) > 1 else 0
    matched: dict[int, _Entry] = {}
    for entry, at in zip(entries, _nearest(distinct, [e.stamp for e in entries]), strict=True):
        # A bag that was recorded from a loop repeats its stamps.
        frames = order[starts[at] : starts[at] + counts[at]]
        frame = int(frames[np.abs(times[frames] - entry.time).argmin()])
        stamp, rival = int(distinct[at]), matched.get(frame)
        if abs(entry.stamp - stamp) <= (abs(rival.stamp - stamp) if rival else reach):
            matched[frame] = entry
    return matched


def _nearest(ascending: np.ndarray, values: list[int]) -> np.ndarray:
    """The index of the nearest element to each value."""
    return np.searchsorted(ascending[:-1] + np.diff(ascending) // 2, np.array(values, np.int64))
