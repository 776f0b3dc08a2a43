"""From pixels to directions in the optical frame: x right, y down, z ahead."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..imaging.box import Box, Point
from .distortion import Coefficients, fisheye_directions, pinhole_directions
from .settings import LocatorSettings

Vector = tuple[float, float, float]
Size = tuple[int, int]

# Drivers give OpenCV's longer models under either of the first two names.
_COEFFICIENTS = {"plumb_bob": 14, "rational_polynomial": 14, "equidistant": 4}
# How far real principal points lie from the middle, in shares of the width and the height.
_OFF_CENTRE = 0.15, 0.3


@dataclass(frozen=True)
class Lens:
    """The intrinsics of the image as published, in the pixel coordinates of `Box`."""

    size: Size
    focal: Point
    centre: Point
    distortion: Coefficients = ()
    fisheye: bool = False

    @classmethod
    def from_field_of_view(cls, size: Size, degrees: float) -> Lens:
        if min(size) <= 0:
            raise ValueError(
                "no camera_info with an image size has come: remap it, or set image_width, "
                "image_height and field_of_view_degrees"
            )
        if degrees <= 0:
            raise ValueError(
                "the camera is not calibrated: remap camera_info, or set field_of_view_degrees"
            )
        focal = size[0] / 2 / math.tan(math.radians(degrees) / 2)
        return cls(size, (focal, focal), (size[0] / 2, size[1] / 2))

    @classmethod
    def from_camera_info(
        cls, info: Any | None, settings: LocatorSettings, image_size: Size | None = None
    ) -> Lens:
        """The lens in a sensor_msgs/CameraInfo; the settings stand in for what is missing."""
        if info is None or not (info.width and info.height):
            size = image_size or (settings.image_width, settings.image_height)
            return cls.from_field_of_view(size, settings.field_of_view_degrees)
        roi, x_bin, y_bin = info.roi, info.binning_x or 1, info.binning_y or 1
        window = Box(roi.x_offset, roi.y_offset, roi.width or info.width, roi.height or info.height)
        size = int(window.w) // x_bin, int(window.h) // y_bin
        if info.k[0] == 0:
            return cls.from_field_of_view(image_size or size, settings.field_of_view_degrees)
        if min(size) <= 0:
            raise ValueError(f"camera_info is invalid: binning {x_bin}x{y_bin} leaves no pixel")
        sensor = _whole_sensor(info, info.k)
        _check_principal_point(sensor, image_size or size)
        if not settings.rectified:
            fisheye = info.distortion_model == "equidistant"
            sensor = replace(sensor, distortion=_distortion(info), fisheye=fisheye)
        else:
            sensor = _whole_sensor(info, info.p)
            # image_proc keeps the raw window whatever do_rectify says; the image's size tells.
            if roi.do_rectify and roi.width and image_size != size:
                window = _rectified_window(info, window, sensor)
        lens = sensor._cropped(window, x_bin, y_bin)
        return lens._scaled_to(image_size) if image_size else lens

    @property
    def bounds(self) -> Box:
        return Box(0, 0, *self.size)

    def directions(self, pixels: Sequence[Point] | np.ndarray) -> np.ndarray:
        """A unit vector for each pixel; NaN where the calibration gives it none."""
        undistort = fisheye_directions if self.fisheye else pinhole_directions
        return undistort((np.array(pixels, float) - self.centre) / self.focal, self.distortion)

    def rays(self, pixels: Sequence[Point]) -> list[Vector]:
        """As `directions`, but a `ValueError` refuses a pixel without one."""
        directions = self.directions(pixels)
        if not np.isfinite(directions).all():
            x, y = pixels[int(np.isfinite(directions[:, 0]).argmin())]
            raise ValueError(f"camera_info gives pixel ({x:.0f}, {y:.0f}) no direction")
        return [(x, y, z) for x, y, z in directions.tolist()]

    def _cropped(self, window: Box, x_bin: float, y_bin: float) -> Lens:
        (fx, fy), (cx, cy) = self.focal, self.centre
        return replace(
            self,
            size=(int(window.w / x_bin + 1e-6), int(window.h / y_bin + 1e-6)),
            focal=(fx / x_bin, fy / y_bin),
            centre=((cx - window.x) / x_bin, (cy - window.y) / y_bin),
        )

    def _scaled_to(self, size: Size) -> Lens:
        """Another shape means that the sensor was cropped, and nothing says by how much."""
        (width, height), (new_width, new_height) = self.size, size
        if abs(width * new_height - height * new_width) > 0.01 * width * new_height:
            raise ValueError(
                f"camera_info is for {width}x{height} but the image is {new_width}x{new_height}: "
                "calibrate at the image's size"
            )
        return self._cropped(self.bounds, width / new_width, height / new_height)


def _whole_sensor(info: Any, matrix: Sequence[float]) -> Lens:
    (fx, _, cx), (_, fy, cy) = np.reshape(matrix, (3, -1))[:2, :3].tolist()
    if not (math.isfinite(fx + fy + cx + cy) and min(fx, fy) > 0):
        raise ValueError(f"camera_info is invalid: focal lengths {fx}, {fy}, centre {cx}, {cy}")
    # Calibrations put pixel centres on integers.
    return Lens((info.width, info.height), (fx, fy), (cx + 0.5, cy + 0.5))


def _check_principal_point(sensor: Lens, image_size: Size) -> None:
    """Some drivers write the stream's size over a calibration that was made at another."""
    axes = zip(sensor.centre, sensor.size, _OFF_CENTRE, strict=True)
    if any(abs(centre / side - 0.5) > limit for centre, side, limit in axes):
        x, y = sensor.centre
        raise ValueError(
            f"camera_info's principal point ({x:.0f}, {y:.0f}) suits about {2 * x:.0f}x{2 * y:.0f}"
            f" but the image is {image_size[0]}x{image_size[1]}: calibrate at the image's size"
        )


def _rectified_window(info: Any, window: Box, rectified: Lens) -> Box:
    """The whole pixels within the raw window's rectified corners, as image_geometry takes them."""
    fisheye = info.distortion_model == "equidistant"
    raw = replace(_whole_sensor(info, info.k), distortion=_distortion(info), fisheye=fisheye)
    rays = np.array(raw.rays([(x + 0.5, y + 0.5) for x, y in window.corners]))
    if any(info.r):
        rays = rays @ np.reshape(info.r, (3, 3)).T
    corners = Box.bounding(rays[:, :2] / rays[:, 2:] * rectified.focal + rectified.centre - 0.5)
    (left, top), _, (right, bottom), _ = np.round(corners.corners, 3).tolist()
    left, top, right, bottom = math.ceil(left), math.ceil(top), int(right), int(bottom)
    return Box(left, top, right - left, bottom - top)


def _distortion(info: Any) -> Coefficients:
    given, count = tuple(info.d), _COEFFICIENTS.get(info.distortion_model, 0)
    if any(given[count:]):
        raise ValueError(
            f"distortion model {info.distortion_model!r} with {len(given)} coefficients is not "
            "supported: track a rectified image and set rectified"
        )
    return (given + (0.0,) * count)[:count]
