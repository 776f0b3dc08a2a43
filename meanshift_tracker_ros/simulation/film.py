"""The demo's animation: the camera's view, the back-projection and the paths from above."""

import math
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..imaging.box import Box, Point
from ..imaging.drawing import STATE_COLOURS, TRUTH_COLOUR, Colour, annotate, draw_caption
from .camera import FRAME_RATE
from .robot import Robot
from .scenarios import ROBOT_RADIUS
from .scene import PILLAR_WIDTH
from .scoring import PERSON_RADIUS

STRIDE = 3  # camera frames per picture
_OCTREE = 2  # quick, and keeps rare colours; Pillow names it only since 9.1
_TILE = 360, 270
_MAP_CENTRE, _MAP_SCALE = (8.6, 6.0), 26  # metres, and pixels per metre
_SMOOTH = {"lineType": cv2.LINE_AA, "shift": 4}  # takes sixteenths of a pixel
_GROUND, _GRID, _SIGHT, _STONE = (40, 36, 34), (54, 50, 48), (66, 72, 72), (150, 150, 150)
_COLOURS: dict[str, Colour] = {
    "robot": STATE_COLOURS["tracking"],
    "target": TRUTH_COLOUR,
    "look-alike": (167, 121, 204),
}


class Film:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._paths: dict[str, list[Point]] = {name: [] for name in _COLOURS}
        self._pictures: list[Image.Image] = []

    def add(
        self, box: Box | None, confidence: float, back_projection: np.ndarray, status: str
    ) -> None:
        """The answers to the frame that the robot's camera delivers now."""
        bgr = self._robot.shot.view.bgr
        scale = _TILE[0] / bgr.shape[1]
        box, state = (box.rescaled(scale, scale), "tracking") if box else (None, "lost")
        view = annotate(_tile(bgr), box, state, confidence)
        weights = cv2.cvtColor(_tile(back_projection), cv2.COLOR_GRAY2BGR)
        draw_caption(weights, "back-projection")
        above = self._from_above()
        draw_caption(above, status)
        rgb = cv2.cvtColor(np.hstack([view, weights, above]), cv2.COLOR_BGR2RGB)
        self._pictures.append(Image.fromarray(rgb).quantize(method=_OCTREE))

    def save(self, path: Path) -> None:
        first, *rest = self._pictures
        milliseconds = round(1000 * STRIDE / FRAME_RATE)
        first.save(
            path, save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=False
        )

    def _from_above(self) -> np.ndarray:
        canvas = np.full((_TILE[1], _TILE[0], 3), _GROUND, np.uint8)
        canvas[::_MAP_SCALE] = canvas[:, ::_MAP_SCALE] = _GRID
        shot, scene = self._robot.shot, self._robot.scenario.scene
        x, y, heading = shot.pose
        half = math.radians(self._robot.scenario.rig.camera.field_of_view) / 2
        edge = np.linspace(heading - half, heading + half, 12)
        sight = [(x, y), *zip(x + 3 * np.cos(edge), y + 3 * np.sin(edge), strict=True)]
        cv2.fillPoly(canvas, [_on_map(sight)], _SIGHT, **_SMOOTH)
        for pillar in scene.pillars:
            _draw_disc(canvas, pillar, PILLAR_WIDTH / 2, _STONE)
        poses = shot.pose, *(each.route.pose(shot.time) for each in (scene.target, *scene.others))
        for column, ((name, colour), pose) in enumerate(zip(_COLOURS.items(), poses, strict=True)):
            self._paths[name].append(pose.position)
            cv2.polylines(canvas, [_on_map(self._paths[name])], False, colour, 1, **_SMOOTH)
            _draw_disc(
                canvas, pose.position, ROBOT_RADIUS if name == "robot" else PERSON_RADIUS, colour
            )
            corner = 8 + 56 * column, _TILE[1] - 8
            cv2.putText(canvas, name, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.4, colour, 1, cv2.LINE_AA)
        return canvas


def _tile(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, _TILE, interpolation=cv2.INTER_AREA)


def _on_map(points: list[Point]) -> np.ndarray:
    """In sixteenths of a pixel."""
    pixels = np.subtract(points, _MAP_CENTRE) * (_MAP_SCALE, -_MAP_SCALE) + np.divide(_TILE, 2)
    return np.rint(16 * pixels).astype(np.int32)


def _draw_disc(canvas: np.ndarray, centre: Point, radius: float, colour: Colour) -> None:
    size = round(16 * radius * _MAP_SCALE)
    cv2.circle(canvas, _on_map([centre])[0].tolist(), size, colour, -1, **_SMOOTH)
