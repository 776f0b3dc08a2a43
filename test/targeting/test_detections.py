import math

import pytest

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.targeting.requests import BoxRequest, Detection, PointRequest

from support.feed import Feed
from support.scenes import BLUE, GREEN, RED, box_of, picture, walk

STRANGER = Box(150, 150, 40, 50)
CENTRAL, CORNER, SMALL = Box(130, 90, 50, 50), Box(0, 0, 60, 60), Box(185, 110, 20, 20)


def person(box, score=0.9):
    return Detection(box, score, ("person", "0"))


def crowd(_index):
    return picture((CENTRAL, RED), (CORNER, BLUE), (SMALL, GREEN))


def only_stranger(_index):
    return picture((STRANGER, BLUE))


def following(**settings):
    feed = Feed(**settings)
    feed.play(1)
    feed.detect(person(box_of(0)))
    feed.play(10)
    return feed


def test_the_largest_central_detection_is_acquired():
    feed = Feed()
    feed.play(1, crowd)
    feed.detect(person(CORNER), person(CENTRAL), person(SMALL), person(Box(math.nan, 0, 9, 9)))
    assert (feed.result.box, feed.target_id, feed.target_class) == (CENTRAL, "1", "person")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"target_class": "Person"}, SMALL),
        ({"target_class": "0"}, SMALL),
        ({"target_class": "cat, dog"}, CORNER),
        ({"min_score": 0.1}, CENTRAL),
        ({"target_class": "cat"}, None),
        ({"acquire": "manual"}, None),
    ],
)
def test_detections_are_chosen_by_class_and_score(settings, expected):
    feed = Feed(**settings)
    feed.play(1, crowd)
    feed.detect(person(CENTRAL, 0.2), person(SMALL), Detection(CORNER, 0.8, ("dog",)))
    assert (feed.result.box if feed.result.state == "tracking" else None) == expected


def test_a_click_picks_the_smallest_detection_under_it():
    feed = Feed(acquire="manual")
    feed.play(20)
    feed.detect(person(Box(0, 0, 200, 200)), person(box_of(17)), person(STRANGER), age=2)
    feed.request(PointRequest(box_of(19).centre))
    assert feed.is_on(box_of(19), 0.75)
    assert feed.target_class == "person"


@pytest.mark.parametrize("age", [0, 9])
def test_a_detector_at_frame_rate_corrects_the_box_once_and_keeps_the_id(age):
    feed = Feed()
    feed.request(BoxRequest(box_of(0)._replace(y=box_of(0).y + 8, h=34)))
    feed.play(10)
    assert not feed.is_on(box_of(9), 0.8)
    for _ in range(30):
        feed.detect(person(STRANGER), person(box_of(feed.index - age)), age=age)
        feed.play(1)
        assert feed.is_on(box_of(feed.index), 0.8)
    assert feed.target_id == "1"


def test_a_box_that_the_detector_keeps_missing_is_lost_until_it_sees_it_again():
    feed, states = following(), []
    for _ in range(12):
        feed.detect()
        feed.play(5)
        states.append(feed.result.state)
    assert states == ["tracking"] * 4 + ["lost"] * 8
    feed.detect(person(box_of(feed.index - 5)), age=5)
    assert feed.is_on(box_of(feed.index))
    assert feed.target_id == "1"


def test_a_target_that_the_detector_never_saw_is_left_alone():
    feed = Feed()
    feed.request(BoxRequest(box_of(0)))
    for _ in range(12):
        feed.play(5, lambda index: walk(index, (STRANGER, BLUE)))
        feed.detect(person(STRANGER))
    assert feed.is_on(box_of(feed.index))


def test_another_class_does_not_correct_the_target():
    feed = following(target_class="person,chair")
    feed.detect(Detection(box_of(10).grown(1.4), 0.9, ("chair",)))
    assert feed.is_on(box_of(10), 0.8)


def test_detections_from_before_the_users_choice_are_ignored():
    feed = following(acquire="always")
    feed.request(BoxRequest(STRANGER))
    feed.detect(person(box_of(5)), age=5)
    assert (feed.result.box, feed.target_id) == (STRANGER, "2")


