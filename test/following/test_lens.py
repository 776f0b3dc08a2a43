from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.settings import LocatorSettings

from support.ranging import K, camera_info

RATIONAL = "rational_polynomial"
WIDE = [0.5, -0.2, 0.001, 0.002, 0.05, 0.8, -0.1, 0.02]


def lens(info, image_size=None, **settings):
    return Lens.from_camera_info(info, LocatorSettings(**settings), image_size)


def assert_rays(found, expected):
    np.testing.assert_allclose(np.divide(found, np.array(found)[:, 2:]), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("model", "focal", "d"),
    [
        ("plumb_bob", 300, []),
        ("plumb_bob", 170, [-0.35, 0.12, 0.002, -0.001, 0.0]),
        ("plumb_bob", 150, [-0.32, 0.11, 0.0004, -0.0002, -0.012]),
        ("plumb_bob", 130, [0.4, 0.3, 0.001, 0.001, 0.1]),
        (RATIONAL, 130, WIDE),
        (RATIONAL, 216, [7.0, 21.6, -3e-4, 5e-4, 2.67, 7.44, 24.8, 11.5]),
        (RATIONAL, 250, [-4.861, 17.28, 2e-4, 1e-3, -25.17, -4.944, 17.51, -25.29]),  # has a pole
        (RATIONAL, 130, [*WIDE, 0.003, -0.001, 0.002, 0.0005]),
        (RATIONAL, 130, [*WIDE, 0.003, -0.001, 0.002, 0.0005, 0.01, -0.02]),
        ("plumb_bob", 130, [*WIDE, 0, 0, 0, 0, 0.01, -0.02]),
        ("equidistant", 135, [0.05, -0.02, 0.01, 0.0]),
        ("equidistant", 150, [-0.006, 0.04, -0.04, 0.007]),
    ],
)
def test_directions_undo_the_projection_out_to_the_corners(model, focal, d):
    k = [focal, 0, 159.5, 0, focal, 119.5, 0, 0, 1.0]
    pixels = np.stack(np.meshgrid(np.linspace(0, 320, 17), np.linspace(0, 240, 13)), -1)
    pixels = pixels.reshape(-1, 2)
    rays = lens(camera_info(distortion_model=model, d=d, k=k)).directions(pixels)
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    zero = np.zeros((3, 1))
    back = project(rays[None], zero, zero, np.reshape(k, (3, 3)), np.array(d or [0.0] * 5))[0]
    np.testing.assert_allclose(back.reshape(-1, 2) + 0.5, pixels, atol=0.05)


def test_a_fisheye_sees_behind_itself():
    k = [80, 0, 159.5, 0, 80, 119.5, 0, 0, 1.0]
    (ray,) = lens(camera_info(distortion_model="equidistant", k=k)).rays([(320, 120)])
    assert ray == pytest.approx((np.sin(2), 0, np.cos(2)))


def test_a_pixel_that_the_model_never_reaches_has_no_direction():
    with pytest.raises(ValueError, match=r"pixel \(0, 0\) no direction"):
        lens(camera_info(d=[-0.5, 0, 0, 0, 0])).rays([(100, 100), (0, 0)])


def test_a_calibration_is_scaled_to_an_image_of_its_shape():
    info = camera_info(d=[-0.3, 0.1, 0, 0, 0])
    np.testing.assert_allclose(lens(info, (960, 720)).rays([(90, 60)]), lens(info).rays([(30, 20)]))


@pytest.mark.parametrize("written", [{}, {"width": 640, "height": 360}])
def test_a_calibration_of_another_shape_is_refused_with_both_sizes(written):
    with pytest.raises(ValueError, match="320x240 but the image is 640x360"):
        lens(camera_info(**written), (640, 360))


def test_do_rectify_moves_the_window_as_image_geometry_does():
    roi = SimpleNamespace(x_offset=200, y_offset=20, width=100, height=80, do_rectify=True)
    p = [250.0, 0, 150, 0, 0, 250.0, 110, 0, 0, 0, 1, 0]
    info = camera_info(d=[-0.3, 0.1, 0, 0, 0], p=p, roi=roi, r=np.eye(3).ravel())
    corners = np.array([[(200.0, 20), (300, 20), (300, 100), (200, 100)]])
    matrices = {"R": np.eye(3), "P": np.reshape(p, (3, 4))}
    moved = cv2.undistortPoints(corners, np.reshape(K, (3, 3)), np.array(info.d), **matrices)
    first, last = np.ceil(moved.reshape(4, 2).min(0)), np.floor(moved.reshape(4, 2).max(0))
    part = lens(info, rectified=True)
    assert part.size == tuple(last - first)
    assert_rays(part.rays([(0.5, 0.5)]), [(*(first - (150, 110)) / 250, 1)])
    assert lens(info, (100, 80), rectified=True).centre == (150.5 - 200, 110.5 - 20)


def test_binning_and_roi_see_what_the_whole_sensor_sees():
    d, roi = [-0.3, 0.1, 0, 0, 0], SimpleNamespace(x_offset=40, y_offset=20, width=200, height=160)
    part = lens(camera_info(d=d, roi=roi, binning_x=2, binning_y=4))
    assert part.size == (100, 40)
    np.testing.assert_allclose(
        part.rays([(90, 5)]), lens(camera_info(d=d)).rays([(220, 40)]), atol=1e-4
    )


def test_a_rectified_image_takes_the_projection_matrix_and_no_distortion():
    p = [200.0, 0, 99.5, 0, 0, 200.0, 119.5, 0, 0, 0, 1, 0]
    info = camera_info(d=[-0.3, 0.1, 0, 0, 0], p=p)
    assert_rays(lens(info, rectified=True).rays([(300, 120)]), [(1, 0, 1)])


@pytest.mark.parametrize(
    ("info", "settings"),
    [(camera_info(k=[0.0] * 9), {}), (None, {"image_width": 320, "image_height": 240})],
)
def test_the_field_of_view_stands_in_for_a_calibration(info, settings):
    rays = lens(info, field_of_view_degrees=90.0, **settings).rays([(320, 120)])
    assert_rays(rays, [(1, 0, 1)])


@pytest.mark.parametrize(
    ("info", "reason"),
    [
        (None, "no camera_info"),
        (camera_info(k=[0.0] * 9), "set field_of_view_degrees"),
        (camera_info(k=[np.nan] * 9), "invalid"),
        (camera_info(binning_x=1000), "invalid"),
        (camera_info(distortion_model="omni", d=[0.9]), "'omni'"),
        (camera_info(d=[np.nan] * 5), "no direction"),
    ],
)
def test_an_unusable_calibration_is_refused_with_the_reason(info, reason):
    with pytest.raises(ValueError, match=reason):
        lens(info).rays([(10, 10)])
