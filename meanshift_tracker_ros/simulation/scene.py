"""A courtyard with people in it, as a colour and depth camera sees it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Box, Point
from . import textures
from .camera import NEAREST, Camera, Canvas, Panel, Pose, Texture, Window
from .people import WIDEST, Person

LENGTH, WIDTH = 20, 12  # metres along x and y; clutter stands within 2 m of the walls
PILLAR_WIDTH = 0.8
HIDDEN_BELOW = 0.2  # share of the target in plain sight
_HOUSE_WIDTH = 4
_CROSSTALK = 0.02 - 0.06 * np.eye(3)  # a sensor's colour channels leak into each other
_SKY = np.array([[(226, 170, 116, 255)], [(240, 226, 208, 255)]], np.uint8)


class View(NamedTuple):
    bgr: np.ndarray
    depth: np.ndarray  # float32 metres along the camera's axis, exact; the sky is infinite
    box: Box | None  # around the target's part of the image, covered or not; None if hidden
    visible: float  # how much of that part is not covered


class Crate(NamedTuple):
    position: Point
    side: float  # metres
    until: float = math.inf  # when it is taken away


class Scene:
    """The same seed, time and camera always give the same view."""

    def __init__(
        self,
        seed: int,
        target: Person,
        others: Sequence[Person] = (),
        pillars: Sequence[Point] = (),
        crates: Sequence[Crate] = (),
    ) -> None:
        self.seed, self.target, self.others, self.pillars = seed, target, others, pillars
        self._ground, self._walls, clutter = _courtyard(seed)
        column = textures.pillar(np.random.default_rng(seed), PILLAR_WIDTH)
        self._things = [*clutter, *(Panel(column, position) for position in pillars)]
        self.crates = crates
        self._sides = [_crate(np.random.default_rng(seed), c.position, c.side) for c in crates]

    def view(self, time: float, camera: Camera, pose: Pose, nod: float = 0.0) -> View:
        canvas = Canvas(camera, pose, nod)
        cv2.resize(_SKY, camera.size, canvas.bgra)
        canvas.paint_ground(self._ground)
        places = [(each, each.route.pose(time).position) for each in (self.target, *self.others)]
        for _, position in places:
            canvas.shade_ground(position, 0.4)
        for position in self.pillars:
            canvas.shade_ground(position, PILLAR_WIDTH)
        for wall in self._walls:
            canvas.paint(wall)
        target = self._panel_of(self.target, time, canvas)
        silhouette, things = None, [*self._things, target]
        things += [
            self._panel_of(person, time, canvas)
            for person, position in places[1:]
            if canvas.may_show(position, WIDEST / 2)
        ]
        for crate, sides in zip(self.crates, self._sides, strict=True):
            things += sides if time < crate.until else []
        for panel in sorted(things, key=lambda p: -canvas.distance_to(p.position)):
            painted = canvas.paint(panel)
            if panel is target:
                silhouette = painted
        truth = _truth(silhouette, canvas.depth, canvas.distance_to(target.position))
        return View(self._exposed(canvas.bgra, time), canvas.depth, *truth)

    def _panel_of(self, person: Person, time: float, canvas: Canvas) -> Panel:
        x, y, _ = person.route.pose(time)
        scale = canvas.camera.focal_length / max(abs(canvas.distance_to((x, y))), NEAREST)
        light = float(_sunlight(self.seed, x, y))
        return Panel(person.drawn(time, canvas.pose.position, scale, light), (x, y))

    def _exposed(self, bgra: np.ndarray, time: float) -> np.ndarray:
        """What the sensor makes of it: passing clouds, a soft lens and noise."""
        sun = math.sin(0.55 * time + self.seed)
        gains = (0.96 + 0.12 * sun) * np.array([1 - 0.04 * sun, 1, 1 + 0.04 * sun])
        bgr = cv2.transform(cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR), np.diag(gains) + _CROSSTALK)
        soft = np.array([0.15, 0.7, 0.15])
        bgr = cv2.sepFilter2D(bgr, -1, soft, soft)
        start = np.random.default_rng([self.seed, abs(round(time * 1e3))]).integers(bgr.size)
        noise = _noise(bgr.size)[start : start + bgr.size].reshape(bgr.shape)
        return cv2.add(bgr, noise, dtype=cv2.CV_8U)


def _truth(
    silhouette: tuple[Window, np.ndarray] | None, depth: np.ndarray, distance: float
) -> tuple[Box | None, float]:
    if silhouette is None or not silhouette[1].any():
        return None, 0.0
    window, mask = silhouette
    visible = float(np.mean(depth[window][mask > 0] > distance - 1e-3))
    x, y, w, h = map(float, cv2.boundingRect(mask))
    box = Box(window[1].start + x, window[0].start + y, w, h)
    return box if visible >= HIDDEN_BELOW else None, visible


@lru_cache(maxsize=2)
def _noise(size: int) -> np.ndarray:
    """Twice a frame's worth, so that each frame can take a different stretch."""
    normal = np.random.default_rng(0).standard_normal(2 * size, np.float32)
    return np.rint(2.5 * normal).astype(np.int8)