@pytest.mark.parametrize("ending", ["loss", "reset"])
@pytest.mark.parametrize("acquire", ["once", "always"])
def test_only_always_takes_a_stranger(acquire, ending):
    feed = following(acquire=acquire)
    if ending == "reset":
        feed.reset()
    for _ in range(4):
        feed.play(10, only_stranger)
        feed.detect(person(STRANGER))
    expected = (True, "2") if acquire == "always" else (False, "1" if ending == "loss" else "")
    assert (feed.result.state == "tracking", feed.target_id) == expected


@pytest.mark.parametrize("acquire", ["once", "always", "manual"])
def test_a_detection_that_looks_like_the_target_resumes_it(acquire):
    feed, elsewhere = Feed(acquire=acquire), Box(260, 20, 40, 50)
    feed.request(BoxRequest(box_of(0)))
    feed.play(10)
    feed.play(20, lambda _: picture())
    assert feed.result.state == "lost"
    feed.play(1, lambda _: picture((STRANGER, BLUE), (elsewhere, RED)))
    feed.detect(person(STRANGER), person(elsewhere))
    assert feed.is_on(elsewhere)
    assert feed.target_id == "1"


@pytest.mark.parametrize("in_front", [True, False])
@pytest.mark.parametrize(("every", "age"), [(1, 0), (3, 2), (15, 9)])
def test_a_passer_by_who_hides_the_target_from_the_detector_does_not_take_it(in_front, every, age):
    def passer_by(index):
        return Box(40 + 2 * index, 95, 40, 50)

    def scene(index):
        return picture(*[(CENTRAL, RED), (passer_by(index), BLUE)][:: 1 if in_front else -1])

    feed = Feed()
    feed.play(1, scene)
    feed.detect(person(CENTRAL))
    feed.play(age, scene)
    for step in range(110):
        feed.play(1, scene)
        # Just before it is hidden, the box is on the last sliver of the target, at its rim.
        assert feed.result.state == "lost" or CENTRAL.grown(1.1).contains(feed.result.box.centre)
        if step % every == 0:
            other = passer_by(feed.index - age)
            seen = [other] if other.iou(CENTRAL) > 0.3 else [other, CENTRAL]
            feed.detect(*map(person, seen), age=age)
    assert feed.is_on(CENTRAL)


def test_a_larger_object_around_the_users_box_does_not_become_the_target():
    feed = Feed()
    feed.request(BoxRequest(box_of(0)))
    feed.play(5)
    feed.detect(Detection(box_of(4).grown(1.5), 0.9, ("chair",)))
    assert feed.is_on(box_of(4), 0.8)
    assert feed.target_class == ""


def test_a_click_takes_no_stale_detection():
    feed = Feed(acquire="manual")
    feed.play(1)
    feed.detect(person(box_of(0)))
    feed.play(60, lambda index: walk(index, *[(box_of(0), GREEN)] * (index > 40)))
    feed.request(PointRequest(box_of(0).centre))
    assert feed.is_on(box_of(0), 0.5)


def test_detections_that_overtake_their_frames_wait():
    feed = Feed()
    for _ in range(20):
        feed.play(1)
        feed.detect(person(box_of(feed.index + 15)), age=-15)
    assert feed.is_on(box_of(19))


def test_a_twin_that_was_seen_beside_the_target_does_not_resume_it():
    feed = following()
    for _ in range(5):
        feed.play(1, lambda index: walk(index, (STRANGER, RED)))
        feed.detect(person(STRANGER), person(box_of(feed.index)))
    for _ in range(45):
        feed.play(1, lambda _: picture((STRANGER, RED)))
        feed.detect(person(STRANGER))
    assert feed.result.state == "lost"


@pytest.mark.parametrize("pause", [0, 20])
def test_someone_else_in_the_very_place_of_the_target_does_not_take_it(pause):
    feed = Feed()
    feed.play(1, crowd)
    feed.detect(person(CENTRAL))
    feed.play(pause, lambda _: picture())
    for _ in range(5):
        feed.play(10, lambda _: picture((CENTRAL, BLUE)))
        feed.detect(person(CENTRAL))
    assert feed.result.state == "lost"
