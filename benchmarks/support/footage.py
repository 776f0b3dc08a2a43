"""Annotated sequences held in memory, for benchmarks and tests that run over them many times."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from meanshift_tracker_ros.evaluation.people import PersonRun, person_runs
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.imaging.frame import Frame
from meanshift_tracker_ros.recordings.labels.boxes import by_id
from meanshift_tracker_ros.recordings.labels.ground_truth import TruthOptions, read_truth
from meanshift_tracker_ros.recordings.labels.otb import Labels, read_annotations
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording


class Sequence(NamedTuple):
    name: str
    frames: list[np.ndarray]
    labels: Labels
    people: Iterable[PersonRun] = ()

    @property
    def first_box(self) -> Box:
        if not (box := self.labels[0]):
            raise ValueError(f"the target of {self.name} is absent from its first frame")
        return box


def load_sequence(path: Path) -> Sequence:
    """A folder of pictures or a video, with its zero-based boxes in `groundtruth_rect.txt`."""
    folder = path if path.is_dir() else path.parent
    with open_recording(path) as recording:
        frames = [each.frame.bgr() for each in recording.frames()]
        people = []
        is_crowd = (folder / "gt.txt").exists()
        if is_crowd and (truth := read_truth(recording, TruthOptions(), all_objects=True)):
            people = person_runs(by_id(truth.objects), Frame.of(frames[0]).bounds)
    return Sequence(folder.name, frames, read_annotations(folder / "groundtruth_rect.txt"), people)


def load_sequences(*folders: Path) -> Iterator[Sequence]:
    """One at a time: a long one takes gigabytes."""
    return (load_sequence(each) for folder in folders for each in find_recordings(folder))
