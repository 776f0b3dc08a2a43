"""Finding and reading the ground truth of a recording."""

import re
from pathlib import Path
from typing import NamedTuple

from ...imaging.box import USE_PIXELS, is_normalised
from ..sources.recording import Recording
from .boxes import Objects, only, without_impossible
from .files import FileOptions, label_files, read_file
from .topics import BOX_TYPES, read_stamped_boxes

_TRUTH_TOPIC = re.compile(r"truth|(^|[/_])gt($|[/_])", re.IGNORECASE)
_AS_IS = FileOptions()


class TruthOptions(NamedTuple):
    """`source` is a file or a topic. `object_id` chooses by id or class among its objects."""

    source: str | None = None
    reading: FileOptions = _AS_IS
    object_id: str = ""


class Boxes(NamedTuple):
    """`description` says where they came from. `confidences` are those of a tracker node."""

    objects: Objects
    description: str
    confidences: dict[int, float]


def read_truth(
    recording: Recording, options: TruthOptions, all_objects: bool = False
) -> Boxes | None:
    """The truth that `options` name, else the one that belongs to the recording, if any."""
    source = options.source or _own_truth(recording, all_objects or bool(options.object_id))
    if not source:
        return None
    truth = read_boxes(recording, source, options.reading, is_truth=True)
    if not any(truth.objects.values()):
        raise ValueError(f"{source} holds no box of the target")
    named = any(each.id or each.classes for found in truth.objects.values() for each in found)
    if options.object_id and named:
        return truth._replace(objects=only(truth.objects, options.object_id))
    return truth


def read_boxes(
    recording: Recording, source: str, reading: FileOptions = _AS_IS, is_truth: bool = False
) -> Boxes:
    """Those on a topic or in a file of any format."""
    if is_topic(recording, source):
        about = recording.topic_named(source, BOX_TYPES, "box")
        objects, confidences = read_stamped_boxes(recording, about)
    else:
        confidences = {}
        objects, about = read_file(_file_in(Path(source)), recording, reading, is_truth)
    objects = without_impossible(objects, source, recording.warn_once)
    boxes = [each.box for found in objects.values() for each in found]
    if boxes and all(map(is_normalised, boxes)):
        raise ValueError(f"{source} looks normalised to 0..1: {USE_PIXELS}")
    return Boxes(objects, about, confidences)


def is_topic(recording: Recording, source: str) -> bool:
    """Topic names have no dots, so a mistyped file is not taken for one."""
    return bool(recording.topics) and "." not in source and not _is_on_disk(Path(source))


def _is_on_disk(path: Path) -> bool:
    return path.is_file() or (path.is_dir() and bool(label_files(path)))


def _file_in(path: Path) -> Path:
    """The file itself, or the one in a folder such as MOTChallenge's."""
    if not path.is_dir():
        return path
    if len(files := label_files(path, all_objects=True)) != 1:
        raise ValueError(f"{path} holds {len(files)} label files; name one")
    return files[0]


def _own_truth(recording: Recording, all_objects: bool) -> str | None:
    files = label_files(recording.path, all_objects)
    sources = [*map(str, files), *filter(_TRUTH_TOPIC.search, recording.topics_of(BOX_TYPES))]
    if len(sources) > 1:
        raise ValueError(f"there are several ground truths; choose a --truth: {', '.join(sources)}")
    return sources[0] if sources else None
