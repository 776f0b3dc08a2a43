"""Every tuned number of the `adaptive` method. A side is the target's; rates are per frame."""

from dataclasses import dataclass
from typing import NamedTuple

from ..settings import TrackerSettings


@dataclass(frozen=True)
class FeatureParameters:
    edge_floor: float = 0.6  # of the patch's mean; higher amplifies faint edges less
    brightness_weight: float = 0.2  # beside the edges
    chroma_weight: float = 1.6


@dataclass(frozen=True)
class FilterParameters:
    context: float = 3.3  # the window's side, in sides; higher follows faster targets less exactly
    stretch: float = 0.35  # higher gives a thin target more context across than along
    peak_width: float = 0.085  # of the wanted response, in sides
    edge_penalty: float = 2.6  # higher keeps the filter further from the box's rim
    regularisation: float = 0.1
    rate: float = 0.02
    step: float = 6.0  # of the gradient descent, in rates


@dataclass(frozen=True)
class ColourParameters:
    surroundings_weight: float = 6.0  # higher discounts the background's colours more
    rate: float = 0.025
    light_change: float = 0.13  # a larger one of most pixels, as a logarithm, is other light
    same_layout: float = 0.6  # how well it or the target must correlate across such a change


@dataclass(frozen=True)
class LocalisationParameters:
    colour_weight: float = 1.5  # beside the correlation filter
    ring_weight: float = 0.65  # how much the target's colours around a box count against it
    velocity_share: float = 0.25  # that the window moves ahead; higher follows a camera's shake
    motion_prior: float = 0.2  # higher prefers modes near the expected position more
    bandwidth: float = 2.5  # of mean shift, in cells
    floor: float = 0.45  # weights count from this share of their peak up
    rival_share: float = 0.55  # a second mode of this share of the first is examined too


@dataclass(frozen=True)
class BoxParameters:
    scale_step: float = 0.08  # between the scale filter's sizes, as a logarithm
    scale_rate: float = 0.018
    aspect_gain: float = 0.4  # share of a measured change of shape that is taken
    aspect_return: float = 0.06  # share by which the shape returns to the anchor's
    aspect_stiffness: float = 3.0  # higher returns it faster from far
    outline_size_gain: float = 0.1
    outline_shift_gain: float = 0.2
    anchor_gain: float = 0.9  # share of the drift from the anchor that a perfect match undoes
    anchor_selectivity: float = 3.0  # higher leaves a changed target more freedom


class Cues(NamedTuple):
    """What is measured of a candidate; also the weight of each in a score."""

    confidence: float  # the Bhattacharyya coefficient with the positive views
    colour: float  # that of the colours alone
    negative: float  # and theirs with the nearest negative view
    negative_template: float  # the best correlation with a negative view's template
    anchor: float  # the correlation with the anchor's
    response: float  # of the correlation filter
    contrast: float  # of the target's colours, in the box against around it


class Doubts(NamedTuple):
    """What speaks against a candidate for a lost target; also the cost of each."""

    distance: float  # the logarithm of its square in sides, which counts less as time passes
    time: float  # the logarithm of the frames since the loss
    size: float  # the logarithm of the change
    exit: float  # 1 if the target left through the image's edge
    cut: float  # the share of the box beyond that edge


_COSTS = Doubts(0.1, 0.006, 0.12, 0.08, 0.14)
_SCORE = Cues(1, 0.5, -0.55, 0, 0, 0.6, 0.25)
_IDENTITY = Cues(1, 0.15, -0.4, -0.12, 0.15, 0.1, 0.2)


@dataclass(frozen=True)
class VerificationParameters:
    score: Cues = _SCORE  # whether a box that has been followed is still on the target
    identity: Cues = _IDENTITY  # whether an object that no track leads to is the target
    edge_mass: float = 0.6  # the edges' share of the part histogram; colour has the rest
    vouched_share: float = 0.4  # of the nearest vouched view in the confidence
    typical_negative: float = 0.74  # a target's match with the negatives, until its own is known
    least_negative: float = 0.5  # the usual one counts as at least this
    usual_rate: float = 0.025
    view_score: float = 0.88  # higher remembers fewer views
    view_slack: float = 0.12  # a new view's match may be this far below the usual
    interval: int = 5  # good frames between views and checkpoints; twice that between neighbours
    novelty: float = 0.92  # a view that matches a remembered one better than this adds nothing
    max_views: int = 12
    max_negatives: int = 24


@dataclass(frozen=True)
class LossParameters:
    cusum_reference: float = 0.78  # scores below this accumulate
    cusum_limit: float = 0.55  # higher declares a loss later
    sudden_fall: float = 0.23  # of the match with the last frame, which is a loss at once
    sudden_score_weight: float = 0.3  # a fall of the score adds to that by this share
    least_still: float = 0.755  # a box is still if its edges correlate better from frame to frame
    still_slack: float = 0.08  # its match with the vouched views may fall this far below usual
    still_contrast: float = 0.8  # a fall of the colour contrast adds to that by this share
    still_limit: float = 0.09  # and any further fall adds up to a loss at this
    still_response: float = 0.7  # but only while the response is below this share of the usual
    least_visible: float = 0.35  # with less of its box in the image, the target has left


@dataclass(frozen=True)
class RedetectionParameters:
    eager_frames: int = 40  # after a loss, two tiles are searched in each of so many frames
    scan_interval: int = 15  # good frames between tiles while tracking, to find distractors
    max_distractors: int = 3
    distractor_confidence: float = 0.76  # another object with this much is followed
    distractor_match: float = 0.55  # while it correlates this well with its template
    distractor_slack: float = 0.03  # higher lets it claim a candidate that it matches less
    crossing_overlap: float = 0.2  # nothing is learned while one overlaps the target this much
    crossing_frames: int = 20  # one that overlaps it for longer is dropped
    accept_identity: float = 0.625  # asked of a candidate where and when the target was lost
    costs: Doubts = _COSTS  # how much more is asked for each doubt
    scenery_identity: float = 0.8  # asked where the box was left on the scenery
    lone_identity: float = 0.755  # asked of a detector's box, or of a target known from pictures
    lead_slack: float = 0.13  # a candidate that falls short by less is looked at again
    evidence_limit: float = 0.06  # higher takes up a candidate later


@dataclass(frozen=True)
class AdaptiveParameters:
    features: FeatureParameters = FeatureParameters()
    filter: FilterParameters = FilterParameters()
    colour: ColourParameters = ColourParameters()
    localisation: LocalisationParameters = LocalisationParameters()
    box: BoxParameters = BoxParameters()
    verification: VerificationParameters = VerificationParameters()
    loss: LossParameters = LossParameters()
    redetection: RedetectionParameters = RedetectionParameters()


TUNED = AdaptiveParameters()


@dataclass
class Configuration:
    """One for all the models of a target, so that a user's new settings reach each of them."""

    settings: TrackerSettings
    parameters: AdaptiveParameters
