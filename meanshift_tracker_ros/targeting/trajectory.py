"""Where the tracker held its target to be in the recent frames."""

from collections import deque

from ..imaging.box import Box
from ..tracking.result import Result, State
from .frame_buffer import MAX_LENGTH


class Trajectory:
    """One target's results in order of stamp. They outlive the frames, which may be thinned."""

    def __init__(self) -> None:
        self._results: deque[tuple[int, Result]] = deque(maxlen=MAX_LENGTH)

    def add(self, stamp: int, result: Result) -> None:
        """Record a result in place of any from `stamp` on."""
        while self._results and self._results[-1][0] >= stamp:
            self._results.pop()
        self._results.append((stamp, result))

    def forget_before(self, stamp: int) -> None:
        while len(self._results) > 1 and self._results[1][0] <= stamp:
            self._results.popleft()

    def at(self, stamp: int) -> Result | None:
        """The result at `stamp`, between two frames too. None before the target was chosen."""
        later: tuple[int, Result] | None = None
        for known, result in reversed(self._results):
            if known <= stamp:
                if later is None or later[1].state != State.TRACKING:
                    return result
                share = (stamp - known) / (later[0] - known)
                between = (
                    a + share * (b - a) for a, b in zip(result.box, later[1].box, strict=True)
                )
                return result._replace(box=Box(*between))
            later = known, result
        return None

    def correct(self, old: Box, new: Box, stamp: int) -> None:
        """Carry the boxes from `stamp` on, so that detections under way do not correct twice."""
        moved = []
        while self._results and self._results[-1][0] >= stamp:
            known, result = self._results.pop()
            moved.append((known, result._replace(box=new.carried(old, result.box))))
        self._results.extend(reversed(moved))
