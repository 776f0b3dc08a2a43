import numpy as np
import pytest

from meanshift_tracker_ros import Box, MultiTracker, Tracker
from meanshift_tracker_ros.targeting.drawing import annotate_targets, colour_of
from meanshift_tracker_ros.targeting.requests import BoxRequest, Detection, PointRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

from support.feed import Feed
from support.scenes import BLUE, GREEN, RED, box_of, picture, walk

LEFT, MIDDLE, RIGHT = Box(20, 30, 40, 50), Box(140, 95, 40, 50), Box(250, 160, 40, 50)
THREE = picture((LEFT, RED), (MIDDLE, BLUE), (RIGHT, GREEN))
WITHOUT_MIDDLE = picture((LEFT, RED), (RIGHT, GREEN))


def tracked(results):
    return {key: each.box for key, each in results.items() if each.state == "tracking"}


def id_on(results, box):
    (key,) = (key for key, each in tracked(results).items() if each.iou(box) > 0.6)
    return key


def three_detected(**settings):
    feed = Feed(max_targets=5, **settings)
    feed.play(1, lambda _: THREE)
    feed.detect(*(Detection(each, 0.9, ("person",)) for each in (LEFT, MIDDLE, RIGHT)))
    return feed


def without_middle(feed, messages):
    for _ in range(messages):
        feed.play(5, lambda _: WITHOUT_MIDDLE)
        feed.detect(Detection(LEFT, 0.9, ("person",)), Detection(RIGHT, 0.9, ("person",)))


def test_a_lone_target_gets_the_results_of_a_tracker():
    one, many = Tracker(), MultiTracker()
    one.init(walk(0), box_of(0))
    key = many.add(walk(0), box_of(0))
    for frame in map(walk, range(1, 20)):
        assert many.update(frame) == {key: one.update(frame)}


def test_ids_are_never_used_twice_and_one_too_many_is_refused():
    tracker = MultiTracker(max_targets=2)
    assert [tracker.add(THREE, each) for each in (LEFT, MIDDLE, LEFT)] == [1, 2, 1]
    with pytest.raises(ValueError, match="max_targets is 2"):
        tracker.add(THREE, RIGHT)
    assert set(tracker.update(THREE, [LEFT, MIDDLE, RIGHT])) == {1, 2}
    assert "max_targets is 2" in tracker.refusal
    tracker.remove(2)
    with pytest.raises(ValueError, match="no target has the id 2; there are: 1"):
        tracker.remove(2)
    assert tracker.add(THREE, RIGHT) == 3


@pytest.mark.parametrize("bad", [[(1, 2, 3)], [(0.1, 0.1, 0.5, 0.5)], (1, 2, 3, 4), ["box!"]])
def test_malformed_detections_are_refused_and_change_nothing(bad):
    tracker = MultiTracker()
    with pytest.raises(ValueError, match=r"four numbers|normalised"):
        tracker.update(THREE, [LEFT, *bad])
    assert tracker.update(THREE) == {}


def test_repeated_empty_and_outside_detections_start_nothing():
    boxes = [LEFT, LEFT.grown(1.05), (5, 5, 0, 9), (np.nan, 0, 9, 9), (900, 0, 9, 9)]
    assert list(MultiTracker().update(THREE, np.array(boxes))) == [1]


@pytest.mark.parametrize(("every", "age"), [(1, 0), (15, 0), (15, 9)])
def test_people_who_cross_keep_their_ids(every, age):
    def places(index):
        return Box(30 + 2 * index, 90, 40, 50), Box(250 - 2 * index, 94, 40, 50)

    feed, ids = Feed(max_targets=5), set()
    for index in range(110):
        feed.play(1, lambda i: picture(*zip(places(i), (RED, BLUE), strict=True)))
        if index >= age and (index - age) % every == 0:
            behind, ahead = places(index - age)
            seen = [ahead] if behind.iou(ahead) > 0.4 else [behind, ahead]
            feed.detect(*map(Detection, seen), age=age)
        boxes = list(tracked(feed.results).values())
        assert len(boxes) < 2 or boxes[0].iou(boxes[1]) <= 0.7
        if index in (20, 109):
            ids.add(tuple(id_on(feed.results, each) for each in places(index)))
    assert len(ids) == 1
    assert set(feed.results) == {1, 2}


