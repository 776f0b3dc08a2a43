"""The IoU of many boxes at once."""

from collections.abc import Sequence

import numpy as np

from .box import Box


def overlaps(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The IoU of boxes along the last axis, which broadcast. Of each pair, one has an area."""
    ends = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:])
    shared = np.maximum(ends - np.maximum(one[..., :2], other[..., :2]), 0).prod(axis=-1)
    return shared / (one[..., 2:].prod(axis=-1) + other[..., 2:].prod(axis=-1) - shared)


def overlap_table(rows: Sequence[Box], columns: Sequence[Box]) -> np.ndarray:
    return overlaps(np.reshape(rows, (-1, 1, 4)), np.reshape(columns, (-1, 4)))
