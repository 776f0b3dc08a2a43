"""People: where they walk, and what they look like from any side."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..imaging.box import Point
from ..imaging.drawing import Colour
from .camera import Pose, Texture
from .textures import lit, mottle

HEIGHT = 1.72  # metres, of everyone as drawn
WIDEST = 1.1
_SHEET = WIDEST, 1.75  # the metres that a drawing spans
_STRIDE = 1.2  # metres per two steps
_SKIN, _HAIR, _SHOES = (140, 170, 218), (34, 46, 66), (222, 226, 228)
_CREASES = mottle(np.random.default_rng(0), (175, 110), 4, 0.06)
# Ever smaller, brighter circles, each further left, shade a limb.
_CIRCLE = np.exp(1j * math.tau * np.arange(14) / 14)
_RINGS = np.array([[size * _CIRCLE + (size - 1) / 3] for size in (1, 0.82, 0.6, 0.32)])
_RING_LIGHTS = 0.68, 0.82, 0.94, 1.04
Joint = tuple[float, float, float]  # forward, left, up


class Route:
    """A walk through (time, x, y) waypoints with its corners rounded; it stands at either end."""

    def __init__(self, waypoints: Sequence[tuple[float, float, float]]) -> None:
        times, *axes = np.array(waypoints, float).T
        self._times = np.arange(times[0] - 1, times[-1] + 1, 0.02)
        ease = np.hanning(51) / np.hanning(51).sum()
        x, y = (np.pad(np.interp(self._times, times, axis), 25, "edge") for axis in axes)
        x, y = np.convolve(x, ease, "valid"), np.convolve(y, ease, "valid")
        dx, dy = np.gradient(x), np.gradient(y)
        steps = np.hypot(dx, dy)
        moving = steps > 1e-5
        heading = np.zeros_like(x)
        if moving.any():
            turns = np.unwrap(np.arctan2(dy, dx)[moving])
            heading = np.interp(self._times, self._times[moving], turns)
        self._tracks = x, y, heading, np.cumsum(steps), steps / 0.02

    def pose(self, time: float) -> Pose:
        return Pose(*(float(np.interp(time, self._times, track)) for track in self._tracks[:3]))

    def gait(self, time: float) -> tuple[float, float]:
        """The phase of the step, and how far the limbs swing, in radians."""
        walked, speed = (np.interp(time, self._times, track) for track in self._tracks[3:])
        return math.tau * walked / _STRIDE, 0.36 * min(speed / 0.6, 1.0)


class Outfit(NamedTuple):
    shirt: Colour = (44, 56, 206)
    checks: Colour = (40, 36, 84)
    trousers: Colour = (134, 84, 48)

    def look_alike(self) -> "Outfit":
        """The same kind of clothes in shades that are a little off."""
        return Outfit(*((min(b + 14, 255), min(g + 18, 255), max(r - 14, 0)) for b, g, r in self))


class Person(NamedTuple):
    route: Route
    outfit: Outfit = Outfit()

    def drawn(
        self, time: float, seen_from: Point, pixels_per_metre: float, light: float
    ) -> Texture:
        x, y, heading = self.route.pose(time)
        turn = heading - math.atan2(y - seen_from[1], x - seen_from[0])
        sheet = _Sheet(min(max(pixels_per_metre, 60), 400), turn)
        phase, swing = self.route.gait(time)
        far, near = (1, -1) if math.sin(turn) < 0 else (-1, 1)
        for side in (far, near):
            sheet.leg(side, phase + side * math.pi / 2, swing, self.outfit.trousers)
        sheet.arm(far, -far * swing * math.cos(phase), self.outfit)
        sheet.limb((0, 0, 1.42), (0.01, 0, 1.56), 0.05, 0.045, _SKIN)
        sheet.torso(self.outfit)
        sheet.head()
        sheet.arm(near, -near * swing * math.cos(phase), self.outfit)
        creases = cv2.resize(_CREASES, sheet.bgra.shape[1::-1])
        return Texture(lit(sheet.bgra, light * creases), _SHEET[1])


class _Sheet:
    """A drawing of a body that is turned by `turn` from facing away."""

    def __init__(self, pixels_per_metre: float, turn: float) -> None:
        width, height = (round(side * pixels_per_metre) for side in _SHEET)
        self.bgra = np.zeros((height, width, 4), np.uint8)
        self._scale, self._turn = height / _SHEET[1], turn

    def leg(self, side: int, phase: float, swing: float, trousers: Colour) -> None:
        thigh = swing * (math.sin(phase) + 0.25)
        shin = thigh - swing * (0.3 + 1.7 * max(math.cos(phase + 0.5), 0))
        hip = 0.0, 0.085 * side, 0.91
        knee = _hanging(hip, thigh, 0.43, 0.01 * side)
        ankle = _hanging(knee, shin, 0.40, 0.005 * side)
        heel = ankle[0] - 0.02, ankle[1], ankle[2] - 0.035
        self.limb(heel, _hanging(heel, shin + 1.5, 0.15, 0.02 * side), 0.048, 0.036, _SHOES)
        self.limb(knee, (*ankle[:2], ankle[2] + 0.05), 0.066, 0.05, trousers)
        self.limb(hip, knee, 0.092, 0.066, trousers)

    def arm(self, side: int, angle: float, outfit: Outfit) -> None:
        shoulder = 0.0, 0.19 * side, 1.39
        elbow = _hanging(shoulder, angle, 0.28, 0.04 * side)
        wrist = _hanging(elbow, 1.3 * angle + 0.25, 0.24, 0.005 * side)
        self.limb(wrist, _hanging(wrist, angle + 0.3, 0.08, 0), 0.032, 0.032, _SKIN)
        self.limb(elbow, wrist, 0.046, 0.036, outfit.shirt)
        self.limb(shoulder, elbow, 0.056, 0.046, outfit.shirt)

    def head(self) -> None:
        face = (0.025, 0, 1.62), (0.035, 0, 1.565), 0.078, 0.062, _SKIN
        hair = (0.0, 0, 1.635), (-0.02, 0, 1.61), 0.085, 0.082, _HAIR
        for part in (face, hair) if math.cos(self._turn) > 0.5 else (hair, face):
            self.limb(*part)

    def torso(self, outfit: Outfit) -> None:
        """A checked shirt wrapped around the body, so that its pattern turns with it."""
        top, bottom = (round((_SHEET[1] - z) * self._scale) for z in (1.48, 0.88))
        z = np.linspace(1.48, 0.88, bottom - top, dtype=np.float32)[:, None]
        x = np.linspace(-0.5, 0.5, self.bgra.shape[1], dtype=np.float32) * _SHEET[0]
        breadth = math.hypot(0.195 * math.cos(self._turn), 0.125 * math.sin(self._turn))
        profile = np.interp(z, (0.88, 1.08, 1.36, 1.43, 1.48), (0.96, 0.88, 1, 0.95, 0.3))
        across = x / (breadth * profile).astype(np.float32)
        inside = np.abs(across) < 1
        around = np.arcsin(across[inside])
        rows = np.broadcast_to(np.sin(z * 44) > 0.3, inside.shape)[inside]
        dark = 0.45 * rows + 0.45 * (np.sin(8 * (around - self._turn)) > 0.3)
        cloth = outfit.shirt + dark[:, None] * np.subtract(outfit.checks, outfit.shirt)
        cloth *= (0.62 + 0.38 * np.cos(around + 0.35))[:, None]
        self.bgra[top:bottom][inside] = np.column_stack([cloth, np.full(len(cloth), 255)])

    def limb(self, start: Joint, end: Joint, first: float, last: float, colour: Colour) -> None:
        """A rounded cone between two radii, lit from the left."""
        ends = np.array([self._place(start), self._place(end)])[:, None]
        rims = ends + self._scale * np.array([[first], [last]]) * _RINGS
        outlines = (16 * rims.view(float)).astype(np.int32).reshape(len(rims), -1, 2)
        for outline, light in zip(outlines, _RING_LIGHTS, strict=True):
            shade = light * colour[0], light * colour[1], light * colour[2], 255
            cv2.fillConvexPoly(self.bgra, cv2.convexHull(outline), shade, shift=4)

    def _place(self, joint: Joint) -> complex:
        forward, left, up = joint
        right = -forward * math.sin(self._turn) - left * math.cos(self._turn)
        return self._scale * complex(_SHEET[0] / 2 + right, _SHEET[1] - up) - (0.5 + 0.5j)


def _hanging(joint: Joint, angle: float, length: float, outward: float) -> Joint:
    """The far end of a bone that is swung forward by `angle` from hanging straight down."""
    forward, left, up = joint
    return forward + length * math.sin(angle), left + outward, up - length * math.cos(angle)
