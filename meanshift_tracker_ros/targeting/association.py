"""Which detection is of which known object: all pairs are scored, then assigned at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Box
from ..imaging.frame import Frame
from ..imaging.overlaps import overlap_table
from ..meanshift.histograms import histogram
from .requests import Detection


@dataclass(frozen=True)
class AssociationParameters:
    """The log-odds that a pair is one object, from `benchmarks.fit_association`, rounded.

    A detection lies where the tracker is, or where the object's motion leads, or anywhere. Spreads
    are in box sizes, and grow with the frames since the object's last detection.
    """

    jitter: float = 0.033  # the spread of a detector's boxes
    tracker_drift: float = 0.026  # added for the root of the frames
    motion_drift: float = 0.035  # added for each frame
    size_drift: float = 0.026  # added to the spread of the log-size, for the root of the frames
    by_tracker: float = -7.1  # the log-odds of each of the three places
    by_motion: float = -6.7
    anywhere: float = -11.0
    colour_weight: float = 7.7  # for the Bhattacharyya coefficient
    first_overlap: float = 0.5  # the least IoU with a target that the detector has not seen yet
    colour_rate: float = 0.3  # how fast the colours follow the detections
    velocity_frames: float = 10.0  # the velocity is a mean over about this many


PARAMETERS = AssociationParameters()
# A walker's width changes with each step, so it counts for less than the height.
WIDTH_SHARE = 0.5
_COLUMNS, _ROWS, _STRIPES, _LEVELS = 16, 32, 4, 9
_STRIPE_OF_ROW = np.arange(_ROWS)[:, None] * _STRIPES // _ROWS
_ACROSS = np.broadcast_to(1 - np.linspace(-0.94, 0.94, _COLUMNS) ** 2, (_ROWS, _COLUMNS))
# Bins of Y, Cr and Cb. They are finest near black and grey, where most clothes are.
_LUMA = np.floor(np.sqrt(np.arange(256) / 256) * _LEVELS)
_CHROMA = np.rint(np.arcsinh(np.arange(-128, 128) / 3)) + _LEVELS // 2
_LEVEL_OF_VALUE = np.dstack([_LUMA, _CHROMA, _CHROMA]).astype(np.uint8)


def stripe_colours(frame: Frame, box: Box) -> np.ndarray:
    """The root of a histogram by height and colour, so that a dot product compares two."""
    patch = frame.sample(Box.around(box.centre, 0.8 * box.w, box.h), (_COLUMNS, _ROWS))
    levels = cv2.LUT(cv2.cvtColor(patch, cv2.COLOR_BGR2YCrCb), _LEVEL_OF_VALUE)
    bins = levels @ _LEVELS ** np.arange(3) + _STRIPE_OF_ROW * _LEVELS**3
    return np.sqrt(histogram(bins, _STRIPES * _LEVELS**3, _ACROSS), dtype=np.float32)


class ColouredDetection(NamedTuple):
    """A detection with its colours, and roughly the share of it that other objects cover."""

    detection: Detection
    colours: np.ndarray
    hidden: float


def with_colours(frame: Frame, detections: Sequence[Detection]) -> list[ColouredDetection]:
    boxes = [each.box for each in detections]
    hidden = np.minimum(2 * (overlap_table(boxes, boxes).sum(axis=1) - 1), 1)
    return [
        ColouredDetection(each, stripe_colours(frame, each.box), max(float(share), 0.0))
        for each, share in zip(detections, hidden, strict=True)
    ]


class Identity:
    """What tells one object's detections from the others'. Times are counts of frames."""

    def __init__(self, box: Box, colours: np.ndarray, time: int) -> None:
        self.box, self.colours, self.seen_at = box, colours, time
        self.velocity = np.zeros(2)
        self.classes: tuple[str, ...] = ()
        self.is_detected = False
        self.misses = 0

    def expected_at(self, time: int) -> Box:
        x, y = np.add(self.box.centre, self.velocity * (time - self.seen_at))
        return Box.around((x, y), self.box.w, self.box.h)

    def agrees_with(self, classes: Iterable[str]) -> bool:
        ours, theirs = class_names(self.classes), class_names(classes)
        return not ours or not theirs or bool(ours & theirs)

    def observe(self, seen: ColouredDetection, time: int) -> None:
        detection, colours, hidden = seen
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
    found: Sequence[ColouredDetection],
    time: int,
) -> dict[int, int]:
    """The detection's index for each known object that has one. The boxes are tracked ones."""
    if not known or not found:
        return {}
    from scipy.optimize import linear_sum_assignment  # slow to load, and many never need it

    detections = [each.detection for each in found]
    boxes = [each.box for each in detections]
    odds = log_odds(pair_cues(known, found, time), PARAMETERS)
    possible = _classes_agree([each for each, _ in known], detections)
    for row, (identity, tracked) in enumerate(known):
        if tracked and not identity.is_detected:  # else a chair would pass for who sits on it
            possible[row] &= overlap_table([tracked], boxes)[0] >= PARAMETERS.first_overlap
    odds = np.maximum(odds, 0) * possible
    pairs = zip(*linear_sum_assignment(odds, maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if odds[row, column] > 0}


class PairCues(NamedTuple):
    """A row for each known object, and a column for each detection."""

    from_tracker: np.ndarray  # offsets in x, y, log-width and log-height; infinite if not tracked
    from_motion: np.ndarray
    similarity: np.ndarray
    elapsed: np.ndarray


def log_odds(cues: PairCues, p: AssociationParameters) -> np.ndarray:
    elapsed, root = cues.elapsed, np.sqrt(cues.elapsed)
    tracked = _log_density(cues.from_tracker, np.hypot(p.jitter, p.tracker_drift * root))
    moved = _log_density(cues.from_motion[:2], np.hypot(p.jitter, p.motion_drift * elapsed))
    resized = _log_density(cues.from_motion[2:], np.hypot(p.jitter, p.size_drift * root))
    untracked = np.logaddexp(p.by_motion + moved, p.anywhere) + resized
    place = np.logaddexp(p.by_tracker + tracked, untracked)
    return place + p.colour_weight * cues.similarity


def _log_density(offsets: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Student's t with four degrees of freedom, whose long tails forgive a poor box."""
    axes = len(offsets)
    distance = np.square(offsets).sum(axis=0) / spread**2
    return -(4 + axes) / 2 * np.log1p(distance / 4) - axes * np.log(spread)


def pair_cues(
    known: Sequence[tuple[Identity, Box | None]], found: Sequence[ColouredDetection], time: int
) -> PairCues:
    identities, colours = [each for each, _ in known], [each.colours for each in found]
    boxes = np.array([each.detection.box for each in found])
    from_tracker = _offsets([tracked or each.box for each, tracked in known], boxes)
    from_tracker[:, [tracked is None for _, tracked in known]] = np.inf
    return PairCues(
        from_tracker,
        _offsets([each.expected_at(time) for each in identities], boxes),
        np.array([each.colours for each in identities]) @ np.transpose(colours),
        np.array([[abs(time - each.seen_at)] for each in identities]),
    )


def _offsets(expected: Sequence[Box], boxes: np.ndarray) -> np.ndarray:
    (x, y, w, h), (to_x, to_y, to_w, to_h) = np.transpose(expected)[..., None], boxes.T
    size = np.sqrt(w * h)
    across, down = to_x + to_w / 2 - x - w / 2, to_y + to_h / 2 - y - h / 2
    return np.array([across / size, down / size, WIDTH_SHARE * np.log(to_w / w), np.log(to_h / h)])


def _classes_agree(identities: Sequence[Identity], detections: Sequence[Detection]) -> np.ndarray:
    kinds = {each.classes: each for each in identities}
    rows = {key: [e.agrees_with(d.classes) for d in detections] for key, e in kinds.items()}
    return np.array([rows[each.classes] for each in identities])


def class_names(classes: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in classes} - {""}
