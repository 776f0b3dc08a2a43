"""These fail when accuracy falls. The limits leave room for other NumPy builds."""

from statistics import fmean

import pytest

from benchmarks.support import disturbances
from benchmarks.support.clips import clip
from benchmarks.support.footage import Sequence, load_sequences
from benchmarks.support.interruptions import clips_of, score_interruption
from benchmarks.support.variants import VARIANTS, each_person, one_pass
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.evaluation.metrics import mean_scores


def synthetic(seed, **options):
    views = list(clip(seed, (320, 240), **options))
    return Sequence(str(seed), [view.bgr for view in views], dict(enumerate(v.box for v in views)))


def mean_pass(sequences, variant="plain"):
    return mean_scores([one_pass(Tracker(), VARIANTS[variant](each)) for each in sequences])


@pytest.fixture(scope="module")
def strolls():
    return [synthetic(seed, length=90, shake=0.01 * (seed % 2)) for seed in range(4)]


@pytest.mark.parametrize("variant", [each for each in VARIANTS if each != "grey"])
def test_it_holds_a_walking_person(strolls, variant):
    scores = mean_pass(strolls, variant)
    assert scores.auc > (0.5 if variant == "reversed" else 0.6)
    # Rounding decides whether one walk of the four is lost for half a second.
    assert scores.lost_share < 0.08


def test_in_grey_it_holds_the_person_for_the_first_second(strolls):
    # Later it drifts in some walks, and rounding decides in which.
    starts = [each._replace(frames=each.frames[:30]) for each in strolls]
    assert mean_pass(starts, "grey").auc > 0.5


def test_it_comes_through_a_pillar_and_a_look_alike():
    scores = mean_pass(synthetic(seed, occluder=True, look_alike=True) for seed in range(4))
    assert scores.long_term_precision > 0.6
    assert scores.long_term_recall > 0.55


@pytest.mark.parametrize("seed", range(3))
def test_a_still_scene_keeps_its_box(strolls, seed):
    assert disturbances.overlap_when_still(strolls[seed], 300) >= 0.95


@pytest.mark.parametrize(("zoom", "pan"), [(1.0, 2.0), (1.3, 0.0), (0.7, 0.0)])
@pytest.mark.parametrize("rate", [30, 120])
def test_a_pan_or_a_zoom_is_followed_at_any_frame_rate(strolls, zoom, pan, rate):
    result, true = disturbances.after_camera_motion(strolls[0], rate, zoom, pan)
    assert result.state == "tracking"
    assert result.box == pytest.approx(true, abs=0.05 * true.area**0.5)


@pytest.mark.parametrize("gain", [0.4, 2.0])
def test_a_step_in_exposure_keeps_the_target(strolls, gain):
    assert all(disturbances.holds_through_exposure(each, gain) for each in strolls)


def test_a_new_tracker_finds_the_target_from_its_saved_views(strolls):
    assert {disturbances.found_from_views(each) for each in strolls} == {"the target"}


def test_figures_on_real_footage(sequences, videos):
    targets, people = [], []
    for sequence in load_sequences(sequences, videos):
        targets.append(one_pass(Tracker(), sequence))
        people += [one_pass(Tracker(), each) for each in each_person(sequence)]
    target, person = mean_scores(targets), mean_scores(people)
    # Each limit is past the spread of versions that differ only by rounding or a small constant.
    assert target.auc >= 0.615
    assert target.wrong <= 0.055
    assert target.missed <= 0.115
    assert target.auroc >= 0.78
    assert person.held >= 0.7
    assert person.wrong <= 0.2
    assert person.after <= 0.3


def test_interruptions_of_real_footage(sequences):
    clips = clips_of(list(load_sequences(sequences)), starts=2)
    results = [score_interruption(Tracker(), each) for each in clips]
    # A clip is worth up to two points, and rounding on another processor may turn a few.
    assert fmean(each.false_positive_rate for each in results) <= 0.2
    assert fmean(each.found_again for each in results) >= 0.74
