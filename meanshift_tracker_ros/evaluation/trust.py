"""How far a run can be trusted where there are no labels.

A tracker's confidence judges by what the tracker has learned, so it shares the tracker's mistakes.
The second opinion here learns nothing but the mean of what the box has held.
"""

import math

import cv2
import numpy as np

from ..imaging.frame import Frame
from ..tracking.result import Result, State

# Frames with less trust than this are doubtful.
DOUBTFUL = 0.4
# The part of the box that is compared, without the background at its rim; and its size in cells.
_INNER, _CELLS, _SAMPLES_PER_CELL = 0.85, 12, 4
# Grey levels. Contrast below this is noise, so that a plain object matches itself.
_NOISE = 5.0


class TrustMeter:
    """Give it each frame of one run, in order."""

    def __init__(self) -> None:
        self._seen = np.zeros(3 * _CELLS**2 + 1)

    def measure(self, frame: Frame, result: Result) -> float:
        """The box's correlation with its mean so far, times the confidence squared; 0 if lost."""
        if result.state is not State.TRACKING or not result.box.area:
            return math.nan if result.state is State.IDLE else 0.0
        samples = frame.sample(result.box.grown(_INNER), (_CELLS * _SAMPLES_PER_CELL,) * 2)
        cells = cv2.resize(samples, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
        look = np.append(cells - cv2.mean(cells)[:3], _NOISE * math.sqrt(cells.size))
        look /= np.linalg.norm(look)
        correlation = look @ self._seen / np.linalg.norm(self._seen) if self._seen[-1] else 1.0
        self._seen += look
        confidence = 1.0 if math.isnan(result.confidence) else result.confidence
        return max(float(correlation), 0.0) * confidence**2
