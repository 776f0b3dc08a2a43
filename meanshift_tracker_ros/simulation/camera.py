"""A level pinhole camera that paints flat textures, far to near, into colour and depth.

The world is in metres: x and y on the ground, z up, headings anticlockwise from x.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Point

FRAME_RATE = 30
NEAREST = 0.05  # metres; the camera sees nothing closer
Window = tuple[slice, slice]


class Pose(NamedTuple):
    x: float
    y: float
    heading: float

    @property
    def position(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int] = (640, 480)
    field_of_view: float = 70.0  # degrees, from side to side
    height: float = 1.0

    @property
    def focal_length(self) -> float:
        return self.size[0] / 2 / math.tan(math.radians(self.field_of_view) / 2)


class Texture:
    """A BGRA picture of something `height` metres high, and smaller copies that do not alias."""

    def __init__(self, bgra: np.ndarray, height: float) -> None:
        self.width, self.height = height * bgra.shape[1] / bgra.shape[0], height
        self._levels = [bgra]

    def at(self, pixels_per_metre: float) -> np.ndarray:
        finest = len(self._levels[0]) / self.height
        level = min(max(round(math.log2(finest / pixels_per_metre) - 0.2), 0), 5)
        while len(self._levels) <= level:
            rows, columns = self._levels[-1].shape[:2]
            size = (columns + 1) // 2, (rows + 1) // 2
            self._levels.append(cv2.resize(self._levels[-1], size, interpolation=cv2.INTER_AREA))
        return self._levels[level]


class Panel(NamedTuple):
    """A texture that stands on the ground. With no heading it always faces the camera."""

    texture: Texture
    position: Point
    heading: float | None = None


class Canvas:
    """One picture in the making. `nod` moves the horizon by that share of the picture's height."""

    def __init__(self, camera: Camera, pose: Pose, nod: float = 0.0) -> None:
        width, height = camera.size
        self.camera, self.pose = camera, pose
        self.horizon = (height - 1) / 2 + nod * height
        self.bgra = np.empty((height, width, 4), np.uint8)
        self.depth = np.full((height, width), np.inf, np.float32)
        focal, cos, sin = camera.focal_length, math.cos(pose.heading), math.sin(pose.heading)
        lens = np.array([[focal, 0, (width - 1) / 2], [0, focal, self.horizon], [0, 0, 1]])
        self._projection = lens @ np.array([[sin, -cos, 0], [0, 0, -1], [cos, sin, 0]])
        self._half_width = width / 2 / focal
        self._eye = np.array([pose.x, pose.y, camera.height])

    def distance_to(self, position: Point) -> float:
        """How far ahead of the camera a point is, along its axis."""
        return self._seen(position).real

    def may_show(self, position: Point, reach: float) -> bool:
        """False if everything within `reach` metres of a point is out of view."""
        seen = self._seen(position)
        return abs(seen.imag) - reach <= (seen.real + reach) * self._half_width

    def paint_ground(self, ground: Texture) -> None:
        """The texture's bottom left corner is the world's origin."""
        width, height = self.camera.size
        focal, top = self.camera.focal_length, max(math.floor(self.horizon) + 1, 0)
        below = np.arange(top, height, dtype=np.float32) - self.horizon
        self.depth[top:] = (focal * self.camera.height / below)[:, None]
        while top < height:  # in bands, each twice as near as the last
            drop = top - self.horizon + 1
            window = slice(top, min(top + math.ceil(drop), height)), slice(0, width)
            picture = ground.at(1.5 * drop / self.camera.height * min((drop / focal) ** 0.5, 1))
            across, down = (ground.width, 0, 0), (0, -ground.height, 0)
            self.bgra[window] = self._warp(picture, (0, ground.height, 0), across, down, window)[0]
            top = window[0].stop

    def shade_ground(self, position: Point, radius: float) -> None:
        """A soft round shadow."""
        u, v, distance = self._projection @ ((*position, 0.0) - self._eye)
        if distance < 2 * radius:
            return
        wide = radius * self.camera.focal_length / distance
        high = wide * self.camera.height / distance
        u, v = u / distance, v / distance
        rows, columns = window = self._window(u - wide, u + wide, v - high, v + high)
        x = (np.arange(columns.start, columns.stop, dtype=np.float32) - u) / wide
        y = (np.arange(rows.start, rows.stop, dtype=np.float32) - v) / high
        light = np.minimum(0.5 + 0.5 * (x**2 + y[:, None] ** 2), 1)
        self.bgra[window] = self.bgra[window] * light[..., None]

    def paint(self, panel: Panel) -> tuple[Window, np.ndarray] | None:
        """Paint over what is there; returns where, as a window and a mask, if it is in view."""
        texture, (x, y), heading = panel
        heading = self.pose.heading + math.pi if heading is None else heading
        cos, sin = math.cos(heading), math.sin(heading)
        if (self.pose.x - x) * cos + (self.pose.y - y) * sin < NEAREST:
            return None  # seen from behind
        if not self.may_show((x, y), texture.width / 2):
            return None
        across = np.array([-sin, cos, 0.0]) * texture.width
        corner = (x, y, texture.height) - across / 2
        window = self._outline(corner, across, texture.height)
        if window is None:
            return None
        scale = self.camera.focal_length / max(self.distance_to((x, y)), 0.5)
        down = 0, 0, -texture.height
        patch, nearness = self._warp(texture.at(scale), corner, across, down, window)
        mask = cv2.threshold(cv2.extractChannel(patch, 3), 127, 255, cv2.THRESH_BINARY)[1]
        cv2.copyTo(patch, mask, self.bgra[window])
        columns = np.arange(patch.shape[1], dtype=np.float32)
        depth = 1 / np.maximum(float(nearness[0]) * columns + float(nearness[2]), 1e-3)
        cv2.copyTo(np.repeat(depth[None], len(patch), 0), mask, self.depth[window])
        return window, mask

    def _seen(self, position: Point) -> complex:
        """Metres ahead of the camera, and to its left."""
        x, y, heading = self.pose
        return complex(position[0] - x, position[1] - y) * cmath.rect(1, -heading)

    def _outline(self, corner: np.ndarray, across: np.ndarray, height: float) -> Window | None:
        ends = [
            (self._projection @ (end - self._eye)).tolist() for end in (corner, corner + across)
        ]
        near, far = sorted(ends, key=lambda end: end[2])
        if far[2] <= NEAREST:
            return None
        if near[2] < NEAREST:
            share = (NEAREST - near[2]) / (far[2] - near[2])
            near = [a + share * (b - a) for a, b in zip(near, far, strict=True)]
        us = [u / z for u, _, z in (near, far)]
        drop = self.camera.focal_length * height
        vs = [(v + down) / z for _, v, z in (near, far) for down in (0, drop)]
        window = self._window(min(us), max(us), min(vs), max(vs))
        return window if self.depth[window].size else None

    def _window(self, left: float, right: float, top: float, bottom: float) -> Window:
        width, height = self.camera.size
        left, right = (min(max(math.ceil(u), 0), width) for u in (left, right))
        top, bottom = (min(max(math.ceil(v), 0), height) for v in (top, bottom))
        return slice(top, bottom), slice(left, right)

    def _warp(
        self,
        picture: np.ndarray,
        corner: Sequence[float] | np.ndarray,
        across: Sequence[float] | np.ndarray,
        down: Sequence[float],
        window: Window,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The window's view of a picture in space, and 1 / depth as a plane over the window."""
        rows, columns = window
        axes = np.array([across, down, corner - self._eye])
        (height, width), left, top = picture.shape[:2], columns.start, rows.start
        from_pixels = np.array(
            [[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]]
        )
        shift = np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]])
        to_picture = cv2.invert(shift.dot(self._projection).dot(axes.T).dot(from_pixels))[1]
        size = columns.stop - columns.start, rows.stop - rows.start
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(picture, to_picture, size, flags=flags), to_picture[2]
