"""Tells a target that walks away from a box that slipped onto what is behind it."""

import math

from .ranging import Reading

JUMP = 0.3  # metres that range may change at once
FASTEST_RETREAT = 2.0  # m/s that range may grow besides
LONGEST_PASSING = 3.0  # seconds that something may stand in front of the target
NEAR = 1.0  # metres; a target last seen nearer may since have become too close to measure
_LONGEST_STEP = 0.2  # seconds between readings


class JumpGate:
    """Refuses a range that grew faster than the target could have left. Times are seconds."""

    def __init__(self) -> None:
        self._depth = self._covered_depth = math.inf
        self._accepted_at = self._tried_at = self._covered_at = 0.0
        self._far_until = -math.inf  # before which it cannot have come too close to measure

    def check(self, reading: Reading, time: float) -> None:
        # A target beside a pillar is flush on one side; the background is on both.
        if reading.has_hole and reading.flush > 0.7 and not 0 < time < self._far_until:
            raise ValueError(
                "only the background has depth: the target may be too close to measure"
            )
        # Time that passes makes a farther object believable, but never the background.
        elapsed = abs(time - self._accepted_at)
        if not reading.stands_out or (reading.has_hole and self._depth < NEAR):
            elapsed = min(abs(time - self._tried_at), _LONGEST_STEP)
        self._tried_at = time
        uncovered = (
            abs(reading.depth - self._covered_depth) <= JUMP
            and abs(time - self._covered_at) <= LONGEST_PASSING
        )
        if reading.depth > self._depth + JUMP + FASTEST_RETREAT * elapsed and not uncovered:
            raise ValueError("the range jumped outward: it may be the background's")
        if reading.depth < self._depth - JUMP:
            self._covered_depth, self._covered_at = self._depth, time
        self.accept(reading.depth, time)

    def accept(self, depth: float, time: float) -> None:
        self._depth, self._accepted_at, self._tried_at = depth, time, time
        self._far_until = time + (depth - NEAR) / FASTEST_RETREAT

    def allow_for_another_target(self) -> None:
        """The box leapt: to another object, which may be at any range, or onto the background."""
        self._accepted_at = -math.inf

    def allow_for_absence(self, time: float) -> None:
        """The target is out of sight and may be leaving, and the box may return on another."""
        self._depth += FASTEST_RETREAT * abs(time - self._tried_at)
        self._tried_at = time
        self.allow_for_another_target()
