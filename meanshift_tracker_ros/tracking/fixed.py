"""The methods that keep the first size and histogram: `classic` and `ratio`."""

from collections.abc import Sequence

import numpy as np

from ..imaging.box import Box, Point
from ..imaging.frame import Frame
from ..meanshift.grid import centre_of_mass, climb
from ..meanshift.histograms import bhattacharyya_coefficient, colour_bins, histogram
from ..meanshift.kernels import BOX_KERNELS
from .lattice import Lattice, Strides, strides_for
from .result import Result, State
from .settings import TrackerSettings

BOX_SAMPLES_PER_SIDE = 40
FRAME_SAMPLES_PER_SIDE = 320
# Pixels are read for a window this much larger than the box, which most climbs never leave.
WINDOW_SCALE = 1.4
# A step shorter than this share of the sample spacing ends the climb.
TOLERANCE = 0.25
_TINY = 1e-12


class Classic:
    """Comaniciu, Ramesh and Meer's tracker: a pixel weighs `sqrt(q / p)` of its colour.

    Histograms have one slot for each of the target's colours and slot 0 for all others, which
    neither add to the coefficient nor get weight.
    """

    _box: Box
    _strides: Strides
    _has_given_up = False

    def __init__(self, frame: Frame, box: Box, settings: TrackerSettings) -> None:
        self.settings = settings
        self._kernel = BOX_KERNELS[settings.kernel]
        self._place(box)
        self._view = frame.crop(box)[0]
        self.model = self.candidate(frame, box)
        colours = np.flatnonzero(self.model)
        self._slot_of_bin = np.zeros(len(self.model), np.intp)
        self._slot_of_bin[colours] = np.arange(1, len(colours) + 1)
        self._q = np.append(0.0, self.model[colours])
        self.path: Sequence[Point] = ()

    def update(self, frame: Frame, _others: Sequence[Box] = (), /) -> Result:
        size = self._box.w, self._box.h
        lattice = self._read(frame, self._box.grown(WINDOW_SCALE))

        def step(centre: Point) -> Point | None:
            nonlocal lattice
            box = Box.around(centre, *size)
            if not lattice.covers(box):
                lattice = self._read(frame, box.grown(WINDOW_SCALE))
            xs, ys, slots, t = lattice.within(box)
            return centre_of_mass(xs, ys, self._pixel_weights(slots, t) * self._kernel.shadow(t))

        tolerance = TOLERANCE * min(self._strides)
        self.path = list(climb(step, self._box.centre, tolerance, self.settings.max_iterations))
        self._box = box = Box.around(self.path[-1], *size)
        confidence = self._similarity(
            lattice if lattice.covers(box) else self._read(frame, box), box
        )
        self._has_given_up = self._has_given_up and not self._is_clear(confidence)
        found = confidence >= self.settings.min_confidence and not self._has_given_up
        return Result(box, confidence, State.TRACKING if found else State.LOST)

    def configure(self, settings: TrackerSettings) -> None:
        self.settings = settings

    def move(self, _old: Box, new: Box) -> None:
        self._place(new)

    def give_up(self) -> None:
        """It cannot search: it keeps iterating, but is lost until it recognises the target."""
        self._has_given_up = True

    def reject(self, _frame: Frame) -> None:
        self.give_up()

    def search_for(self, _pictures: Sequence[Frame], _frame: Frame) -> None:
        self.give_up()

    def views(self) -> list[np.ndarray]:
        return [self._view.copy()]

    def colour_histograms(self, frame: Frame, box: Box) -> tuple[np.ndarray, np.ndarray]:
        return self.model.copy(), self.candidate(frame, box)

    def weight_maps(self, frame: Frame, box: Box) -> tuple[Box, dict[str, np.ndarray]]:
        window, side = box.grown(3), 3 * BOX_SAMPLES_PER_SIDE
        bins = colour_bins(frame.sample(window, (side, side)), self.settings.bins)
        return window, {"colour": self.bin_weights(frame).take(bins)}

    def _place(self, box: Box) -> None:
        self._box = box
        self._strides = strides_for(box, BOX_SAMPLES_PER_SIDE)

    def correct(self, _frame: Frame, box: Box) -> None:
        self._has_given_up = False
        self._place(box)

    def candidate(self, frame: Frame, box: Box) -> np.ndarray:
        strides, bins = strides_for(box, BOX_SAMPLES_PER_SIDE), self.settings.bins
        _, _, indices, t = Lattice(frame, box, strides, bins).within(box)
        return histogram(indices, bins**3, self._kernel.profile(t))

    def confidence_at(self, frame: Frame, box: Box) -> float:
        return bhattacharyya_coefficient(self.candidate(frame, box), self.model)

    def recognises(self, frame: Frame, box: Box) -> bool:
        return self._is_clear(self.confidence_at(frame, box))

    def _is_clear(self, confidence: float) -> bool:
        # Halfway to a perfect match: taking up another object costs more than staying lost.
        return confidence >= (1 + self.settings.min_confidence) / 2

    def bin_weights(self, _frame: Frame) -> np.ndarray:
        return self.model / max(self.model.max(), _TINY)

    def _read(self, frame: Frame, window: Box, strides: Strides | None = None) -> Lattice:
        lattice = Lattice(frame, window, strides or self._strides, self.settings.bins)
        lattice.bins = self._slot_of_bin.take(lattice.bins)
        return lattice

    def _similarity(self, lattice: Lattice, box: Box) -> float:
        _, _, slots, t = lattice.within(box)
        return bhattacharyya_coefficient(
            histogram(slots, len(self._q), self._kernel.profile(t)), self._q
        )

    def _pixel_weights(self, slots: np.ndarray, t: np.ndarray) -> np.ndarray:
        # The step does not change with the weights' scale, so `p` need not sum to 1.
        p = np.bincount(slots.ravel(), self._kernel.profile(t).ravel(), len(self._q))
        # A colour seen only on the kernel's rim has p = 0, and no defined weight.
        return np.sqrt(self._q / np.where(p > _TINY, p, np.inf)).take(slots)


class Ratio(Classic):
    """Swain and Ballard's weights: `min(q / p, 1)`, where `p` is the whole frame's histogram."""

    def update(self, frame: Frame, _others: Sequence[Box] = (), /) -> Result:
        self._slot_weights = self._ratios(frame)
        return super().update(frame)

    def bin_weights(self, frame: Frame) -> np.ndarray:
        return self._ratios(frame).take(self._slot_of_bin)

    def _ratios(self, frame: Frame) -> np.ndarray:
        whole = self._read(frame, frame.bounds, strides_for(frame.bounds, FRAME_SAMPLES_PER_SIDE))
        return np.minimum(self._q / np.maximum(histogram(whole.bins, len(self._q)), _TINY), 1)

    def _pixel_weights(self, slots: np.ndarray, _t: np.ndarray) -> np.ndarray:
        return self._slot_weights.take(slots)
