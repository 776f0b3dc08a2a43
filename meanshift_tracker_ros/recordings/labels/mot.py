"""MOTChallenge's text: `frame, id, x, y, w, h`, then a flag or score, a class and visibility.

Frames and pixels count from 1. Rows of ten numbers end in a 3D position, and have no class.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from ...imaging.box import Box
from ...targeting.requests import Detection
from ..text import read_text
from .boxes import MAX_FRAMES, Objects, labelled_box

PEDESTRIAN = "1"
_FLAG_OR_SCORE = re.compile(r"-?[01](\.0*)?|0\.\d+")
_ROW = re.compile(r"""\s*"?\d""")


def row(frame: int, target_id: int, box: Box, confidence: float) -> str:
    numbers = f"{box.x + 1:.2f},{box.y + 1:.2f},{box.w:.2f},{box.h:.2f},{confidence:.4f}"
    return f"{frame + 1},{target_id},{numbers},-1,-1,-1\n"


def is_ours(line: str) -> bool:
    return bool(re.search(r",\d\.\d{4},-1,-1,-1$", line))


def is_mot(text: str) -> bool:
    """VOT's polygons also have eight or ten numbers, but no flag or score in the seventh place."""
    rows = (cells for _, cells in _rows(text))
    if not (first := next(rows, None)) or len(first) not in (8, 10):
        return len(first or ()) in (6, 7, 9)
    alike = (cells for cells in chain([first], rows) if len(cells) == len(first))
    return all(cells[-2:] == ["-1", "-1"] or _FLAG_OR_SCORE.fullmatch(cells[6]) for cells in alike)


def class_names(path: Any) -> list[str]:
    """CVAT writes them beside its gt.txt, which may be a `zipfile.Path`."""
    names = path.parent / "labels.txt"
    text = read_text(names) if path.name == "gt.txt" and names.is_file() else ""
    return [name.strip() for name in text.splitlines()]


def parse(text: str, origin: int = 1, names: Sequence[str] = ()) -> Objects:
    """The frames that have rows. An id of -1 is none."""
    objects: Objects = {}
    for number, cells in _rows(text):
        try:
            frame, found = _detection(cells, origin, names)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}: {','.join(cells)[:60]!r}") from None
        objects.setdefault(frame, []).extend(found)
    return objects


def to_be_scored(objects: Objects) -> Objects:
    """Without the rows flagged 0 and, where there are pedestrians, without other classes."""
    people = any(each.classes == (PEDESTRIAN,) for found in objects.values() for each in found)
    return {
        frame: [each for each in found if each.score and (not people or PEDESTRIAN in each.classes)]
        for frame, found in objects.items()
    }


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Titles and comments aside."""
    for number, line in enumerate(text.split("\n"), 1):
        if _ROW.match(line):
            yield number, re.split(r"\s*[,;]\s*|\s+", line.replace('"', "").strip("\t ,;"))


def _detection(cells: list[str], origin: int, names: Sequence[str]) -> tuple[int, list[Detection]]:
    try:
        frame, identity, x, y, w, h, *rest = map(float, cells)
    except ValueError:
        raise ValueError("expected the numbers frame,id,x,y,w,h") from None
    if len(rest) > 4:
        raise ValueError("it has more than ten numbers, or decimal commas")
    if not (1 <= frame <= MAX_FRAMES and frame.is_integer() and identity.is_integer()):
        raise ValueError("the frame, counted from 1, and the id must be whole numbers")
    classes: tuple[str, ...] = ()
    if len(rest) in (2, 3) and rest[1] > 0 and rest[1].is_integer():
        kind = int(rest[1])
        classes = (*names[kind - 1 : kind], str(kind))
    box, name = labelled_box((x, y, w, h), origin), str(int(identity)) if identity >= 0 else ""
    return int(frame) - 1, [Detection(box, rest[0] if rest else 1.0, classes, name)] if box else []
