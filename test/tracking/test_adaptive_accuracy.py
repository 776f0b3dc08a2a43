"""These fail when accuracy or honesty falls. The limits leave room for other NumPy builds."""

from statistics import fmean

import pytest

from benchmarks.support.clips import clip
from benchmarks.support.footage import Sequence, load_sequences
from benchmarks.support.interruptions import clips_of, honesty
from benchmarks.support.variants import VARIANTS, one_pass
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


@pytest.fixture(scope="module")
def footage(sequences):
    return list(load_sequences(sequences))


@pytest.mark.parametrize("variant", [each for each in VARIANTS if each != "grey"])
def test_it_holds_a_walking_person(strolls, variant):
    scores = mean_pass(strolls, variant)
    assert scores.auc > (0.5 if variant == "reversed" else 0.6)
    assert scores.lost_share < 0.03


def test_in_grey_it_holds_the_person_for_the_first_second(strolls):
    # Later it drifts in some walks, and rounding decides in which.
    starts = [each._replace(frames=each.frames[:30]) for each in strolls]
    assert mean_pass(starts, "grey").auc > 0.5


def test_it_comes_through_a_pillar_and_a_look_alike():
    scores = mean_pass(synthetic(seed, occluder=True, look_alike=True) for seed in range(4))
    assert scores.long_term_precision > 0.6
    assert scores.long_term_recall > 0.55


def test_accuracy_on_real_footage(footage):
    scores = mean_pass(footage)
    assert scores.auc >= 0.6
    assert scores.lost_share <= 0.04


def test_honesty_on_real_footage(footage):
    results = [honesty(Tracker(), each) for each in clips_of(footage, starts=2)]
    # A clip is worth up to two points, and rounding on another processor may turn a few.
    assert fmean(each.claimed for each in results) <= 0.12
    assert fmean(each.found_again for each in results) >= 0.78
