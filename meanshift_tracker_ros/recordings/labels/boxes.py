"""Labelled boxes, whatever file or topic they came from. A frame that is no key is unlabelled."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...imaging.box import Box
from ...targeting.requests import Detection
from ..sources.recording import Warn

# One target's box in each frame, or None where it is absent.
Labels = dict[int, Box | None]
# All the objects in each frame.
Objects = dict[int, list[Detection]]

MAX_COORDINATE = 1e9
MAX_FRAMES = 10_000_000  # of a format that labels every frame up to its last: 92 hours at 30 Hz
NAMES_LISTED = 8


def labelled_box(values: Iterable[float], origin: int = 0) -> Box | None:
    """`x, y, w, h` as a box, or None for the NaNs and empty boxes that mark an absent target."""
    x, y, w, h = box = Box(*values)
    if all(map(math.isnan, box)) or (w <= 0 and h <= 0) or 0 in (w, h):
        return None
    return Box(x - origin, y - origin, w, h)


def labelled_bounds(corners: ArrayLike, origin: int = 0) -> Box | None:
    """As `labelled_box`, for the bounds of a polygon."""
    points = np.reshape(corners, (-1, 2))
    (x, y), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return labelled_box((x, y, right - x, bottom - y), origin)


def without_impossible(objects: Objects, source: str, warn: Warn) -> Objects:
    """Frames with an impossible box become unlabelled. If most have one, the format is another."""
    bad = {frame: each.box for frame in objects for each in objects[frame] if _impossible(each.box)}
    if not bad:
        return objects
    text = f"{source}: frame {min(bad)} has the impossible box {bad[min(bad)]}"
    if len(bad) > max(len(objects) / 2, 1):
        raise ValueError(f"{text}, and most are like it: expected x,y,w,h in pixels")
    others = f", as do {len(bad) - 1} more" if len(bad) > 1 else ""
    warn(f"{text}{others}; counted as unlabelled")
    return {frame: found for frame, found in objects.items() if frame not in bad}


def only(objects: Objects, wanted: str) -> Objects:
    """Those with that id or, if no object has it, that class."""
    everything = [each for found in objects.values() for each in found]
    is_id = any(each.id == wanted for each in everything)
    if not (is_id or any(wanted in each.classes for each in everything)):
        raise ValueError(f"no object is {wanted!r}; choose a --truth-id from: {_names(everything)}")
    return {
        frame: [each for each in found if wanted in ((each.id,) if is_id else each.classes)]
        for frame, found in objects.items()
    }


def as_labels(objects: Objects) -> Labels:
    """Refuses several objects in a frame."""
    for frame, found in objects.items():
        if len(found) > 1:
            choice = f"choose a --truth-id from: {_names(found)}"
            raise ValueError(f"frame {frame} has several labelled objects; {choice}")
    return {frame: found[0].box if found else None for frame, found in objects.items()}


def as_objects(labels: Labels) -> Objects:
    return {frame: [Detection(box)] if box else [] for frame, box in labels.items()}


def by_id(objects: Objects) -> dict[int, dict[str, Box]]:
    """Each frame's boxes by their ids; refuses objects that ids do not tell apart."""
    boxes = {frame: {each.id: each.box for each in found} for frame, found in objects.items()}
    for frame, found in objects.items():
        if len(boxes[frame]) < len(found):
            raise ValueError(f"the objects of frame {frame} need an id each, to be scored")
    return boxes


def _impossible(box: Box) -> bool:
    return not (all(abs(value) <= MAX_COORDINATE for value in box) and box.w > 0 and box.h > 0)


def _names(found: list[Detection]) -> str:
    names = list(dict.fromkeys(each.id or "/".join(each.classes) or "unnamed" for each in found))
    return ", ".join(names[:NAMES_LISTED]) + (", ..." if len(names) > NAMES_LISTED else "")
