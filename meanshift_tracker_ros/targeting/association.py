"""Which detection is of which known object: all pairs are scored, then assigned at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..imaging.overlaps import overlap_table
from ..meanshift.histograms import colour_bins, histogram
from .requests import Detection


@dataclass(frozen=True)
class AssociationParameters:
    """Each cue adds log-odds that a pair is one object. A pair needs more than 0 in all."""

    overlap_weight: float = 8.0  # for the IoU with the tracked box
    neutral_overlap: float = 0.25
    first_overlap: float = 0.5  # the least IoU with a target that the detector has not seen yet
    colour_weight: float = 16.0  # for the Bhattacharyya coefficient
    neutral_colour: float = 0.75
    nearness_weight: float = 2.0  # for being just where its motion leads
    place_spread: float = 0.3  # around that place, in box sizes
    spread_growth: float = 0.03  # for each frame since it was seen
    elsewhere: float = -3.0  # for being anywhere else
    size_weight: float = 6.0  # against the squared log-ratio of the sizes
    miss_weight: float = 0.5  # against each recent message that lacked the object
    colour_rate: float = 0.3  # how fast the colours follow the detections
    velocity_frames: float = 10.0  # the velocity is a mean over about this many


PARAMETERS = AssociationParameters()
_COLUMNS, _ROWS, _STRIPES, _BINS = 16, 32, 4, 8
_STRIPE_OF_ROW = np.arange(_ROWS)[:, None] * _STRIPES // _ROWS
_ACROSS = np.broadcast_to(1 - np.linspace(-0.94, 0.94, _COLUMNS) ** 2, (_ROWS, _COLUMNS))


def stripe_colours(frame: Frame, box: Box) -> np.ndarray:
    """The root of a histogram by height and colour, so that a dot product compares two."""
    bins = colour_bins(frame.sample(box, (_COLUMNS, _ROWS)), _BINS) + _STRIPE_OF_ROW * _BINS**3
    return np.sqrt(histogram(bins, _STRIPES * _BINS**3, _ACROSS), dtype=np.float32)


class Identity:
    """What tells one object's detections from the others'. Times are counts of frames."""

    def __init__(self, box: Box, colours: np.ndarray, time: int) -> None:
        self.box, self.colours, self.seen_at = box, colours, time
        self.velocity = np.zeros(2)
        self.classes: tuple[str, ...] = ()
        self.is_detected = False
        self.misses = 0

    def observe(self, detection: Detection, colours: np.ndarray, time: int, hidden: float) -> None:
        """`hidden` is the share of the box that another object may cover."""
        elapsed, p = time - self.seen_at, PARAMETERS
        if self.is_detected and elapsed > 0:
            velocity = np.subtract(detection.box.centre, self.box.centre) / elapsed
            self.velocity += (velocity - self.velocity) * elapsed / (elapsed + p.velocity_frames)
        rate = p.colour_rate * (1 - hidden) if self.is_detected else 1.0
        self.colours = np.sqrt((1 - rate) * self.colours**2 + rate * colours**2, dtype=np.float32)
        self.box, self.classes, self.seen_at = detection.box, detection.classes, time
        self.is_detected, self.misses = True, 0


def associate(
    known: Sequence[tuple[Identity, Box | None]],
    detections: Sequence[Detection],
    colours: Sequence[np.ndarray],
    time: int,
) -> dict[int, int]:
    """The detection's index for each known object that has one. The boxes are tracked ones."""
    if not known or not detections:
        return {}
    from scipy.optimize import linear_sum_assignment  # slow to load, and many never need it

    odds = np.maximum(_log_odds(known, detections, colours, time), 0)
    pairs = zip(*linear_sum_assignment(odds, maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if odds[row, column] > 0}


def _log_odds(
    known: Sequence[tuple[Identity, Box | None]],
    detections: Sequence[Detection],
    colours: Sequence[np.ndarray],
    time: int,
) -> np.ndarray:
    p, identities = PARAMETERS, [identity for identity, _ in known]
    boxes = [each.box for each in detections]
    overlap = overlap_table([tracked or Box(0, 0, 0, 0) for _, tracked in known], boxes)
    by_tracker = np.where(overlap > 0, p.overlap_weight * (overlap - p.neutral_overlap), -np.inf)
    place = np.maximum(by_tracker, _by_motion(identities, np.array(boxes), time))
    similarity = np.array([each.colours for each in identities]) @ np.transpose(colours)
    misses = np.array([[min(each.misses, 2)] for each in identities])
    odds = place + p.colour_weight * (similarity - p.neutral_colour) - p.miss_weight * misses
    # Without this, the chair that the user's target sits on would pass for it.
    is_new = np.array([[bool(tracked) and not each.is_detected] for each, tracked in known])
    possible = _classes_agree(identities, detections) & ~(is_new & (overlap < p.first_overlap))
    return np.where(possible, odds, 0)


def _by_motion(identities: Sequence[Identity], boxes: np.ndarray, time: int) -> np.ndarray:
    """Log-odds from the place and size that the object's earlier detections lead one to expect."""
    p, last = PARAMETERS, np.array([each.box for each in identities])[:, None]
    elapsed = np.array([[abs(time - each.seen_at)] for each in identities])
    travel = elapsed[..., None] * np.array([[each.velocity] for each in identities])
    offset = boxes[:, :2] + boxes[:, 2:] / 2 - (last[..., :2] + last[..., 2:] / 2 + travel)
    size = np.sqrt(last[..., 2] * last[..., 3])
    spread = p.place_spread + p.spread_growth * elapsed
    distance = np.linalg.norm(offset, axis=2) / (size * spread)
    near = p.nearness_weight - distance**2 / 2 - np.log(spread / p.place_spread)
    growth = np.log(np.sqrt(boxes[:, 2] * boxes[:, 3]) / size)
    return np.maximum(near, p.elsewhere) - p.size_weight * growth**2


def _classes_agree(identities: Sequence[Identity], detections: Sequence[Detection]) -> np.ndarray:
    found = [class_names(each.classes) for each in detections]
    rows = {
        classes: [not names or not each or bool(names & each) for each in found]
        for classes in {each.classes for each in identities}
        for names in [class_names(classes)]
    }
    return np.array([rows[each.classes] for each in identities])


def class_names(classes: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in classes} - {""}
