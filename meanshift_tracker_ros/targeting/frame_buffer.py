"""The recent frames, kept for targets that name a past one. Stamps are in nanoseconds."""

from typing import NamedTuple

from ..imaging.frame import Frame
from ..imaging.messages import NANOSECONDS
from .settings import TargetingSettings

# Bounds the history of a camera whose stamps barely advance.
MAX_LENGTH = 4096


class PastFrame(NamedTuple):
    stamp: int
    frame: Frame
    number: int  # among all the frames ever added


class FrameBuffer:
    """Frames in order of stamp. The latest is always kept, and stamp 0 names it."""

    def __init__(self, settings: TargetingSettings) -> None:
        self.settings = settings
        self.count = 0
        self.clear()

    def clear(self) -> None:
        self.frames: list[PastFrame] = []
        self._bytes = 0

    def is_continued_by(self, frame: Frame, stamp: int) -> bool:
        last = self.frames[-1]
        return stamp >= last.stamp and frame.bounds == last.frame.bounds

    def add(self, frame: Frame, stamp: int) -> None:
        """Add a frame that is no older than the latest; a repeated stamp names the newer frame."""
        frames, settings = self.frames, self.settings
        self.count += 1
        if frames and frames[-1].stamp == stamp:
            self._drop(-1)
        frames.append(PastFrame(stamp, frame, self.count))
        self._bytes += frame.nbytes
        oldest = stamp - settings.history_seconds * NANOSECONDS
        while len(frames) > 1 and (frames[1].stamp <= oldest or len(frames) > MAX_LENGTH):
            self._drop(0)
        while len(frames) > 1 and self._bytes > settings.history_megabytes << 20:
            self._drop(self._least_needed(settings.stamp_tolerance * NANOSECONDS))

    def holds(self, stamp: int) -> bool:
        tolerance = self.settings.stamp_tolerance * NANOSECONDS
        return stamp == 0 or any(abs(each.stamp - stamp) <= tolerance for each in self.frames)

    def at(self, stamp: int) -> PastFrame:
        return self.since(stamp)[0]

    def since(self, stamp: int) -> list[PastFrame]:
        """The frame nearest to `stamp` (0: the latest) and those after it; refuses a far stamp."""
        frames, tolerance = self.frames, self.settings.stamp_tolerance
        if stamp == 0:
            return frames[-1:]
        if not self.holds(stamp):
            asked, first, last = (
                f"{each / NANOSECONDS:.3f}" for each in (stamp, frames[0].stamp, frames[-1].stamp)
            )
            raise ValueError(
                f"stamp {asked} is outside the history: none of the frames kept, from {first} "
                f"to {last}, is within {tolerance:g} s of it"
            )
        return frames[min(range(len(frames)), key=lambda i: abs(frames[i].stamp - stamp)) :]

    def _least_needed(self, tolerance: float) -> int:
        """The frame that leaves the smallest gap, or the oldest if that gap would lose stamps."""
        stamps = [each.stamp for each in self.frames]
        gaps = [after - before for before, after in zip(stamps, stamps[2:], strict=False)]
        return gaps.index(min(gaps)) + 1 if gaps and min(gaps) <= 2 * tolerance else 0

    def _drop(self, index: int) -> None:
        self._bytes -= self.frames.pop(index).frame.nbytes
