"""How sure it is that a candidate is the target.

Likeness alone asks too little of a target that never matches itself well. The weights of what is
added to it come from a logistic regression, rounded, on true and false candidates.
"""

from ...imaging.box import Box
from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient
from ..settings import TrackerSettings
from .light import seen_in_other_colours
from .model import Model, Sighting

# The proof asked of a candidate near the last box, elsewhere, and after a long absence.
PROOF_NEAR, PROOF_FAR, PROOF_LATE = 0.63, 0.68, 0.92
# A track with this much is in no doubt.
PROOF_CLEAR = 0.82
# For it speaks the match of its pattern. Against it speak a roughness unlike the target's, colours
# that go on outside the box, missing hues, and a light that had to be assumed.
PATTERN, OTHER_ROUGHNESS, BLENDING_IN, MISSING, OTHER_LIGHT = 0.35, 0.2, 0.23, 0.25, 0.03
DETECTION_OVERLAP = 0.4


def proof_of(sighting: Sighting, frame: Frame) -> float:
    """About 1 on the target."""
    close, model, pattern = sighting.close, sighting.model, sighting.measured.pattern
    if seen_in_other_colours(sighting, frame):
        return pattern
    return (
        sighting.cues.likeness
        + PATTERN * pattern
        - OTHER_ROUGHNESS * abs(close.roughness - model.memory.roughness)
        - BLENDING_IN * bhattacharyya_coefficient(close.candidate, close.ring)
        - MISSING * sighting.cues.missing
        - OTHER_LIGHT * model.is_relit
    )


def recognised_in(
    box: Box, frame: Frame, model: Model, aspect: float, settings: TrackerSettings
) -> bool:
    """A detector frames the target its own way, so the model's `aspect` gets a try too."""
    for framing in box, Box.around(box.centre, box.h * aspect, box.h):
        sighting = model.find(frame, framing, settings)
        if sighting.box.iou(framing) > DETECTION_OVERLAP and proof_of(sighting, frame) > PROOF_NEAR:
            return True
    return False
