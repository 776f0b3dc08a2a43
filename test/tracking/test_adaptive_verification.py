"""The adaptive method does not call scenery, a twin or another distractor its target."""

from itertools import islice

import numpy as np
import pytest

from meanshift_tracker_ros import Box, Tracker
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scenarios import RIGS, scenario

from support.scenes import BLUE, RED, box_of, follow, picture, walk

TWIN = Box(250, 170, 40, 50)


@pytest.mark.parametrize("pace", [0, 1], ids=["standing", "walking"])
def test_a_twin_that_was_in_view_all_along_is_not_taken_up(pace):
    def twin(index):
        return TWIN._replace(x=TWIN.x - pace * index), RED

    frames = [walk(index, twin(index)) for index in range(15)]
    frames += [picture(twin(index)) for index in range(15, 200)]
    back = Box(200, 30, 40, 50)
    frames += [picture(twin(200), (back, RED))] * 15
    results = follow(frames, box_of(0))
    assert {each.state for each in results[14:-15]} == {"lost"}
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(back) > 0.6


def test_the_box_does_not_leap_to_a_twin_when_the_target_vanishes_beside_it():
    target, twin = Box(140, 90, 40, 50), (Box(190, 90, 40, 50), RED)
    results = follow([picture(twin, (target, RED))] * 20 + [picture(twin)] * 20, target)
    assert {each.state for each in results[19:]} == {"lost"}


@pytest.mark.parametrize("twin_at", [(100, 160), (100, 20), (30, 90), (140, 170), (40, 150)])
@pytest.mark.parametrize("step", [12, 20])
def test_a_target_that_darts_off_is_not_mistaken_for_its_twin(twin_at, step):
    boxes = [Box(100 + step * np.clip(index - 19, 0, 8), 90, 40, 50) for index in range(35)]
    results = follow((picture((Box(*twin_at, 40, 50), RED), (box, RED)) for box in boxes), boxes[0])
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(boxes[-1]) > 0.5


def test_frames_of_another_camera_in_between_never_count_as_tracking():
    view, noise = next(views_from_the_start(0)), np.random.default_rng(0)
    others = [noise.integers(60, 70, view.bgr.shape, np.uint8) for _ in range(8)]
    results = follow([frame for each in others for frame in (view.bgr, each)], view.box)
    assert [each.state for each in results] == ["lost", "tracking"] * 7 + ["lost"]


def test_a_rejected_twin_is_left_for_the_target_beside_it():
    target = Box(100, 90, 40, 50)
    frame, tracker = picture((TWIN, RED), (target, RED)), Tracker()
    tracker.init(frame, TWIN)
    tracker.update(frame)
    assert tracker.reject(frame).state == "lost"
    results = [tracker.update(frame) for _ in range(15)]
    assert all(each.box.iou(target) > 0.5 for each in results if each.state == "tracking")
    assert results[-1].state == "tracking"


def views_from_the_start(seed):
    robot = Robot(scenario(seed, RIGS["low"]))
    while True:
        yield robot.shot.view
        robot.step()


def test_the_box_does_not_stay_on_the_scenery_beside_a_pillar():
    wrong = []
    for seed in 100, 105, 108, 120, 126, 147:
        views = list(islice(views_from_the_start(seed), 100))
        results = follow([each.bgr for each in views], views[0].box)
        wrong += [
            result.state == "tracking" and not (view.box and view.box.iou(result.box))
            for view, result in zip(views[1:], results, strict=True)
        ]
    # A box that stays adds about 0.11. One does under OpenCV 4.5, whose rounding differs.
    assert np.mean(wrong) < 0.19


@pytest.mark.parametrize("seed", [43, 967])
def test_a_look_alike_beside_the_pillar_is_told_from_the_target_that_comes_out(seed):
    views = list(islice(views_from_the_start(seed), 116))
    results = follow([each.bgr for each in views], views[0].box)
    hidden = [result for view, result in zip(views[1:], results, strict=True) if not view.box]
    assert {each.state for each in hidden[len(hidden) // 2 :]} == {"lost"}
    assert results[-1].state == "tracking"
    assert results[-1].box.iou(views[-1].box) > 0.2


def test_a_target_that_stands_half_past_the_edge_is_not_lost():
    def figure(top):
        return picture((Box(140, top, 40, 50), RED), (Box(140, top + 50, 40, 50), BLUE))

    tops = [*range(60, -42, -2), *[-42] * 40]
    results = follow(map(figure, tops), Box(140, 60, 40, 100))
    assert {each.state for each in results} == {"tracking"}


def test_a_grey_copy_in_a_grey_scene_is_no_change_of_camera():
    def scene(box, colour):
        image = picture((box, RED))
        grey = np.repeat(image.mean(axis=2, keepdims=True).astype(np.uint8), 3, axis=2)
        x, y, w, h = box
        if colour:
            grey[y : y + h, x : x + w] = image[y : y + h, x : x + w]
        return grey

    frames = [scene(box_of(index), colour=True) for index in range(15)]
    results = follow([*frames, *[scene(TWIN, colour=False)] * 20], box_of(0))
    assert {each.state for each in results[14:]} == {"lost"}
