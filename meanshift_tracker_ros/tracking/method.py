"""What `Tracker` asks of a tracking method."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..imaging.box import Box, Point
from ..imaging.frame import Frame
from .result import Result
from .settings import TrackerSettings


class Method(Protocol):
    """One target's model and position. It is built from a frame, a box in it and the settings."""

    path: Sequence[Point]
    """The last frame's mean-shift iterates, in image pixels."""

    def update(self, frame: Frame, others: Sequence[Box] = (), /) -> Result:
        """Find the target in the next frame, where it is none of the `others`."""

    def configure(self, settings: TrackerSettings) -> None:
        """Take new settings, which have the same method, kernel and bins."""

    def move(self, old: Box, new: Box) -> None:
        """What was at `old` is now at `new`. Motion is forgotten, and lost stays lost."""

    def correct(self, frame: Frame, box: Box) -> None:
        """The target is known to be at `box` in the latest frame: track on from there."""

    def give_up(self) -> None:
        """Be lost until the target is recognised, and forget its looks since the last `correct`."""

    def reject(self, frame: Frame) -> None:
        """The box in the latest frame is on another object: be lost."""

    def search_for(self, pictures: Sequence[Frame], frame: Frame) -> None:
        """Be lost, and look for the object in the `pictures` from `frame` on."""

    def confidence_at(self, frame: Frame, box: Box) -> float:
        """The Bhattacharyya coefficient of the target and the candidate at `box`."""

    def recognises(self, frame: Frame, box: Box) -> bool:
        """Whether the object in `box` looks enough like the target to resume on it."""

    def views(self) -> list[np.ndarray]:
        """Pictures of the target as it is remembered."""

    def colour_histograms(self, frame: Frame, box: Box) -> tuple[np.ndarray, np.ndarray]:
        """The target's, and that at `box`."""

    def bin_weights(self, frame: Frame) -> np.ndarray:
        """How much each colour bin speaks for the target, from 0 to 1."""

    def weight_maps(self, frame: Frame, box: Box) -> tuple[Box, dict[str, np.ndarray]]:
        """A window around `box`, and over it each map that mean shift climbs, by name."""
