"""The histograms of the target and of its surroundings, and the weights that tell them apart."""

import math

import numpy as np

from ...meanshift.histograms import bhattacharyya_coefficient

# The surroundings are this many times as large as the target.
SURROUNDINGS_SHARE = 4.5
# A colour that neither has shown weighs a third.
UNSEEN = 1e-4
# Either histogram learns a colour that belongs to the other this much more slowly.
RELUCTANCE = 0.1


class Colour:
    """`weights` is each bin's chance of being the target's; `separation` how well that works."""

    def __init__(self, target: np.ndarray, surroundings: np.ndarray) -> None:
        self.target, self.surroundings = target, surroundings
        rivals, own = SURROUNDINGS_SHARE * surroundings + 2 * UNSEEN, target + UNSEEN
        self.weights = own / (own + rivals)
        # The last bin stands for what is beyond the image, and weighs as the surroundings do.
        self.weights[-1] = around = surroundings @ self.weights
        self._own = float(target @ self.weights)
        self.separation = self._own - float(around)

    def learned(self, candidate: np.ndarray, around: np.ndarray, rate: float) -> "Colour":
        """An occluder was in the surroundings first, so its colours barely enter the target."""
        ours = rate * (4 * self.weights).clip(RELUCTANCE, 1)
        theirs = rate * (3 - 3 * self.weights).clip(RELUCTANCE, 1)
        # The offsets keep unused bins from decaying into denormal numbers, which are slow.
        candidate, around = candidate + 1e-15, around + 1e-15
        target = self.target + ours * (candidate - self.target)
        target *= 1 / float(target.sum())
        return Colour(target, self.surroundings + theirs * (around - self.surroundings))

    def relit(self, gain: float) -> "Colour":
        """Had the target alone stepped into light that is `gain` times as bright."""
        return Colour(_brightened(self.target, gain), self.surroundings)

    def similarity(self, candidate: np.ndarray) -> float:
        return bhattacharyya_coefficient(candidate, self.target)

    def weighted_similarity(self, candidate: np.ndarray) -> float:
        """The coefficient once both histograms discount the colours of the surroundings."""
        shared = float(np.sqrt(candidate * self.target) @ self.weights)
        return shared / math.sqrt(float(candidate @ self.weights) * self._own + 1e-12)

    def back_projection_weights(self) -> np.ndarray:
        rivals = SURROUNDINGS_SHARE * self.surroundings
        return (self.target / (self.target + rivals + UNSEEN))[:-1]


def _brightened(shares: np.ndarray, gain: float) -> np.ndarray:
    bins, values = round(len(shares) ** (1 / 3)), np.arange(256)
    moves = np.zeros((bins, bins), np.float32)
    brighter = np.minimum(gain * values, 255).astype(int)
    np.add.at(moves, (brighter * bins // 256, values * bins // 256), 1)
    moves /= moves.sum(axis=0)
    cube = shares[:-1].reshape(bins, bins, bins)
    for _ in range(3):
        cube = (moves @ cube).transpose(2, 0, 1)
    return np.append(cube, shares[-1:])
