"""CVAT's XML 1.1, "for video" and "for images". Frames and pixels count from 0.

The format is at https://docs.cvat.ai/docs/dataset_management/formats/format-cvat/.
"""

import math
import re
from collections.abc import Iterable
from itertools import pairwise
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ...imaging.box import Box
from ...targeting.requests import Detection
from .boxes import MAX_FRAMES, Labels, Objects

OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>\n'
CLOSING = "</annotations>\n"
_SHAPES = "box", "polygon", "ellipse", "mask"


def track_element(
    number: int, label: str, boxes: dict[int, Box], last_frame: int, keyframe_every: int
) -> str:
    """`boxes` has the frames in which it is seen, in order. CVAT imports only the keyframes."""
    track = Element("track", id=str(number), label=label, source="auto")

    def add(frame: int, box: Box, outside: bool, keyframe: bool) -> None:
        corners = {"xtl": box.x, "ytl": box.y, "xbr": box.x + box.w, "ybr": box.y + box.h}
        flags = {"frame": frame, "keyframe": keyframe, "outside": outside, "occluded": 0}
        values = {name: f"{value:d}" for name, value in flags.items()}
        values |= {name: f"{value:.2f}" for name, value in corners.items()}
        ElementTree.SubElement(track, "box", values, z_order="0")

    for frame, box in boxes.items():
        begins, ends = frame - 1 not in boxes, frame + 1 not in boxes
        add(frame, box, False, begins or ends or frame % keyframe_every == 0)
        if ends and frame < last_frame:
            add(frame + 1, box, True, True)
    ElementTree.indent(track, level=1)
    return f"  {ElementTree.tostring(track, 'unicode')}\n"


def parse(text: str, frame_count: int | None) -> Objects:
    """A track's object is absent before its first box, and from each that is `outside`.

    Between boxes it moves evenly, as in CVAT. Shapes that are no tracks label only their frames.
    """
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from None
    if root.tag != "annotations":
        raise ValueError(f"it starts with <{root.tag}>; export it as CVAT for video 1.1")
    if len(root.findall("meta/project/tasks/task")) > 1:
        raise ValueError("it is a project of several tasks; export the one task")
    objects: Objects = {}
    for image in root.iter("image"):
        for shape in _shapes(image):
            found = Detection(_bounds(shape), classes=(shape.get("label", ""),))
            objects.setdefault(_frame(image, "id"), []).append(found)
    tracks = {track: boxes for track in root.iter("track") if (boxes := _boxes(track))}
    # CVAT exports each shape as a track of one frame.
    are_shapes = all(sum(map(bool, boxes.values())) <= 1 for boxes in tracks.values())
    frames = range(0) if are_shapes else _frames_of_task(root, tracks.values(), frame_count)
    objects = {frame: [] for frame in frames} | objects
    for track, boxes in tracks.items():
        name, classes = "" if are_shapes else track.get("id", ""), (track.get("label", ""),)
        for frame, box in (boxes | _interpolated(boxes, frames)).items():
            if box:
                objects.setdefault(frame, []).append(Detection(box, classes=classes, id=name))
    return objects


def _frames_of_task(root: Element, tracks: Iterable[Labels], frame_count: int | None) -> range:
    """A task or job may take a part of the video, and every few frames of it."""
    first, last, step = (
        re.search(r"\d+", root.findtext(f"meta//{name}", ""))
        for name in ("start_frame", "stop_frame", "frame_filter")
    )
    # A file that ends on a box says nothing of later frames.
    final, is_open = max((max(boxes), boxes[max(boxes)] is not None) for boxes in tracks)
    end = final + 1 if is_open else int(last[0]) + 1 if last else frame_count or final + 1
    end = min(end, frame_count or MAX_FRAMES)
    return range(int(first[0]) if first else 0, end, max(int(step[0]), 1) if step else 1)


def _interpolated(boxes: Labels, frames: range) -> Labels:
    between: Labels = {}
    for first, last in pairwise(sorted(boxes)):
        if last == first + 1 or not (before := boxes[first]):
            continue
        change = np.subtract(boxes[last] or before, before) / (last - first)
        for frame in range(first + 1, min(last, frames.stop)):
            if frame in frames:
                between[frame] = Box(*(before + change * (frame - first)).tolist())
    return between


def _boxes(track: Element) -> Labels:
    return {
        _frame(shape, "frame"): None if shape.get("outside") == "1" else _bounds(shape)
        for shape in _shapes(track)
    }


def _shapes(parent: Element) -> list[Element]:
    return [each for each in parent if each.tag in _SHAPES]


def _bounds(shape: Element) -> Box:
    if shape.tag == "polygon":
        numbers = [float(each) for each in re.split("[,;]", shape.get("points", ""))]
        return Box.bounding(zip(numbers[::2], numbers[1::2], strict=False))
    if shape.tag == "mask":
        return Box(*(_number(shape, name) for name in ("left", "top", "width", "height")))
    turn = math.radians(_number(shape, "rotation")) if "rotation" in shape.attrib else 0.0
    cos, sin = abs(math.cos(turn)), abs(math.sin(turn))
    if shape.tag == "ellipse":
        x, y, a, b = (_number(shape, name) for name in ("cx", "cy", "rx", "ry"))
        return Box.around(
            (x, y), 2 * math.hypot(a * cos, b * sin), 2 * math.hypot(a * sin, b * cos)
        )
    x, y, right, bottom = (_number(shape, name) for name in ("xtl", "ytl", "xbr", "ybr"))
    box = Box(x, y, right - x, bottom - y)
    if turn:
        return Box.around(box.centre, box.w * cos + box.h * sin, box.w * sin + box.h * cos)
    return box


def _frame(element: Element, name: str) -> int:
    if not (0 <= (frame := _number(element, name)) < MAX_FRAMES and frame.is_integer()):
        raise ValueError(f"<{element.tag}> has {name}={frame:g}, which is no frame number")
    return int(frame)


def _number(element: Element, name: str) -> float:
    try:
        return float(element.attrib[name])
    except (KeyError, ValueError):
        given = element.get(name, "")[:40]
        raise ValueError(f"<{element.tag}> needs a number as {name}, not {given!r}") from None
