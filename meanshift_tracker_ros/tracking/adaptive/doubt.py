"""While tracking: how far a sighting is trusted, and when the target counts as lost."""

from .fitting import ramp
from .likeness import RECENT_SHARE, Cues
from .model import Sighting

# Lost at once when continuity, less the fall from the recent proof, is below this.
BROKEN = 0.18
# Lost too when shortfalls from this proof add up to the patience.
POOR, PATIENCE = 0.32, 0.6
# Hues that go missing where nothing moves count this much more: the box is left on the scenery.
STILL, LEFT_BEHIND = (0.75, 0.9), 4.0
# Missing hues are excused while the histogram matches this well: only a part has left the view.
SAME_COLOURS = 0.8, 0.92
# Trust grows from nothing to all over these likenesses, and ends with this much of the hues gone.
TRUSTED_LIKENESS, TRUSTED_MISSING = (0.1, 0.7), 0.4
# So that a change that lasts is learned in the end.
LEAST_TRUST = 0.05


def trust_in(cues: Cues) -> float:
    """How much to learn. An occluder shows first in missing hues."""
    present = max(1 - cues.missing / TRUSTED_MISSING, LEAST_TRUST)
    return ramp(cues.likeness, *TRUSTED_LIKENESS) * present


def share_left_behind(sighting: Sighting) -> float:
    """How much of the target seems to have slipped out of a box that stays on the scenery."""
    cues = sighting.cues
    gone = cues.missing * (1 - ramp(cues.colour, *SAME_COLOURS))
    if not gone:
        return 0.0
    return gone * ramp(sighting.model.memory.stillness(sighting.close), *STILL)


class Doubt:
    def __init__(self, proof: float) -> None:
        self._recent_proof, self._shortfall = proof, 0.0
        self.too_great = False

    def note(self, sighting: Sighting, proof: float) -> None:
        """Take this frame's sighting into account; `too_great` says if the target is lost by it."""
        shortfall = POOR - proof + LEFT_BEHIND * share_left_behind(sighting)
        self._shortfall = max(self._shortfall + shortfall, 0.0)
        fall = self._recent_proof - proof
        self._recent_proof -= RECENT_SHARE * fall
        vanished = sighting.cues.continuity - fall < BROKEN
        self.too_great = vanished or self._shortfall > PATIENCE
