"""A tracker's pass over frames in memory."""

from collections.abc import Iterable
from time import process_time
from typing import Any, Protocol

from meanshift_tracker_ros.evaluation.trace import Trace
from meanshift_tracker_ros.tracking.result import Result


class AnyTracker(Protocol):
    """`Tracker`, or one of its peers."""

    def init(self, frame: Any, box: Iterable[float]) -> Result: ...

    def update(self, frame: Any) -> Result: ...


def run_tracker(tracker: AnyTracker, frames: Iterable[Any], box: Iterable[float]) -> Trace:
    """One pass from `box` in the first frame, with no resets."""
    trace = Trace()
    for index, frame in enumerate(frames):
        if index == 0:
            trace.add(index, tracker.init(frame, box))
            continue
        began = process_time()
        result = tracker.update(frame)
        trace.add(index, result, process_time() - began)
    return trace
