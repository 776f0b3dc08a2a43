"""While tracking: how far a sighting is trusted, and when the target counts as lost."""

from .fitting import ramp
from .likeness import Cues
from .model import Sighting

# Lost at once below this proof, if continuity falls below this too.
SUSPECT, BROKEN = 0.8, 0.55
# Lost too when shortfalls from this proof add up to the patience.
POOR, PATIENCE = 0.42, 0.6
# Hues that go missing where nothing moves count this much more: the box is left on the scenery.
STILL, LEFT_BEHIND = (0.75, 0.9), 4.0
# Not so if the histogram still matches: then only a part of the target has left the view.
SAME_COLOURS = 0.8, 0.92
# Trust grows from nothing to all over these likenesses, and ends with this much of the hues gone.
TRUSTED_LIKENESS, TRUSTED_MISSING = (0.1, 0.7), 0.3
# So that a change that lasts is learned in the end.
LEAST_TRUST = 0.05


def trust_in(cues: Cues) -> float:
    """How much to learn. An occluder shows first in missing hues."""
    present = max(1 - cues.missing / TRUSTED_MISSING, LEAST_TRUST)
    return ramp(cues.likeness, *TRUSTED_LIKENESS) * present


def left_behind(sighting: Sighting) -> float:
    """Above 0 if the target seems to have slipped out of a box that stays on the scenery."""
    cues = sighting.cues
    gone = cues.missing * (1 - ramp(cues.colour, *SAME_COLOURS))
    return gone and gone * ramp(sighting.model.memory.stillness(sighting.close), *STILL)


class Doubt:
    def __init__(self) -> None:
        self._shortfall = 0.0

    def allows(self, sighting: Sighting, proof: float) -> bool:
        """Whether this frame's sighting may still be reported as the target."""
        shortfall = POOR - proof + LEFT_BEHIND * left_behind(sighting)
        self._shortfall = max(self._shortfall + shortfall, 0.0)
        vanished = proof < SUSPECT and sighting.cues.continuity < BROKEN
        return not vanished and self._shortfall <= PATIENCE
