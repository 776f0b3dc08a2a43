"""What the adaptive method adds to plain mean shift, one ability a test."""

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, Tracker

from support.scenes import BLUE, GREEN, RED, box_of, follow, picture, walk


def least_overlap(frames, boxes):
    results = follow(frames, boxes[0])
    assert {each.state for each in results} == {"tracking"}
    return min(each.box.iou(box) for each, box in zip(results, boxes[1:], strict=True))


@pytest.mark.parametrize("level", [15, 170, 245], ids=["black", "grey", "white"])
@pytest.mark.parametrize("mono", [False, True])
def test_it_follows_a_target_without_hue(level, mono):
    boxes = [box_of(index) for index in range(60)]
    frames = [picture((box, (level,) * 3)) for box in boxes]
    assert least_overlap([each[..., 1] if mono else each for each in frames], boxes) > 0.7


@pytest.mark.parametrize(("wider", "higher"), [(2.5, 2.5), (0.45, 0.45), (1.5, 0.8)])
def test_it_follows_size_and_shape(wider, higher):
    boxes = [
        Box.around((110 + 80 * share, 120), 48 * wider**share, 60 * higher**share)
        for share in np.linspace(0, 1, 90)
    ]
    assert least_overlap([picture((box, RED)) for box in boxes], boxes) > 0.7


def test_the_height_of_a_target_at_one_range_is_steady():
    noise = np.random.default_rng(0)
    frames = (
        cv2.add(walk(index), noise.integers(0, 8, (240, 320, 3), np.uint8)) for index in range(200)
    )
    heights = np.array([each.box.h for each in follow(frames, box_of(0))])
    assert abs(heights / 50 - 1).max() < 0.08
    assert abs(np.diff(heights) / 50).max() < 0.03


