"""What the node and the commands ask of a `Tracker` besides `init` and `update`."""

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, Tracker
from meanshift_tracker_ros.meanshift.histograms import bhattacharyya_coefficient
from meanshift_tracker_ros.tracking.tracker import NothingToTrack

from support.scenes import BLUE, RED, box_of, picture, walk

every_method = pytest.mark.parametrize("method", ["adaptive", "classic", "ratio"])
ELSEWHERE = Box(240, 170, 40, 50)


def after(frames, **settings):
    tracker = Tracker(**settings)
    tracker.init(walk(0), box_of(0))
    for index in range(1, frames):
        tracker.update(walk(index))
    return tracker


def is_on(result, box, overlap=0.6):
    return result.state == "tracking" and result.box.iou(box) > overlap


def crop(image, box):
    x, y, w, h = map(int, box)
    return image[y : y + h, x : x + w].copy()


def test_the_default_method_is_adaptive():
    assert Tracker().settings.method == "adaptive"


@pytest.mark.parametrize("method", ["classic", "ratio"])
def test_confidence_is_the_coefficient_of_the_histograms_at_the_reported_box(method):
    tracker = after(1, method=method)
    for frame in [*map(walk, range(1, 15)), picture(), picture()]:
        confidence = tracker.update(frame).confidence
        target, candidate = tracker.histograms(frame)
        assert target.sum() == pytest.approx(1, abs=1e-4)
        assert confidence == pytest.approx(bhattacharyya_coefficient(target, candidate), abs=1e-4)


def test_the_default_methods_confidence_is_its_match_where_mean_shift_ended():
    for index in range(1, 5):
        before, tracker, frame = after(index), after(index), walk(index)
        confidence = tracker.update(frame).confidence
        mode = Box.around(tracker.iterates[-1], *before.result.box[2:])
        assert confidence == pytest.approx(before.confidence_at(frame, mode), abs=1e-4)
    box, confidence, _ = tracker.update(picture())
    assert confidence == tracker.confidence_at(picture(), box)


@every_method
@pytest.mark.parametrize("level", [0, 4, 128])
def test_a_blank_first_frame_is_refused_with_the_reason_and_the_target_stays(method, level):
    tracker = after(3, method=method)
    blank = np.random.default_rng(0).normal(level, 3, (240, 320, 3)).clip(0, 255).astype(np.uint8)
    with pytest.raises(NothingToTrack, match="blank"):
        tracker.init(blank, ELSEWHERE)
    assert is_on(tracker.update(walk(3)), box_of(3))


@every_method
def test_an_object_of_one_plain_colour_on_a_plain_wall_is_tracked(method):
    wall, tracker = np.full((240, 320, 3), 90, np.uint8), Tracker(method=method)
    frames = [cv2.rectangle(wall.copy(), box_of(index), RED, cv2.FILLED) for index in range(40)]
    tracker.init(frames[0], box_of(0))
    assert all(is_on(tracker.update(frames[index]), box_of(index)) for index in range(1, 40))


def test_a_twin_in_one_of_the_other_boxes_is_not_taken_up():
    told, untold, frame = after(10), after(10), picture((ELSEWHERE, RED))
    for _ in range(20):
        told.update(frame, others=[ELSEWHERE])
        untold.update(frame)
    assert (told.result.state, untold.result.state) == ("lost", "tracking")


@every_method
def test_the_first_view_is_the_first_box(method):
    assert np.array_equal(after(10, method=method).views()[0], crop(walk(0), box_of(0)))


@every_method
def test_the_iterates_end_where_the_box_is(method):
    tracker = after(30, method=method)
    assert len(tracker.iterates) >= 2
    assert tracker.iterates[-1] == pytest.approx(tracker.result.box.centre, abs=2)


@every_method
def test_colour_weights_are_the_callers_own_and_favour_the_target(method):
    tracker, frame = after(5, method=method), walk(4)
    tracker.colour_weights(frame)[:] = 0
    image = tracker.back_projection(frame)
    assert crop(image, box_of(4)).mean() > 5 * crop(image, ELSEWHERE).mean() + 30


@every_method
def test_a_correction_moves_and_resizes_the_box(method):
    tracker, nearer = after(5, method=method), Box(200, 100, 60, 75)
    frame = picture((nearer, RED))
    assert is_on(tracker.correct(frame, nearer), nearer, 0.99)
    assert is_on(tracker.update(frame), nearer, 0.8)


