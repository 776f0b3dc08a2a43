import numpy as np
import pytest

from meanshift_tracker_ros.evaluation.identity import identity_scores
from meanshift_tracker_ros.imaging.box import Box

LEFT, RIGHT = Box(0, 0, 40, 40), Box(100, 0, 40, 40)
BOTH = {"ann": LEFT, "bob": RIGHT}


def crowd(seed):
    """Eight people who jostle, and a tracker that jitters, drops boxes and changes its ids."""
    random = np.random.default_rng(seed)
    boxes, ids = random.uniform((0, 0, 40, 40), (50, 30, 50, 50), (8, 4)), np.arange(8)
    for _ in range(150):
        boxes[:, :2] += random.normal(0, 1, (8, 2))
        ids = np.where(random.random(8) < 0.03, random.integers(0, 14, 8), ids)
        ours = boxes + random.normal(0, 4, boxes.shape)
        yield tuple(
            {int(name): Box(*box) for name, box in zip(*each, strict=True) if random.random() < 0.9}
            for each in ((range(8), boxes), (ids, ours))
        )


def test_two_who_trade_ids_are_two_switches():
    frames = [(BOTH, {1: LEFT, 2: RIGHT})] * 3 + [(BOTH, {2: LEFT, 1: RIGHT})]
    assert identity_scores(frames) == (6 / 8, 1 - 2 / 8, 2)


def test_a_miss_and_a_false_box_cost_but_coming_back_under_the_same_id_does_not():
    frames = [({"ann": LEFT}, ours) for ours in ({1: LEFT}, {}, {1: LEFT, 2: RIGHT}, {1: LEFT})]
    assert identity_scores(frames) == (6 / 8, 1 - 2 / 4, 0)


def test_a_match_stays_while_it_is_close_even_if_another_is_closer():
    near = LEFT._replace(x=8)
    assert identity_scores([(BOTH, {1: near}), (BOTH, {1: near, 2: LEFT})]).switches == 0


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_equal_py_motmetrics(seed):
    motmetrics = pytest.importorskip("motmetrics", reason="pip install motmetrics to compare")
    counts = motmetrics.MOTAccumulator(auto_id=True)
    for truth, ours in crowd(seed):
        overlaps = np.array([[one.iou(other) for other in ours.values()] for one in truth.values()])
        counts.update(list(truth), list(ours), np.where(overlaps >= 0.5, 1 - overlaps, np.nan))
    theirs = motmetrics.metrics.create().compute(counts, metrics=["idf1", "mota", "num_switches"])
    assert identity_scores(crowd(seed)) == pytest.approx(tuple(theirs.iloc[0]))