def test_two_tracks_never_end_on_one_object():
    tracker = MultiTracker()
    for box in LEFT, MIDDLE:
        tracker.add(picture((LEFT, RED), (MIDDLE, RED)), box)
    for _ in range(30):
        results = tracker.update(picture((MIDDLE, RED)))
        assert list(tracked(results)) in ([2], [1, 2])
        assert id_on(results, MIDDLE) == 2


def test_a_target_that_returns_elsewhere_gets_its_id_back():
    feed, elsewhere = three_detected(), Box(200, 20, 40, 50)
    key = id_on(feed.results, MIDDLE)
    without_middle(feed, 8)
    assert feed.results[key].state == "lost"
    feed.play(1, lambda _: picture((LEFT, RED), (RIGHT, GREEN), (elsewhere, BLUE)))
    feed.detect(*map(Detection, (LEFT, RIGHT, elsewhere)))
    assert id_on(feed.results, elsewhere) == key


def test_a_detection_of_another_class_is_another_target():
    feed = three_detected()
    without_middle(feed, 3)
    feed.play(1, lambda _: THREE)
    feed.detect(Detection(MIDDLE, 0.9, ("dog",)))
    assert (feed.targets[-1].id, feed.targets[-1].class_name) == (4, "dog")


@pytest.mark.parametrize("chosen", [False, True])
def test_only_the_detectors_targets_end_and_the_selection_never_passes_on(chosen):
    feed = three_detected(max_lost_frames=20)
    assert feed.target_id == "1" == str(id_on(feed.results, MIDDLE))
    if chosen:
        feed.select("1")
    without_middle(feed, 12)
    feed.play(1, lambda _: picture((LEFT, RED), (RIGHT, GREEN), (box_of(90), (20, 220, 220))))
    feed.detect(*map(Detection, (LEFT, RIGHT, box_of(90))))
    assert set(tracked(feed.results)) == {2, 3, 4}
    assert (feed.target_id, feed.result.state) == (("1", "lost") if chosen else ("", "idle"))


def test_no_detections_are_misses_but_none_are_not():
    tracker = MultiTracker()
    tracker.update(THREE, [LEFT])
    assert all(tracked(tracker.update(THREE, None)) for _ in range(10))
    assert not [tracked(tracker.update(THREE, [])) for _ in range(3)][-1]


def test_a_click_selects_a_tracked_object_and_adds_any_other():
    feed = Feed(max_targets=3)
    feed.play(1, lambda _: THREE)
    feed.request(BoxRequest(LEFT))
    feed.request(PointRequest(MIDDLE.centre))
    assert (id_on(feed.results, MIDDLE), feed.target_id) == (2, "1")
    feed.request(PointRequest(MIDDLE.centre))
    assert (set(feed.results), feed.target_id, feed.target_clicked) == ({1, 2}, "2", True)


def test_a_lower_limit_keeps_the_selected_target():
    feed = three_detected()
    feed.select(3)
    feed.configure(TrackerSettings(), TargetingSettings(max_targets=1))
    assert list(feed.results) == [3]


def test_each_target_is_drawn_in_its_colour_thickly_enough_for_1080p():
    feed = three_detected()
    without_middle(feed, 3)
    feed.select(2)
    large = [each._replace(last_seen=each.last_seen.rescaled(4.5, 4.5)) for each in feed.targets]
    canvas = annotate_targets(np.zeros((1080, 1440, 3), np.uint8), large)
    for target in large:
        x, y, w, h = map(round, target.last_seen)
        corner, middle = (canvas[y + h - 9 : y + h + 9, x + at] for at in (12, w // 2))
        assert (corner == colour_of(target.id)).all(axis=1).sum() >= 4
        assert middle.any() == (target.result.state == "tracking")
        assert (corner == 255).all(axis=1).any() == target.selected


def test_a_saved_target_is_found_among_others_and_never_written_over(tmp_path):
    today, tomorrow, folder = MultiTracker(), MultiTracker(), tmp_path / "blue"
    today.save(today.add(THREE, MIDDLE), folder)
    with pytest.raises(ValueError, match="is not empty"):
        today.save(1, folder)
    (folder / "notes.txt").write_text("not a picture")
    key, moved = tomorrow.load(folder), picture((LEFT, BLUE), (MIDDLE, RED), (RIGHT, GREEN))
    assert id_on([tomorrow.update(moved) for _ in range(30)][-1], LEFT) == key
    with pytest.raises(ValueError, match="has 0 pictures"):
        tomorrow.load(tmp_path)
