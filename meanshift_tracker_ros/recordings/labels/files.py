"""Telling which files hold labels, and what format each is in."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..sources import video
from ..sources.recording import Recording, visible_entries
from ..text import read_text
from . import cvat, mot, otb, track_csv
from .boxes import Objects, as_objects

_ONE_TARGET = r"ground_?truth.*\.(txt|csv|xml)"
_ALL_OBJECTS = r"gt\.txt|annotations\.xml"
_LABEL_FILE = "|".join([f".*{_ONE_TARGET}", _ALL_OBJECTS, *map(re.escape, otb.ABSENCE_FILES)])


class FileOptions(NamedTuple):
    """`origin` is the number of the first pixel, and `first_frame` that of a file's first line.

    MOTChallenge's frames without a row are empty or, with `rows_only`, unlabelled.
    """

    origin: int | None = None
    first_frame: int | None = None
    rows_only: bool = False


def is_label_file(path: Path) -> bool:
    """By its name, or because it has labels that `track` did not write."""
    if re.fullmatch(_LABEL_FILE, path.name, re.IGNORECASE):
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(1 << 16)
    if "<annotations" in start:
        return "<meta>" in start or not start.startswith(cvat.OPENING)
    if track_csv.has_header(start):
        return not start.startswith(track_csv.HEADER)
    line = start.partition("\n")[0]
    return bool(re.fullmatch(r"(-?[\d.]+[,;\s]+){3,}-?[\d.]+\s*", line)) and not mot.is_ours(line)


def label_files(path: Path, all_objects: bool = False) -> list[Path]:
    """Those inside the recording's folder, beside it under its name, or beside a lone video.

    Where both exist, `all_objects` prefers the file of everyone to that of one target.
    """
    path = path.absolute()
    home = [path] if path.is_dir() else []
    if video.is_video(path) and sum(map(video.is_video, visible_entries(path.parent))) == 1:
        home = [path.parent]
    own_name = re.escape(path.name if path.is_dir() else path.stem)
    beside = _named([path.parent], f"{own_name}[._-]{_ONE_TARGET}")
    inside = _named(home, _ONE_TARGET)
    one = (inside or beside) if path.is_dir() else (beside or inside)
    everyone = _named([*home, *(each / "gt" for each in home)], _ALL_OBJECTS)
    return (everyone or one) if all_objects else (one or everyone)


def read_file(
    path: Path, recording: Recording, options: FileOptions, is_truth: bool
) -> tuple[Objects, str]:
    """The objects, and what a reader should know of where they came from."""
    zipped = path.suffix.lower() == ".zip"
    text, names = _unpacked(path) if zipped else (read_text(path), mot.class_names(path))
    count, about = recording.frame_count, path.name
    if text.lstrip().startswith("<"):
        with _naming(path):
            objects, first = cvat.parse(text, count), 0
    elif track_csv.has_header(text):
        with _naming(path):
            objects, first = track_csv.parse(text), 0
    elif mot.is_mot(text):
        # CVAT's export, which names its classes, keeps CVAT's own pixel numbers.
        origin = int(not names) if options.origin is None else options.origin
        with _naming(path):
            objects, first = mot.parse(text, origin, names), 1
        if not options.rows_only:
            objects = {frame: [] for frame in range(count or max(objects) + 1)} | objects
        objects = mot.to_be_scored(objects) if is_truth else objects
        about += f", pixels counted from {origin}"
    else:
        return _read_lines(path, recording, options)
    if count and max(objects, default=0) >= count:
        last = f"{path} labels frame {max(objects) + first}"
        _mismatch(recording, f"{last}, but the {count} frames count from {first}")
    return objects, about


def _read_lines(path: Path, recording: Recording, options: FileOptions) -> tuple[Objects, str]:
    origin, count = options.origin or 0, recording.frame_count
    labels = otb.read_annotations(path, origin, count)
    if options.first_frame is None and len(labels) != (count or len(labels)):
        counts = f"{path} has {len(labels)} boxes for {count} frames"
        _mismatch(recording, f"{counts}; --truth-start says which frame its first line is for")
    own = re.fullmatch(_ONE_TARGET, path.name, re.IGNORECASE)
    absent = otb.flagged_absent(path, len(labels)) if own else {}
    first = options.first_frame or 0
    shifted = {first + line: None if line in absent else box for line, box in labels.items()}
    files = " and ".join([path.name, *sorted(set(absent.values()))])
    return as_objects(shifted), f"{files}, pixels counted from {origin}"


def _unpacked(path: Path) -> tuple[str, list[str]]:
    """The labels in a download from CVAT, and the names of their classes."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name in "annotations.xml", "gt/gt.txt":
                if (file := zipfile.Path(archive, name)).is_file():
                    return read_text(file), mot.class_names(file)
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path}: {error}") from None
    raise ValueError(f"{path} holds no annotations.xml and no gt/gt.txt")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _named(folders: list[Path], pattern: str) -> list[Path]:
    named = re.compile(pattern, re.IGNORECASE).fullmatch
    entries = (each for folder in folders if folder.is_dir() for each in visible_entries(folder))
    files = [each for each in entries if named(each.name)]
    # OTB ships an empty file for a target that nobody labelled.
    return [each for each in files if each.stat().st_size] or files


def _mismatch(recording: Recording, text: str) -> None:
    """Labels on the wrong frames give wrong scores, but only some frame counts are certain."""
    if not (recording.damaged or isinstance(recording, video.Video)):
        raise ValueError(text)
    recording.warn_once(text)
