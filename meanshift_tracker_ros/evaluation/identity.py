"""The figures of several targets: IDF1, MOTA and identity switches, as py-motmetrics has them.

IDF1 is from Ristani et al. (2016), and the others from Bernardin and Stiefelhagen (2008).
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..imaging.box import Box
from ..imaging.overlaps import overlap_table

MIN_OVERLAP = 0.5

BoxesById = Mapping[Any, Box]


class IdentityScores(NamedTuple):
    idf1: float
    mota: float
    switches: float


def identity_scores(frames: Iterable[tuple[BoxesById, BoxesById]]) -> IdentityScores:
    """`frames` gives the true boxes and the reported ones of each labelled frame, in order."""
    together: Counter[tuple[Hashable, Hashable]] = Counter()
    last_match: dict[Hashable, Hashable] = {}
    true_count = reported_count = matches = switches = 0
    for truth, reported in frames:
        close = _close_pairs(truth, reported)
        together.update(close.keys())
        matched = _matches(close, last_match)
        switches += sum(last_match.get(true, ours) != ours for true, ours in matched.items())
        last_match |= matched
        matches += len(matched)
        true_count, reported_count = true_count + len(truth), reported_count + len(reported)
    if not true_count:
        return IdentityScores(math.nan, math.nan, math.nan)
    identified = sum(together[pair] for pair in _best_pairs(together).items())
    errors = (true_count - matches) + (reported_count - matches) + switches
    return IdentityScores(
        2 * identified / (true_count + reported_count), 1 - errors / true_count, switches
    )


def _close_pairs(truth: BoxesById, reported: BoxesById) -> dict[tuple[Any, Any], float]:
    true_ids, our_ids = list(truth), list(reported)
    iou = overlap_table(list(truth.values()), list(reported.values()))
    return {(true_ids[i], our_ids[j]): iou[i, j] for i, j in np.argwhere(iou >= MIN_OVERLAP)}


def _matches(close: dict[tuple[Any, Any], float], last_match: dict[Any, Any]) -> dict[Any, Any]:
    """An object keeps its last match while that is close. Of the rest, as many as can be match."""
    kept: dict[Any, Any] = {}  # by our id
    for true, ours in close:
        if true in last_match and last_match[true] == ours:
            kept.setdefault(ours, true)
    matched = {true: ours for ours, true in kept.items()}
    # One more pair outweighs any gain in overlap.
    rest = {
        (true, ours): len(close) + iou
        for (true, ours), iou in close.items()
        if true not in matched and ours not in kept
    }
    return matched | _best_pairs(rest)


def _best_pairs(gains: Mapping[tuple[Any, Any], float]) -> dict[Any, Any]:
    """The one-to-one choice among the pairs with the most gain."""
    if not gains:
        return {}
    from scipy.optimize import linear_sum_assignment  # it takes half a second to load

    sides = [list(dict.fromkeys(side)) for side in zip(*gains, strict=True)]
    rows, columns = ({name: place for place, name in enumerate(side)} for side in sides)
    table = np.zeros((len(rows), len(columns)))
    for (row, column), gain in gains.items():
        table[rows[row], columns[column]] = gain
    chosen = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {sides[0][i]: sides[1][j] for i, j in chosen if table[i, j]}
