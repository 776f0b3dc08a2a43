"""The adaptive method with other numbers than its defaults."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from meanshift_tracker_ros import Frame, Result, State
from meanshift_tracker_ros.tracking.adaptive.method import Adaptive
from meanshift_tracker_ros.tracking.adaptive.parameters import TUNED, AdaptiveParameters
from meanshift_tracker_ros.tracking.settings import TrackerSettings
from meanshift_tracker_ros.tracking.tracker import visible_part


def changed(changes: Mapping[str, float]) -> AdaptiveParameters:
    """The defaults but for `changes`, whose keys are such as `loss.cusum_limit`."""
    parameters = TUNED
    for key, value in changes.items():
        group, name = key.split(".")
        numbers = replace(getattr(parameters, group), **{name: value})
        parameters = replace(parameters, **{group: numbers})
    return parameters


class Tuned:
    def __init__(self, parameters: AdaptiveParameters) -> None:
        self._parameters = parameters

    def init(self, image: np.ndarray, box: Iterable[float]) -> Result:
        frame = Frame.of(image)
        visible = visible_part(frame, box)
        self._method = Adaptive(frame, visible, TrackerSettings(), self._parameters)
        return Result(visible, 1.0, State.TRACKING)

    def update(self, image: np.ndarray) -> Result:
        return self._method.update(Frame.of(image))