def test_corrections_teach_it_the_detectors_framing():
    tracker = after(5)
    for index in range(5, 20):
        tracker.update(walk(index))
        tracker.correct(walk(index), box_of(index).grown(1.3))
    results = [tracker.update(walk(index)) for index in range(20, 26)]
    assert is_on(results[-1], box_of(25).grown(1.3), 0.7)


@every_method
@pytest.mark.parametrize("framing", [0.85, 1.0, 1.15])
def test_it_recognises_the_target_and_no_stranger(method, framing):
    tracker = after(10, method=method)
    frame = picture((ELSEWHERE, RED), (box_of(9), BLUE))
    assert tracker.recognises(frame, ELSEWHERE.grown(framing))
    assert not tracker.recognises(frame, box_of(9).grown(framing))
    assert not tracker.recognises(frame, Box(150, 20, 40, 50))


def test_giving_up_unlearns_all_since_the_last_correction():
    tracker = after(5)
    tracker.correct(walk(4), box_of(4))
    vouched_for, _ = tracker.histograms(walk(4))
    for index in range(5, 30):
        tracker.update(cv2.convertScaleAbs(walk(index), beta=index))
    assert not np.array_equal(tracker.histograms(walk(4))[0], vouched_for)
    assert tracker.give_up().state == "lost"
    assert np.array_equal(tracker.histograms(walk(4))[0], vouched_for)


@every_method
def test_a_new_resolution_keeps_the_target(method):
    tracker = after(10, method=method)
    for index in range(10, 14):
        result = tracker.update(cv2.resize(walk(index), (640, 360)))
    assert is_on(result, box_of(13).rescaled(2, 1.5))


def test_a_switch_to_mono_and_back_keeps_the_target():
    tracker = after(10)
    for index in range(10, 40):
        frame = cv2.cvtColor(walk(index), cv2.COLOR_BGR2GRAY) if index < 25 else walk(index)
        assert is_on(tracker.update(frame), box_of(index)), index


@every_method
@pytest.mark.parametrize(
    "change", [{"method": "adaptive"}, {"method": "classic"}, {"method": "ratio"}, {"bins": 4}]
)
def test_new_settings_keep_a_tracked_target_and_a_lost_state(method, change):
    tracking, lost = after(10, method=method), after(10, method=method)
    for _ in range(5):
        lost.update(picture())
    for tracker in tracking, lost:
        tracker.configure(**change)
    assert is_on(tracking.update(walk(10)), box_of(10))
    assert {lost.update(picture()).state for _ in range(5)} == {"lost"}


@pytest.mark.parametrize("scale", [0.5, 1.0, 1.4, 3.0])
def test_a_picture_is_lost_until_its_object_appears(scale):
    tracker, stranger = Tracker(), (ELSEWHERE, BLUE)
    photo = cv2.resize(crop(walk(0), box_of(0)), None, fx=scale, fy=scale)
    assert tracker.init_from_picture(photo).state == "lost"
    photo[:] = 0
    assert {tracker.update(picture(stranger)).state for _ in range(10)} == {"lost"}
    results = [tracker.update(walk(index, stranger)) for index in range(30, 50)]
    assert is_on(results[-1], box_of(49))


def test_new_settings_keep_the_search_for_a_picture():
    tracker = Tracker()
    tracker.init_from_picture(crop(walk(0), box_of(0)))
    tracker.configure(bins=12)
    results = [tracker.update(walk(index)) for index in range(30, 45)]
    assert is_on(results[-1], box_of(44))


@pytest.mark.parametrize("method", ["classic", "ratio"])
def test_a_method_that_cannot_search_refuses_a_picture_and_keeps_its_target(method):
    tracker = after(3, method=method)
    with pytest.raises(ValueError, match="cannot search"):
        tracker.init_from_picture(crop(walk(0), box_of(0)))
    assert is_on(tracker.update(walk(3)), box_of(3))


def test_a_correction_before_the_first_frame_keeps_every_picture():
    tracker = Tracker()
    tracker.init_from_picture(*(crop(picture((ELSEWHERE, c)), ELSEWHERE) for c in (RED, BLUE)))
    tracker.correct(walk(0), box_of(0))
    assert any(view[..., 0].mean() > view[..., 2].mean() for view in tracker.views())


def test_a_normalised_correction_is_refused():
    with pytest.raises(ValueError, match="normalised"):
        after(2).correct(walk(1), (0.3, 0.4, 0.1, 0.2))


def test_a_16_bit_frame_is_judged_at_its_streams_levels():
    frame, tracker = walk(0).astype(np.uint16) * 16, Tracker()
    tracker.init(frame, box_of(0))
    frame[:50] = 30_000
    assert tracker.confidence_at(frame, tracker.update(frame).box) > 0.9
