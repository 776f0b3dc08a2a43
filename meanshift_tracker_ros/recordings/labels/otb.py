"""OTB and VOT annotation files: one box, polygon or absence a line."""

import math
import re
from pathlib import Path

from ...imaging.box import Box
from ..text import read_text

# Each labelled frame's box, or None where the target is absent. Other frames are unlabelled.
Labels = dict[int, Box | None]

MAX_COORDINATE = 1e9
_SEPARATORS = "\n\t ,;"
# A comment, or the names of the columns.
_REMARK = re.compile(r"\s*#|\W*x\W+y\W+w(idth)?\W+h(eight)?\W*$", re.IGNORECASE)


def read_annotations(path: Path, origin: int = 0, frame_count: int | None = None) -> Labels:
    """`origin` is the number that the file gives to the first row and column: 0 or 1.

    A blank line may stand for a frame, so it is refused unless the others number `frame_count`.
    """
    lines = enumerate(read_text(path).rstrip(_SEPARATORS).split("\n"), 1)
    rows = [(number, line) for number, line in lines if not _REMARK.match(line)]
    if not (filled := [row for row in rows if row[1].strip(_SEPARATORS)]):
        raise ValueError(f"{path} is empty")
    labels: Labels = {}
    for number, line in filled if len(filled) == frame_count else rows:
        try:
            box = _region(line)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}: {line[:60]!r}") from None
        labels[len(labels)] = box and box._replace(x=box.x - origin, y=box.y - origin)
    return labels


def labelled_box(values: list[float]) -> Box | None:
    """`x, y, w, h` as a box, or None for the NaNs and empty boxes that mark an absent target."""
    if any(abs(value) > MAX_COORDINATE for value in values):
        raise ValueError("a number is too large for a pixel position")
    box = Box(*values)
    if all(map(math.isnan, box)) or (box.w <= 0 and box.h <= 0) or 0 in (box.w, box.h):
        return None
    return Box.checked(box)


def _region(line: str) -> Box | None:
    line = line.strip().rstrip(_SEPARATORS)
    if not line:
        raise ValueError("it is blank; write nan,nan,nan,nan for an absent target")
    if re.search(r"\d,\d", line) and re.search(r"\d(;|\s+)-?\d", line):
        raise ValueError("it mixes separators, or has decimal commas; write 1.5, not 1,5")
    # A VOT mask starts with its bounds.
    fields = re.split(r"\s*[,;]\s*|\s+", line.removeprefix("m"))[: 4 if line[0] == "m" else None]
    try:
        values = [float(field.strip('"')) for field in fields]
    except ValueError:
        raise ValueError("expected numbers, x,y,w,h or a polygon's corners") from None
    if len(values) == 4:
        return labelled_box(values)
    if values == [0] or all(map(math.isnan, values)):
        return None
    # Rows that start with a frame and an id, as MOT's do, must not pass for polygons.
    if len(values) < 8 or len(values) % 2 or values[-3:] == [-1, -1, -1]:
        raise ValueError(f"{len(values)} numbers are neither x,y,w,h nor a polygon's corners")
    return labelled_box(list(Box.bounding(zip(values[::2], values[1::2], strict=True))))
