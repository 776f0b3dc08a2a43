"""Annotated sequences held in memory, for benchmarks and tests that run over them many times."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.recordings.labels.otb import Labels, read_annotations
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording


class Sequence(NamedTuple):
    name: str
    frames: list[np.ndarray]
    labels: Labels

    @property
    def first_box(self) -> Box:
        if not (box := self.labels[0]):
            raise ValueError(f"the target of {self.name} is absent from its first frame")
        return box


def load_sequence(folder: Path) -> Sequence:
    """A sequence in OTB layout, with zero-based boxes."""
    with open_recording(folder) as recording:
        frames = [each.frame.bgr() for each in recording.frames()]
    return Sequence(folder.name, frames, read_annotations(folder / "groundtruth_rect.txt"))


def load_sequences(folder: Path) -> Iterator[Sequence]:
    return map(load_sequence, find_recordings(folder))
