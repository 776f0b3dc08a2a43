"""Where in a recording a tracker went wrong."""

from typing import NamedTuple

import numpy as np

from ..recordings.labels.boxes import Labels
from ..tracking.result import State
from .metrics import OFF_TARGET, compare, doubtful, intervals
from .trace import Trace

SPELL_GAP = 5  # frames


class Spell(NamedTuple):
    """A run of frames, both ends included."""

    first: int
    last: int
    what: str


def lost_spells(trace: Trace) -> list[Spell]:
    return [Spell(*each, "lost") for each in intervals(trace.frames, trace.in_state(State.LOST))]


def doubtful_spells(trace: Trace) -> list[Spell]:
    """Those that are only a few frames apart are one."""
    spells: list[Spell] = []
    for first, last in intervals(trace.frames, doubtful(trace)):
        if spells and first - spells[-1].last <= SPELL_GAP:
            first = spells.pop().first
        spells.append(Spell(first, last, "doubtful"))
    return spells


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
