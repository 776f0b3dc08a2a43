import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros import Box, Frame, Tracker
from meanshift_tracker_ros.targeting.frame_buffer import MAX_LENGTH, FrameBuffer
from meanshift_tracker_ros.targeting.requests import BoxRequest, PointRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings

from support.feed import Feed
from support.scenes import PERIOD, box_of, stamp_at, walk


def frame_of(megabytes):
    return Frame.of(np.empty((4096, max(round(megabytes * 256), 1)), np.uint8))


def test_a_late_box_gives_the_track_of_a_punctual_one():
    punctual, late = Feed(), Feed()
    punctual.play(11)
    punctual.request(BoxRequest(box_of(10)))
    punctual.play(25)
    late.play(36)
    late.request(BoxRequest(box_of(10), stamp_at(10) + PERIOD // 3))
    assert late.result == punctual.result
    assert late.is_on(box_of(35))


def test_a_late_click_looks_at_its_own_frame():
    feed = Feed()
    feed.play(40)
    feed.request(PointRequest(box_of(10).centre, stamp_at(10)))
    assert feed.is_on(box_of(39), 0.5)


def test_a_normalised_box_is_refused_and_the_target_stays():
    feed, shares = Feed(), Box(0.2, 0.3, 0.1, 0.4)
    with pytest.raises(ValueError, match="looks normalised"):
        feed.start_from_box(shares)
    feed.request(BoxRequest(box_of(0)))
    feed.play(3)
    feed.request(BoxRequest(shares))
    assert "looks normalised" in feed.refusals[0]
    assert feed.is_on(box_of(2))


def test_catching_up_keeps_to_its_budget(monkeypatch):
    updates, update = [], Tracker.update
    monkeypatch.setattr(Tracker, "update", lambda *given: updates.append(1) or update(*given))
    feed = Feed(catch_up_frames=28)
    feed.play(85)
    feed.request(BoxRequest(box_of(0), stamp_at(0)))
    assert len(updates) == 28
    assert feed.is_on(box_of(84))


@pytest.mark.parametrize("index", [-500, 5, 400])
def test_a_stamp_outside_the_history_is_refused_and_the_target_stays(index):
    feed = Feed(history_seconds=1.0)
    feed.request(BoxRequest(box_of(0)))
    feed.play(45)
    feed.request(BoxRequest(Box(200, 10, 30, 30), stamp_at(index)))
    feed.play(1)
    (reason,) = feed.refusals
    assert f"stamp {stamp_at(index) / 1e9:.3f} is outside the history" in reason
    assert feed.is_on(box_of(45))


def test_a_box_that_overtakes_its_frame_waits_for_it():
    feed = Feed()
    feed.play(10)
    feed.request(BoxRequest(box_of(20), stamp_at(20)))
    feed.play(10)
    assert feed.result.state == "idle"
    feed.play(1)
    assert (feed.result.box, feed.result.state) == (box_of(20), "tracking")


def test_a_backward_stamp_drops_the_history_and_keeps_the_target():
    feed = Feed()
    feed.request(BoxRequest(box_of(0)))
    feed.play(20)
    feed.process(Frame.of(walk(20)), stamp_at(-1000))
    feed.request(BoxRequest(box_of(10), stamp_at(10)))
    assert "outside the history" in feed.refusals[0]
    assert feed.is_on(box_of(20))


def test_reset_forgets_a_waiting_target_too():
    feed = Feed()
    feed.request(BoxRequest(box_of(0)))
    feed.reset()
    feed.play(1)
    assert feed.result.state == "idle"


@pytest.mark.parametrize(("megabytes", "seconds"), [(0.9, 3), (2.7, 3), (6, 2.9), (24, 0.5)])
def test_a_thinned_history_answers_each_stamp_in_its_span(megabytes, seconds):
    history, frame = FrameBuffer(TargetingSettings()), frame_of(megabytes)
    for index in range(300):
        history.add(frame, stamp_at(index))
        for age in range(0, min(round(30 * seconds), index), 3):
            assert history.since(stamp_at(index - age))
    assert len(history.frames) * megabytes <= history.settings.history_megabytes


@given(st.lists(st.tuples(st.integers(0, 10 * PERIOD), st.sampled_from([0.1, 1, 5])), min_size=1))
def test_the_history_keeps_its_cap_its_order_and_the_latest_frame(steps):
    history, stamp = FrameBuffer(TargetingSettings(history_megabytes=8)), 1
    for gap, megabytes in steps:
        stamp, frame = stamp + gap, frame_of(megabytes)
        history.add(frame, stamp)
        stamps = [each.stamp for each in history.frames]
        assert stamps == sorted(set(stamps))
        assert history.frames[-1][:2] == (stamp, frame)
        assert sum(each.frame.nbytes for each in history.frames) <= 8 << 20


def test_stamps_that_barely_advance_do_not_fill_memory():
    history, frame = FrameBuffer(TargetingSettings()), frame_of(0.004)
    for stamp in range(2 * MAX_LENGTH):
        history.add(frame, stamp)
    assert len(history.frames) == MAX_LENGTH


def test_a_newer_choice_replaces_one_that_waits_for_its_frame():
    feed = Feed()
    feed.play(5)
    feed.request(BoxRequest(Box(200, 10, 30, 30), stamp_at(10)))
    feed.request(BoxRequest(box_of(4)))
    feed.play(10)
    assert feed.is_on(box_of(14))


def test_a_first_box_waits_out_black_frames_and_a_later_one_is_refused():
    feed = Feed()
    feed.request(BoxRequest(box_of(0)))
    feed.play(30, lambda _: np.zeros_like(walk(0)))
    assert (feed.result.state, feed.refusals) == ("idle", [])
    assert "nothing to track" in feed.waiting_reason
    feed.play(2, lambda _: walk(0))
    assert feed.is_on(box_of(0))
    assert not feed.waiting_reason
    feed.play(1, lambda _: np.zeros_like(walk(0)))
    feed.request(BoxRequest(box_of(50)))
    assert "nothing to track" in feed.refusals[0]
    assert feed.target_id == "1"


def test_only_a_box_that_the_target_had_and_has_not_left_can_be_rejected():
    feed = Feed()
    feed.reject(box_of(0), 0)
    feed.request(BoxRequest(box_of(0)))
    feed.play(40)
    feed.reject(Box(0, 0, 20, 20), stamp_at(38))
    feed.reject(box_of(5), stamp_at(5))
    assert feed.is_on(box_of(39))
    feed.reject(box_of(38), stamp_at(38))
    assert feed.result.state == "lost"
