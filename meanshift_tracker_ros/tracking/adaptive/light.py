"""Sudden changes that leave the target's structure and replace all of its colours."""

from ...imaging.frame import Frame
from ...meanshift.histograms import bhattacharyya_coefficient
from .features import is_mono
from .model import Sighting

SAME_PATTERN, SAME_ANSWER, OTHER_COLOURS = 0.6, 0.45, 0.6


def seen_in_other_colours(sighting: Sighting, frame: Frame) -> bool:
    """The camera went from colour to mono, or back."""
    return _only_colours_differ(sighting) and is_mono(frame, sighting.box) != sighting.model.mono


def seen_in_other_light(sighting: Sighting) -> bool:
    """The surroundings changed along with the target, as when a lamp is switched on."""
    if not _only_colours_differ(sighting):
        return False
    before = sighting.model.colour.surroundings
    return bhattacharyya_coefficient(sighting.close.surroundings(), before) < OTHER_COLOURS


def _only_colours_differ(sighting: Sighting) -> bool:
    cues = sighting.cues
    same_structure = sighting.measured.pattern > SAME_PATTERN and cues.answer > SAME_ANSWER
    return same_structure and cues.colour < OTHER_COLOURS
