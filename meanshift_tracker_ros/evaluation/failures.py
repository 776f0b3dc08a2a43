"""Where in a recording a tracker went wrong."""

from typing import NamedTuple

import numpy as np

from ..recordings.labels.boxes import Labels
from ..tracking.result import State
from .metrics import OFF_TARGET, compare, intervals
from .trace import Trace


class Spell(NamedTuple):
    """A run of frames, both ends included."""

    first: int
    last: int
    what: str


def lost_spells(trace: Trace) -> list[Spell]:
    return [Spell(*each, "lost") for each in intervals(trace.frames, trace.in_state(State.LOST))]


def failures(trace: Trace, labels: Labels) -> list[Spell]:
    """In order of time. An unlabelled frame does not end a failure."""
    overlap, _, absent = compare(trace, labels)
    present, tracking = ~np.isnan(overlap), trace.in_state(State.TRACKING)
    kinds = {
        "off the target": tracking & (overlap <= OFF_TARGET),
        "lost with the target in view": present & trace.in_state(State.LOST),
        "tracking with the target absent": tracking & absent,
    }
    labelled = present | absent
    return sorted(
        Spell(*each, what)
        for what, flags in kinds.items()
        for each in intervals(trace.frames[labelled], flags[labelled])
    )


def longest(spells: list[Spell], count: int) -> list[Spell]:
    return sorted(sorted(spells, key=lambda each: each.first - each.last)[:count])
