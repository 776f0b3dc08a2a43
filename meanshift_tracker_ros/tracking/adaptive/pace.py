"""When a glance is enough: a calm target gets a close look only every few frames."""

from ...imaging.box import Point
from .field import Field
from .model import Sighting

GLANCES = 2
# A target is calm once it is this old, this much like itself, misses fewer of its hues, and grows
# less a frame.
CALM_AGE, CALM_LIKENESS, CALM_MISSING, CALM_GROWTH = 6, 0.8, 0.08, 0.02
# A glance must keep these shares of the last close look's answer and confidence.
KEPT_ANSWER, KEPT_CONFIDENCE = 0.8, 0.9


class Pace:
    """`frames` counts those since the last close look."""

    def __init__(self) -> None:
        self.frames, self._calm = 1, False
        self._answer = self._confidence = 0.0

    def allows_glance(self, field: Field) -> bool:
        if not self._calm or self.frames > GLANCES or len(field.modes) > 1:
            return False
        return field.modes[0].answer > KEPT_ANSWER * self._answer

    def try_glance(self, confidence: float) -> bool:
        """Count the glance if it holds, and say whether it does."""
        holds = confidence > KEPT_CONFIDENCE * self._confidence
        self.frames += holds
        return holds

    def looked(self, sighting: Sighting, confidence: float, growth: Point) -> None:
        cues, answer = sighting.cues, sighting.measured.answer
        known = sighting.model.age >= CALM_AGE
        steady = abs(growth[0] + growth[1]) / 2 < CALM_GROWTH * self.frames
        self._calm = (
            known and steady and cues.likeness > CALM_LIKENESS and cues.missing < CALM_MISSING
        )
        self.frames, self._answer, self._confidence = 1, answer, confidence
