"""The files of OTB, VOT, LaSOT and GOT-10k: one box, polygon or absence a line."""

import math
import re
from pathlib import Path

from ...imaging.box import Box
from ..text import read_text
from .boxes import Labels, labelled_bounds, labelled_box

# Beside the boxes of LaSOT and GOT-10k, these have a 1 for each frame without the target.
ABSENCE_FILES = "full_occlusion.txt", "out_of_view.txt", "absence.label"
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
            labels[len(labels)] = _region(line, origin)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}: {line[:60]!r}") from None
    return labels


def flagged_absent(path: Path, count: int) -> dict[int, str]:
    """The lines of `path`, from 0, that the absence files beside it flag, with the file's name."""
    absent: dict[int, str] = {}
    for file in filter(Path.is_file, map(path.with_name, ABSENCE_FILES)):
        flags = re.findall(f"[^{_SEPARATORS}]+", read_text(file))
        if len(flags) != count or set(flags) - {"0", "1"}:
            raise ValueError(f"{file} must hold a 0 or 1 for each of the {count} boxes beside it")
        absent |= {line: file.name for line, flag in enumerate(flags) if flag == "1"}
    return absent


def _region(line: str, origin: int) -> Box | None:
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
        return labelled_box(values, origin)
    if values == [0] or all(map(math.isnan, values)):
        return None
    # A stray row of MOTChallenge's must not pass for a polygon.
    if len(values) < 8 or len(values) % 2 or values[-3:] == [-1, -1, -1]:
        raise ValueError(f"{len(values)} numbers are neither x,y,w,h nor a polygon's corners")
    return labelled_bounds(values, origin)
