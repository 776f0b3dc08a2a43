import math

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, Tracker

from support import equations
from support.scenes import BLUE, RED, box_of, picture, walk

pytestmark = pytest.mark.parametrize("method", ["classic", "ratio"])


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("kernel", ["epanechnikov", "normal"])
@pytest.mark.parametrize(
    "box", [Box(20.3, 12.6, 24, 30), Box(0, 0.2, 21, 17)], ids=["inside", "corner"]
)
def test_steps_and_confidence_are_those_of_the_equations(method, kernel, grey, box):
    first, second = (
        picture((Box(box.x + shift, box.y - shift, box.w, box.h), RED), size=(72, 56))
        for shift in (0, 4)
    )
    if grey:
        first, second = first[..., 0], second[..., 0]
    tracker = Tracker(method=method, kernel=kernel, bins=12, max_iterations=1)
    tracker.init(first, box)
    centre, size = box.centre, (box.w, box.h)
    q = equations.kernel_histogram(first, centre, size, kernel, 12)
    for _ in range(3):
        centre = equations.step(second, q, centre, size, method, kernel, 12)
        p = equations.kernel_histogram(second, centre, size, kernel, 12)
        result = tracker.update(second)
        assert result.box == pytest.approx(Box.around(centre, *size), abs=1e-6)
        assert result.confidence == pytest.approx(equations.coefficient(p, q), abs=1e-6)


def test_a_large_box_is_sampled_without_leaving_the_equations_step(method):
    box = Box(30, 20, 130, 110)
    first, second = (picture((box._replace(x=x), RED), size=(220, 160)) for x in (30, 50))
    tracker = Tracker(method=method, max_iterations=1)
    tracker.init(first, box)
    q = equations.kernel_histogram(first, box.centre, box[2:], "epanechnikov", 16)
    expected = equations.step(second, q, box.centre, box[2:], method, "epanechnikov", 16)
    assert math.dist(tracker.update(second).box.centre, expected) < 1


def test_it_follows_to_less_than_a_pixel(method):
    def disc(x):
        image = np.full((120, 200, 3), 90, np.uint8)
        return cv2.circle(image, (round(16 * x - 8), 952), 16 * 15, RED, -1, shift=4)

    tracker = Tracker(method=method)
    tracker.init(disc(50), Box.around((50, 60), 32, 32))
    xs = 50 + 1.37 * np.arange(1, 40)
    errors = [math.dist(tracker.update(disc(x)).box.centre, (x, 60)) for x in xs]
    assert np.mean(errors) < 0.8


def test_it_is_lost_while_confidence_is_low_and_keeps_iterating(method):
    tracker = Tracker(method=method)
    tracker.init(walk(0), box_of(0))
    hidden = tracker.update(picture((box_of(0), BLUE)))
    assert (hidden.state, hidden.confidence) == ("lost", pytest.approx(0, abs=0.05))
    back = tracker.update(walk(12))
    assert back.state == "tracking"
    assert back.box.iou(box_of(12)) > 0.7
    assert back.box[2:] == box_of(0)[2:]


@pytest.mark.parametrize(
    "box",
    [
        (50, 100, 0.2, 0.2),
        (50, 20, 1, 200),
        (-20, -20, 90, 160),
        (0, 0, 320, 240),
        (319.9, 239.9, 9, 9),
    ],
)
def test_odd_boxes_work(method, box):
    tracker = Tracker(method=method)
    first = tracker.init(walk(0), box)
    result = tracker.update(walk(0))
    assert result.state == "tracking"
    assert result.box.contains(first.box.centre)


@pytest.mark.parametrize(
    ("box", "reason"),
    [
        ((5, 5, 0, 9), "empty"),
        ((5, 5, 9, -9), "empty"),
        ((math.nan, 5, 9, 9), "not finite"),
        ((5, 5, math.inf, 9), "not finite"),
        ((320, 5, 9, 9), "outside the 320x240 image"),
        ((0.4, 0.3, 0.1, 0.2), "normalised"),
        ((1, 2, 3), "four numbers"),
    ],
)
def test_a_bad_box_is_refused_and_the_target_stays(method, box, reason):
    tracker = Tracker(method=method)
    tracker.init(walk(0), box_of(0))
    with pytest.raises(ValueError, match=reason):
        tracker.init(walk(0), box)
    assert tracker.update(walk(5)).box.iou(box_of(5)) > 0.7