def _sunlight(seed: int, x: float | np.ndarray, y: float | np.ndarray) -> np.ndarray:
    """Broad patches of sun and shade, which fall on the ground and on people alike."""
    return np.asarray(0.97 + 0.13 * np.tanh(3 * np.sin(0.7 * x + 0.4 * y + seed)))


@lru_cache(maxsize=4)
def _courtyard(seed: int) -> tuple[Texture, list[Panel], list[Panel]]:
    """The ground, the houses around it and the clutter in front of them."""
    rng = np.random.default_rng(seed)
    walls, clutter = [], []
    corners = [(0, 0), (LENGTH, 0), (LENGTH, WIDTH), (0, WIDTH)]
    for side, (corner, light) in enumerate(zip(corners, (0.82, 1.0, 1.05, 0.88), strict=True)):
        along = 1j**side
        for start in range(0, WIDTH if side % 2 else LENGTH, _HOUSE_WIDTH):
            centre = complex(*corner) + along * (start + _HOUSE_WIDTH / 2)
            house = textures.facade(rng, _HOUSE_WIDTH + 0.05, light)
            walls.append(Panel(house, (centre.real, centre.imag), (side + 1) * math.pi / 2))
            for offset in (-1, 1):
                spot = centre + along * complex(
                    offset + rng.uniform(-0.5, 0.5), rng.uniform(0.7, 1.5)
                )
                clutter += _clutter(rng, (spot.real, spot.imag))
    ground = textures.paving(rng, LENGTH, WIDTH)
    x, y = np.meshgrid(np.linspace(0, LENGTH, 10 * LENGTH), np.linspace(WIDTH, 0, 10 * WIDTH))
    daylight = _sunlight(seed, x, y)
    for thing in clutter:
        reach = np.hypot(x - thing.position[0], y - thing.position[1]) / thing.texture.width
        daylight *= np.minimum(0.7 + 0.4 * reach**2, 1)
    ground = textures.lit(ground, cv2.resize(daylight, ground.shape[1::-1]))
    return Texture(ground, WIDTH), walls, clutter


def _clutter(rng: np.random.Generator, position: Point) -> list[Panel]:
    kind = rng.choice(["shrub", "tree", "barrel", "crate"], p=[0.35, 0.25, 0.2, 0.2])
    if kind == "barrel":
        return [Panel(textures.barrel(rng), position)]
    if kind != "crate":
        height = rng.uniform(2.6, 4.0) if kind == "tree" else rng.uniform(0.9, 1.5)
        return [Panel(textures.plant(rng, height), position)]
    return _crate(rng, position, rng.uniform(1.0, 1.25))


def _crate(rng: np.random.Generator, position: Point, side: float) -> list[Panel]:
    x, y = position
    return [
        Panel(
            textures.crate_side(rng, side, 0.85 + 0.15 * math.sin(facing - 2)),
            (x + side / 2 * math.cos(facing), y + side / 2 * math.sin(facing)),
            facing,
        )
        for facing in rng.uniform(0, math.pi) + np.arange(4) * math.pi / 2
    ]
