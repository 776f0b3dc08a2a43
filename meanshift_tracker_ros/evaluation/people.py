"""One person among others: a run for each object in labels that have them all."""

from collections.abc import Mapping
from typing import NamedTuple

from ..imaging.box import Box
from ..recordings.labels.boxes import Labels

# A clear view is wholly in the image, this high, and overlaps nobody else by this much.
MIN_HEIGHT, MAX_OVERLAP = 50, 0.1
# A run starts at least this many frames before its person's last, and ends this many after.
FRAMES_BEFORE, FRAMES_AFTER = 30, 60


class PersonRun(NamedTuple):
    """Start on `box` in the first of `frames`. Frames are numbered as in the recording."""

    id: str
    frames: range
    box: Box
    labels: Labels


def person_runs(boxes: Mapping[int, Mapping[str, Box]], image: Box) -> list[PersonRun]:
    """Those who have a clear view, from it on. `boxes` holds each labelled frame's by their ids."""
    last = {name: frame for frame in sorted(boxes) for name in boxes[frame]}
    first: dict[str, int] = {}
    for frame in sorted(boxes):
        for name in boxes[frame]:
            early = name not in first and frame + FRAMES_BEFORE <= last[name]
            if early and _in_clear_view(name, boxes[frame], image):
                first[name] = frame
    people, end = [], max(boxes, default=0) + 1
    for name, start in first.items():
        frames = range(start, min(last[name] + FRAMES_AFTER + 1, end))
        labels = {frame: boxes[frame].get(name) for frame in frames if frame in boxes}
        people.append(PersonRun(name, frames, boxes[start][name], labels))
    return people


def _in_clear_view(name: str, everyone: Mapping[str, Box], image: Box) -> bool:
    box = everyone[name]
    inside = min(box.x, box.y, image.w - box.x - box.w, image.h - box.y - box.h) >= 0
    apart = all(box.iou(everyone[other]) < MAX_OVERLAP for other in everyone if other != name)
    return inside and apart and box.h >= MIN_HEIGHT