def test_it_follows_a_target_of_ten_pixels():
    boxes = [Box(40 + 2 * index, 100 + index // 2, 10, 10) for index in range(60)]
    assert least_overlap([picture((box, RED)) for box in boxes], boxes) > 0.5


def test_it_survives_shake_and_dropped_frames():
    rng, frames, boxes = np.random.default_rng(1), [], []
    for index in np.cumsum(rng.integers(1, 6, 40)):
        right, down = rng.integers(-10, 11, 2).tolist()
        frames.append(np.roll(walk(index), (down, right), (0, 1)))
        x, y, w, h = box_of(index)
        boxes.append(Box(x + right, y + down, w, h))
    assert least_overlap(frames, boxes) > 0.7


@pytest.mark.parametrize("sudden", [False, True])
def test_it_follows_the_light(sudden):
    gains = np.repeat([1, 0.4], 40) if sudden else np.linspace(1, 0.4, 80)
    frames = [cv2.convertScaleAbs(walk(index), alpha=gain) for index, gain in enumerate(gains)]
    assert least_overlap(frames, [box_of(index) for index in range(80)]) > 0.7


def test_it_stays_on_a_target_that_passes_its_twin():
    twin = Box(110, 150, 40, 50), RED
    boxes = [Box(20 + 3 * index, 105, 40, 50) for index in range(70)]
    assert least_overlap([picture(twin, (box, RED)) for box in boxes], boxes) > 0.5


def test_an_occluder_is_not_learned():
    pillar = Box(120, 0, 80, 240), GREEN
    boxes = [Box(30 + 2 * index, 100, 40, 50) for index in range(110)]
    results = follow([picture((box, RED), pillar) for box in boxes], boxes[0])
    hidden = [each for each, box in zip(results, boxes[1:], strict=True) if 126 <= box.x <= 160]
    assert {each.state for each in hidden} == {"lost"}
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(boxes[-1]) > 0.6


def test_confidence_falls_off_the_target_however_much_was_learned():
    *_, last_seen, gone = follow([*map(walk, range(400)), picture()], box_of(0))
    assert last_seen.confidence > 0.9
    assert gone.confidence < 0.6
    assert gone.state == "lost"
    assert gone.box.centre == pytest.approx(last_seen.box.centre)


@pytest.mark.parametrize("scale", [0.55, 1.0, 1.8])
def test_it_finds_the_target_again_anywhere_and_at_another_size(scale):
    back = Box.around((250, 60), 40 * scale, 50 * scale)
    frames = [*map(walk, range(15)), *[picture()] * 20, *[picture((back, RED))] * 15]
    last = follow(frames, box_of(0))[-1]
    assert last.state == "tracking"
    assert last.box.iou(back) > 0.6


def test_it_finds_a_tiny_target_again_in_a_large_frame():
    first, back, size = Box(200, 300, 12, 12), Box(1700, 900, 12, 12), (1920, 1080)
    shots = picture((first, RED), size=size), picture(size=size), picture((back, RED), size=size)
    last = follow([shot for shot in shots for _ in range(15)], first)[-1]
    assert last.state == "tracking"
    assert last.box.iou(back) > 0.5


def test_no_stranger_is_taken_up_in_a_long_absence():
    strangers = (
        picture((box_of(index), BLUE), (Box(200, 20, 40, 50), GREEN), (Box(0, 200, 300, 12), RED))
        for index in range(15, 300)
    )
    results = follow([*map(walk, range(15)), *strangers, *[walk(80)] * 15], box_of(0))
    assert {each.state for each in results[14:-15]} == {"lost"}
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(box_of(80)) > 0.6


def test_the_first_look_is_still_known_after_the_target_changed():
    def changed(share):
        return picture((box_of(0), tuple(np.add(RED, (0, round(170 * share), 0)))))

    red, yellow = changed(0), changed(1)
    slowly = [cv2.addWeighted(red, 1 - at, yellow, at, 0) for at in np.linspace(0, 1, 300)]
    back = picture((box_of(80), RED))
    results = follow([*slowly, *[picture()] * 5, *[back] * 15], box_of(0))
    assert results[298].state == results[-1].state == "tracking"
    assert results[-1].box.iou(box_of(80)) > 0.6


@pytest.mark.parametrize("gain", [0.7, 1.3])
def test_it_finds_a_target_that_went_into_sun_or_shade_while_hidden(gain):
    x, y, w, h = back = box_of(80)
    returned = walk(80)
    returned[y : y + h, x : x + w] = cv2.convertScaleAbs(returned[y : y + h, x : x + w], alpha=gain)
    last = follow([*map(walk, range(15)), *[picture()] * 10, *[returned] * 15], box_of(0))[-1]
    assert last.state == "tracking"
    assert last.box.iou(back) > 0.6


def test_a_correction_at_the_edge_does_not_make_a_sliver_of_the_target():
    boxes = [Box(x, 90, 40, 40) for x in (*range(240, 304, 2), *range(304, 140, -2))]
    tracker = Tracker()
    tracker.init(picture((boxes[0], RED)), boxes[0])
    for box in boxes:
        tracker.update(frame := picture((box, RED)))
        if box.x == 304:
            tracker.correct(frame, box)
    assert tracker.result.box.w / tracker.result.box.h > 0.75


def test_a_change_of_resolution_at_the_edge_keeps_the_shape():
    boxes = [Box(x, 90, 40, 40) for x in range(240, 300, 2)]
    frames = [picture((box, RED)) for box in boxes]
    back = [Box(x, 180, 80, 80) for x in range(596, 300, -4)]
    frames += [picture((box, RED), size=(640, 480)) for box in back]
    assert follow(frames, boxes[0])[-1].box.iou(back[-1]) > 0.7


@pytest.mark.parametrize("give_up", [False, True])
def test_a_photo_far_larger_than_the_frame_finds_its_target(give_up):
    tracker, frame = Tracker(), walk(40)
    tracker.init_from_picture(picture((Box(0, 0, 800, 1000), RED), size=(800, 1000)))
    first = tracker.update(picture())
    assert (first.state, first.box.intersection(Box(0, 0, 320, 240))) == ("lost", first.box)
    if give_up:
        tracker.give_up()
    for _ in range(30):
        result = tracker.update(frame)
    assert result.state == "tracking"
    assert result.box.iou(box_of(40)) > 0.6


def test_a_box_that_the_images_top_cuts_ends_where_its_target_does():
    sizes = np.minimum(np.linspace(1, 3.4, 200), 2.2).tolist()
    whole = [Box(160 - 20 * size, 130 - 100 * size, 40 * size, 120 * size - 20) for size in sizes]
    boxes = [each.intersection(Box(0, 0, 320, 240)) for each in whole]
    last = follow([picture((box, RED)) for box in boxes], boxes[0])[-1]
    assert last.state == "tracking"
    assert last.box.h == pytest.approx(boxes[-1].h, rel=0.12)
