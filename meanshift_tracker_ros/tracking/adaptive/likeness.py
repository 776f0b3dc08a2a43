"""How much a candidate looks like the target. Each cue counts relative to its usual value."""

from copy import copy
from typing import NamedTuple

import numpy as np

from .closeup import CloseUp, unit
from .hues import Hues

COLOUR_SHARE, SILHOUETTE_SHARE = 0.38, 0.17
# Added to the silhouette's match, which is mere noise where colours do not separate.
SILHOUETTE_OFFSET = 0.1
# The first frame matches itself better than any later one will.
FIRST_DISCOUNT = 0.8
# A change of pose may hide this share of the target's hues before any count as missing.
SLACK = 0.14
# Shares replaced per frame: of the templates, and of the usual cues, answer and continuity.
TEMPLATE_RATE, USUAL_RATE, ANSWER_RATE, CONTINUITY_RATE = 0.04, 0.03, 0.06, 0.1
# The latest close look's share of the recent ones.
RECENT_SHARE = 0.4


class Cues(NamedTuple):
    """Each is higher the better the candidate matches."""

    answer: float  # of the structure filter
    pattern: float  # of edges and brightness
    colour: float  # the histogram, with the surroundings' colours discounted
    silhouette: float  # that the target's colours make
    hues: float  # how much is left of those that only the target has, or may be past the edge
    continuity: float  # pattern and histogram, against the last close look

    @property
    def likeness(self) -> float:
        """About 1 on the target and 0.4 on the best of the background."""
        structure = (self.answer + self.pattern) / 2
        rest = 1 - COLOUR_SHARE - SILHOUETTE_SHARE
        return rest * structure + COLOUR_SHARE * self.colour + SILHOUETTE_SHARE * self.silhouette

    @property
    def missing(self) -> float:
        """The share of the target's own hues that is gone."""
        return max(1 - self.hues - SLACK, 0.0)


class Memory:
    """What the target usually looks like, and how well it usually matches that."""

    def __init__(self, first: CloseUp, answer: float) -> None:
        self._pattern, self._silhouette = first.pattern, first.silhouette
        self.roughness, self._recent_edges = first.roughness, first.edges
        self._last = first.look
        self.usual = Cues(
            answer=FIRST_DISCOUNT * answer + 0.01,
            pattern=0.65,
            colour=0.85,
            silhouette=0.9,
            hues=0.9,
            continuity=0.75,
        )

    def measure(self, close: CloseUp, answer: float, hues: Hues) -> Cues:
        return Cues(
            answer=answer,
            pattern=float(close.pattern @ self._pattern),
            colour=close.colour.weighted_similarity(close.candidate),
            silhouette=float(close.silhouette @ self._silhouette) + SILHOUETTE_OFFSET,
            hues=min(hues.left_in(close.candidate) + close.cut_off, 1.0),
            continuity=close.look.resemblance(self._last),
        )

    def relative(self, measured: Cues) -> Cues:
        pairs = zip(measured, self.usual, strict=True)
        return Cues(*[min(max(value / usual, 0.0), 1.1) for value, usual in pairs])

    def stillness(self, close: CloseUp) -> float:
        """1 if nothing in or around the box has moved against it of late."""
        return float(close.edges @ self._recent_edges)

    def learned(self, close: CloseUp, measured: Cues, trust: float, age: int) -> "Memory":
        """While young it takes the plain mean of what it has seen."""
        new = self._blended(close, trust * max(TEMPLATE_RATE, 1 / (age + 5)))
        rates = Cues(*[trust * max(USUAL_RATE, 1 / (age + 3))] * len(measured))._replace(
            answer=trust * ANSWER_RATE, continuity=max(CONTINUITY_RATE, 1 / (age + 1))
        )
        steps = zip(self.usual, measured, rates, strict=True)
        new.usual = Cues(*[old + rate * (max(value, 0.05) - old) for old, value, rate in steps])
        return new

    def taught(self, close: CloseUp, measured: Cues, rate: float) -> "Memory":
        """A match that a detector vouches for is good enough, however poor it is."""
        new = self._blended(close, rate)
        pairs = zip(self.usual, measured, strict=True)
        new.usual = Cues(*[min(usual, (usual + max(value, 0.05)) / 2) for usual, value in pairs])
        return new

    def _blended(self, close: CloseUp, rate: float) -> "Memory":
        new = copy(self)
        new._last = close.look
        new._pattern = _blend(self._pattern, close.pattern, rate)
        new._silhouette = _blend(self._silhouette, close.silhouette, rate)
        new._recent_edges = _blend(self._recent_edges, close.edges, RECENT_SHARE)
        new.roughness += rate * (close.roughness - self.roughness)
        return new


def _blend(old: np.ndarray, new: np.ndarray, rate: float) -> np.ndarray:
    return unit(old + rate * (new - old))
