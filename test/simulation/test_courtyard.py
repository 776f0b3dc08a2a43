import numpy as np
import pytest

from benchmarks.support.clips import PILLAR_FRAME, clip
from meanshift_tracker_ros.simulation.camera import Camera, Pose
from meanshift_tracker_ros.simulation.people import HEIGHT, Person, Route
from meanshift_tracker_ros.simulation.scene import Scene

CAMERA = Camera((320, 240), field_of_view=70, height=1.0)
STANDING = Scene(0, Person(Route([(0, 10, 7), (1, 10, 7)])))


def test_a_seed_always_gives_the_same_frames_and_another_seed_others():
    first, again, other = ([v.bgr for v in clip(seed, (160, 120), 3)] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_true_box_and_depth_agree_with_a_pinhole():
    view, focal = STANDING.view(0, CAMERA, Pose(6, 6, 0)), CAMERA.focal_length
    x, y = view.box.centre
    assert x == pytest.approx(160 - focal / 4, abs=2)
    assert view.box.y + view.box.h == pytest.approx(120 + focal / 4, abs=2)
    assert view.box.h == pytest.approx(focal * HEIGHT / 4, abs=2)
    assert view.depth[int(y) - 15, int(x)] == pytest.approx(4)
    assert view.depth[239, 300] == pytest.approx(focal / 119.5)


def test_a_target_behind_the_camera_has_no_box():
    assert STANDING.view(0, CAMERA, Pose(12, 6, 0)).box is None


def test_the_light_changes():
    means = [STANDING.view(time, CAMERA, Pose(6, 6, 0)).bgr.mean() for time in range(0, 12, 3)]
    assert max(means) > 1.15 * min(means)


@pytest.mark.parametrize("occluder", [False, True])
def test_the_pillar_hides_the_target(occluder):
    views = list(clip(0, (160, 120), PILLAR_FRAME + 1, occluder=occluder))
    assert views[0].visible == 1
    assert (views[-1].box is None) == occluder
