"""The CSV that `track` writes, and that holds sparse ground truth."""

import csv
import math
import re

from ...imaging.messages import NANOSECONDS
from ...targeting.requests import Detection
from ...tracking.result import Result, State
from ..sources.stream import StoredImage
from .boxes import Objects, labelled_box

HEADER = "frame,stamp,x,y,w,h,confidence,state"
_BOX_COLUMNS = "x", "y", "w", "h"
_OTHER_NAMES = {"width": "w", "height": "h"}


def row(image: StoredImage, result: Result) -> str:
    seconds, nanoseconds = divmod(abs(image.stamp), NANOSECONDS)
    stamp = f"{'-' if image.stamp < 0 else ''}{seconds}.{nanoseconds:09d}"
    x, y, w, h = result.box
    box = f"{x:.4f},{y:.4f},{w:.4f},{h:.4f}"
    return f"{image.index},{stamp},{box},{result.confidence:.6f},{result.state.value}"


def has_header(text: str) -> bool:
    return _header_line(text.split("\n")) is not None


def parse(text: str) -> Objects:
    """A `lost` row is an absent target. An `idle` row, or one with a blank box, is no label."""
    lines = text.split("\n")
    if (first := _header_line(lines)) is None:
        raise ValueError("it has no header line such as frame,x,y,w,h")
    delimiter = max(",;\t", key=lines[first].count)
    rows = csv.reader(
        (f"{line}\n" for line in lines[first:]), delimiter=delimiter, skipinitialspace=True
    )
    objects: Objects = {}
    try:
        columns = _columns(next(rows))
        for cells in rows:
            cells = [cell.strip() for cell in cells]
            if not any(cells) or cells[0].startswith("#"):
                continue
            if any(cells[len(columns) :]):
                raise ValueError(f"it has {len(cells)} cells under {len(columns)} column names")
            _add(objects, dict(zip(columns, cells, strict=False)), decimal_comma=delimiter != ",")
    except (ValueError, csv.Error) as error:
        raise ValueError(f"line {first + rows.line_num}: {error}") from None
    return objects


def _header_line(lines: list[str]) -> int | None:
    """Spreadsheets and people put titles above it."""
    for number, line in enumerate(lines[:20]):
        if "frame" in (cell.strip(' "#').lower() for cell in re.split(r"[,;\t]", line)):
            return number
    return None


def _columns(header: list[str]) -> list[str]:
    names = [cell.strip(" #").lower() for cell in header]
    columns = [_OTHER_NAMES.get(name, name) for name in names]
    for name in ("frame", *_BOX_COLUMNS):
        if columns.count(name) != 1:
            raise ValueError(f"expected one column {name!r}, found {columns.count(name)}")
    return columns


def _add(objects: Objects, cells: dict[str, str], decimal_comma: bool) -> None:
    def number(name: str) -> float:
        text = cells.get(name, "")
        try:
            return float(text.replace(",", ".") if decimal_comma else text)
        except ValueError:
            raise ValueError(f"{name} must be a plain number, not {text[:40]!r}") from None

    frame, state = number("frame"), cells.get("state", "").lower()
    if frame < 0 or not frame.is_integer():
        raise ValueError(f"frame must be a whole number from 0, not {frame:g}")
    if state not in ("", *State):
        raise ValueError(f"state must be tracking, lost or idle, not {state[:40]!r}")
    if state == State.IDLE or not (state or any(map(cells.get, _BOX_COLUMNS))):
        return
    box = None if state == State.LOST else labelled_box(map(number, _BOX_COLUMNS))
    found, identity = objects.setdefault(int(frame), []), cells.get("id", "").removesuffix(".0")
    try:
        score = next((number(name) for name in ("score", "confidence") if cells.get(name)), 1.0)
    except ValueError:  # in labels, the column may hold anything
        score = math.nan
    classes = (cells["class"],) if cells.get("class") else ()
    if box and not any((each.box, each.id) == (box, identity) for each in found):
        found.append(Detection(box, score, classes, identity))
