"""Mean-shift object tracking, with or without ROS 2."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .imaging.box import Box
    from .imaging.frame import Frame
    from .meanshift.density import Density
    from .meanshift.modes import find_modes
    from .meanshift.segmentation import segment
    from .targeting.click import box_at
    from .targeting.multi_tracker import MultiTracker
    from .targeting.saved import read_target, save_target
    from .tracking.result import Result, State
    from .tracking.tracker import NothingToTrack, Tracker

__all__ = [
    "Box",
    "Density",
    "Frame",
    "MultiTracker",
    "NothingToTrack",
    "Result",
    "State",
    "Tracker",
    "box_at",
    "find_modes",
    "read_target",
    "save_target",
    "segment",
]

_MODULES = {
    "Box": ".imaging.box",
    "Density": ".meanshift.density",
    "Frame": ".imaging.frame",
    "MultiTracker": ".targeting.multi_tracker",
    "NothingToTrack": ".tracking.tracker",
    "Result": ".tracking.result",
    "State": ".tracking.result",
    "Tracker": ".tracking.tracker",
    "box_at": ".targeting.click",
    "find_modes": ".meanshift.modes",
    "read_target": ".targeting.saved",
    "save_target": ".targeting.saved",
    "segment": ".meanshift.segmentation",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `--help` does not wait for NumPy and OpenCV.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
