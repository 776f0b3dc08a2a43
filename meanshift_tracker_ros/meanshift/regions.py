"""Label images: connected regions of like colour, and merging the small ones."""

import cv2
import numpy as np

_SQUARES = np.arange(256, dtype=np.float32) ** 2


def connected_regions(colours: np.ndarray, tolerance: float) -> np.ndarray:
    """Labels from 0, shared by neighbouring pixels whose uint8 colours are within `tolerance`."""
    rows, columns = colours.shape[:2]
    padded = cv2.copyMakeBorder(colours, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    # Pixels lie on the even places of a grid twice as fine, and their links between them.
    grid = np.zeros((2 * rows, 2 * columns), np.uint8)
    grid[::2, ::2] = 1
    grid[::2, 1::2] = squared_differences(colours, padded[:-1, 1:]) <= tolerance**2
    grid[1::2, ::2] = squared_differences(colours, padded[1:, :-1]) <= tolerance**2
    labels = cv2.connectedComponents(grid, connectivity=4)[1]
    return np.subtract(labels[::2, ::2], 1, dtype=np.intp)


def merge_small(
    labels: np.ndarray, colours: np.ndarray, min_size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Join each region under `min_size` pixels to its most similar neighbour, until none is left.

    Returns the new labels and each region's mean colour.
    """
    means, sizes = group_means(labels.ravel(), colours.reshape(labels.size, -1))
    first, second = _neighbours(labels)
    merged = np.arange(len(sizes))
    while True:
        small = sizes < min_size
        open_pairs = np.flatnonzero((first != second) & (small[first] | small[second]))
        if not len(open_pairs):
            return merged[labels], means
        first, second = first[open_pairs], second[open_pairs]
        unlike = squared_lengths(means.take(first, axis=0) - means.take(second, axis=0))
        # Sorting plain integers is several times quicker than argsort; floats order as their bits.
        keys = unlike.astype(np.float32).view(np.int32).astype(np.int64) << 32
        order = np.sort(keys | np.arange(len(keys)))[::-1] & 0xFFFFFFFF
        own = np.arange(len(sizes))
        nearest = own.copy()
        pairs = np.column_stack([first[order], second[order]])
        nearest[pairs.ravel()] = pairs[:, ::-1].ravel()  # the last and most alike pair stays
        parent = np.where(small, nearest, own)
        # Of two regions that chose each other, the first stays a root.
        parent = np.where(parent[parent] == own, np.minimum(parent, own), parent)
        renumbered = (np.cumsum(parent == own) - 1)[roots(parent)]
        means, sizes = group_means(renumbered, means, sizes)
        merged, first, second = renumbered[merged], renumbered[first], renumbered[second]


def group_means(
    groups: np.ndarray, values: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The mean row of `values` in each group, and the group's weight."""
    totals = np.bincount(groups, weights)
    weighted = values.T if weights is None else values.T * weights
    return np.column_stack([np.bincount(groups, column) / totals for column in weighted]), totals


def roots(parent: np.ndarray) -> np.ndarray:
    """Where each chain of indices ends: at an index that is its own parent."""
    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    return parent


def squared_lengths(vectors: np.ndarray) -> np.ndarray:
    return (vectors * vectors) @ np.ones(vectors.shape[-1], vectors.dtype)


def squared_differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The squared distance at each pixel of two uint8 images of three channels."""
    return cv2.transform(cv2.LUT(cv2.absdiff(first, second), _SQUARES), np.ones((1, 3)))


def _neighbours(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two labels at each pair of adjacent pixels in different regions."""
    flat, columns = labels.ravel(), labels.shape[1]
    differs = flat[:-1] != flat[1:]
    differs[columns - 1 :: columns] = False  # a row's end does not touch the next row's start
    across, down = np.flatnonzero(differs), np.flatnonzero(flat[:-columns] != flat[columns:])
    return flat[np.concatenate([across, down])], flat[np.concatenate([across + 1, down + columns])]
