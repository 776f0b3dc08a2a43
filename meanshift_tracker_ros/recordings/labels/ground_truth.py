"""Finding and reading the ground truth of a recording."""

import re
from pathlib import Path
from typing import NamedTuple

from ...imaging.box import USE_PIXELS, is_normalised
from ..sources import video
from ..sources.recording import Recording, visible_entries
from ..text import read_text
from . import track_csv
from .otb import Labels, read_annotations
from .topics import BOX_TYPES, read_stamped_boxes

_TRUTH_FILE = r"ground_?truth.*\.(txt|csv)"
_TRUTH_TOPIC = re.compile(r"truth|(^|[/_])gt($|[/_])", re.IGNORECASE)


class TruthOptions(NamedTuple):
    """`source` is a file or a topic. `origin` and `first_frame` apply to annotation files."""

    source: str | None = None
    origin: int = 0
    first_frame: int | None = None
    object_id: str = ""


class Truth(NamedTuple):
    """`description` tells a reader where the labels came from."""

    labels: Labels
    description: str


def read_truth(recording: Recording, options: TruthOptions) -> Truth | None:
    """The truth that `options` name, else the one that belongs to the recording, if any."""
    if not (source := options.source or _own_truth(recording)):
        return None
    truth = read_boxes(recording, source, options)
    if not any(truth.labels.values()):
        raise ValueError(f"{source} holds no box of the target")
    return truth


def read_boxes(recording: Recording, source: str, options: TruthOptions) -> Truth:
    """Those on a topic, in a CSV or in an annotation file."""
    truth = _read(recording, source, options)
    boxes = list(filter(None, truth.labels.values()))
    if boxes and all(map(is_normalised, boxes)):
        raise ValueError(f"{source} looks normalised to 0..1: {USE_PIXELS}")
    return truth


def _read(recording: Recording, source: str, options: TruthOptions) -> Truth:
    path = Path(source)
    if is_topic(recording, source):
        topic = recording.topic_named(source, BOX_TYPES, "box")
        return Truth(read_stamped_boxes(recording, topic, options.object_id).labels, topic)
    if track_csv.has_header(read_text(path)):
        labels = track_csv.read_labels(path)
        if max(labels, default=0) >= (recording.frame_count or float("inf")):
            last = f"{path} labels frame {max(labels)}"
            _mismatch(recording, f"{last}, but the {recording.frame_count} frames count from 0")
        return Truth(labels, path.name)
    labels = read_annotations(path, options.origin, recording.frame_count)
    if options.first_frame is None and len(labels) != (recording.frame_count or len(labels)):
        counts = f"{path} has {len(labels)} boxes for {recording.frame_count} frames"
        _mismatch(recording, f"{counts}; --truth-start says which frame its first line is for")
    shifted = {frame + (options.first_frame or 0): box for frame, box in labels.items()}
    return Truth(shifted, f"{path.name}, pixels counted from {options.origin}")


def is_topic(recording: Recording, source: str) -> bool:
    """Topic names have no dots, so a mistyped file is not taken for one."""
    return bool(recording.topics) and "." not in source and not Path(source).is_file()


def truth_files(path: Path) -> list[Path]:
    """Those inside the recording's folder, beside it under its name, or beside a lone video."""
    path = path.absolute()
    own_name = re.escape(path.name if path.is_dir() else path.stem)
    found = _named(path, _TRUTH_FILE) if path.is_dir() else []
    found = found or _named(path.parent, f"{own_name}[._-]{_TRUTH_FILE}")
    if not found and video.is_video(path):
        videos = [each for each in visible_entries(path.parent) if video.is_video(each)]
        return _named(path.parent, _TRUTH_FILE) if videos == [path] else []
    return found


def _named(folder: Path, pattern: str) -> list[Path]:
    named = re.compile(pattern, re.IGNORECASE).fullmatch
    # OTB ships an empty file for a target that nobody labelled.
    files = [each for each in visible_entries(folder) if named(each.name)]
    return [each for each in files if each.stat().st_size] or files


def _own_truth(recording: Recording) -> str | None:
    sources = [str(each) for each in truth_files(recording.path)]
    sources += filter(_TRUTH_TOPIC.search, recording.topics_of(BOX_TYPES))
    if len(sources) > 1:
        raise ValueError(f"there are several ground truths; choose a --truth: {', '.join(sources)}")
    return sources[0] if sources else None


def _mismatch(recording: Recording, text: str) -> None:
    """Labels on the wrong frames give wrong scores, but only some frame counts are certain."""
    if not (recording.damaged or isinstance(recording, video.Video)):
        raise ValueError(text)
    recording.warn_once(text)
