"""From boxes to a bearing and, where there is range, a position in the optical frame."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..imaging.box import Box
from ..imaging.messages import NANOSECONDS
from .cloud import sparse_cloud
from .depth import DepthImage
from .info import Info
from .jumps import JumpGate
from .lens import Lens, Vector
from .ranging import Reading, from_depth, from_height
from .settings import LocatorSettings

# Boxes and depth images that wait for each other: half a second's worth at 30 Hz.
QUEUE_LENGTH = 16


class SeenBox(NamedTuple):
    stamp: int  # nanoseconds
    frame_id: str
    box: Box
    lens: Lens

    @property
    def ray(self) -> Vector:
        """Through the middle of the part of the box that the image shows."""
        shown = self.box.intersection(self.lens.bounds)
        if not shown.area:
            width, height = self.lens.size
            raise ValueError(f"box {self.box} is not in the camera's {width}x{height} image")
        return self.lens.rays([shown.centre])[0]


class DepthFrame(NamedTuple):
    stamp: int
    frame_id: str
    read: Callable[[], DepthImage]  # called only when needed

    def registered(self, frame_id: str, lens: Lens) -> DepthImage:
        """The image, unless it shows another view than the colour camera's."""
        if self.frame_id.lstrip("/") != frame_id.lstrip("/"):
            raise ValueError(
                f"depth in frame {self.frame_id!r} is not registered to the colour frame "
                f"{frame_id!r}: use the camera's aligned depth"
            )
        image = self.read()
        (height, width), (colour_width, colour_height) = image.values.shape, lens.size
        if abs(width * colour_height / (height * colour_width) - 1) > 0.02:
            raise ValueError(
                f"the {width}x{height} depth image is not registered to the "
                f"{colour_width}x{colour_height} colour image"
            )
        return image


class Fix(NamedTuple):
    stamp: int
    frame_id: str
    position: Vector

    @property
    def orientation(self) -> tuple[float, float, float, float]:
        """A quaternion x, y, z, w: x points away from the camera and z up, as for a robot."""
        half = math.atan2(self.position[0], self.position[2]) / 2
        plus, minus = (math.cos(half) + math.sin(half)) / 2, (math.cos(half) - math.sin(half)) / 2
        return plus, -minus, minus, plus


class Locator:
    """Give it boxes and depth images in any order, and ask for a `fix` after each."""

    def __init__(self, settings: LocatorSettings) -> None:
        self.settings = settings
        self._waiting: deque[tuple[SeenBox, Vector]] = deque(maxlen=QUEUE_LENGTH)
        self._depths: deque[DepthFrame] = deque(maxlen=QUEUE_LENGTH)
        self._gate = JumpGate()
        self._box: Box | None = None
        self._view: tuple[str, Lens] | None = None
        self.info = Info()

    def hear(self, info: Info) -> None:
        if info.target != self.info.target:
            self._waiting.clear()
            self._gate = JumpGate()
        self.info = info

    def see(self, stamp: int, frame_id: str, box: Box | None, lens: Lens) -> Vector:
        """Take the tracker's answer to a frame, and give the bearing: all zeros without a box."""
        self._view = frame_id, lens
        if box is None:
            self.lose(stamp)
            return 0.0, 0.0, 0.0
        return self.add_box(SeenBox(stamp, frame_id, box, lens))

    def lose(self, stamp: int) -> None:
        """The tracker has no target in the frame with this stamp."""
        self._waiting.clear()
        self._gate.allow_for_absence(stamp / NANOSECONDS)
        self._drop_depths_before(stamp)

    def add_box(self, sighting: SeenBox) -> Vector:
        """The unit vector toward the target."""
        ray = sighting.ray
        if self._box is not None and not self._box.grown(2).iou(sighting.box):
            self._waiting.clear()
            self._gate.allow_for_another_target()
        self._box = sighting.box
        self._waiting.append((sighting, ray))
        return ray

    def add_depth(self, depth: DepthFrame) -> None:
        self._depths.append(depth)

    def points(self, depth: DepthFrame) -> np.ndarray | None:
        """A sparse cloud of the image; None before the first box, which names the camera."""
        if self._view is None:
            return None
        return sparse_cloud(depth.registered(*self._view), self._view[1])

    def fix(self) -> Fix | None:
        """The newest position not yet given, if any; a `ValueError` says why a box has none."""
        for newer, (sighting, (x, y, z)) in enumerate(reversed(self._waiting)):
            measure = self._way_to_measure(sighting)
            if measure is not None:
                while len(self._waiting) > newer:
                    self._waiting.popleft()
                self._drop_depths_before(sighting.stamp)
                if z <= 0:
                    raise ValueError("the target is not in front of the camera")
                reading = measure()
                self._gate.check(reading, sighting.stamp / NANOSECONDS)
                position = x / z * reading.depth, y / z * reading.depth, reading.depth
                return Fix(sighting.stamp, sighting.frame_id, position)
        if len(self._waiting) < QUEUE_LENGTH:
            return None
        raise ValueError(
            f"no image on {self.settings.depth_topic} has a stamp within "
            f"{self.settings.depth_tolerance} s of a box's"
        )

    def _way_to_measure(self, sighting: SeenBox) -> Callable[[], Reading] | None:
        """None while the box waits for its depth image."""
        if not self.settings.depth_topic:
            height, clicked = self.settings.target_height, self.info.clicked
            return lambda: from_height(sighting.box, sighting.lens, height, clicked)
        # Of equal stamps the newest wins, as after a bag has looped.
        near = [d for d in reversed(self._depths) if abs(d.stamp - sighting.stamp) <= self._slack]
        if not near:
            return None
        stamp, frame_id, box, lens = sighting
        nearest = min(near, key=lambda depth: abs(depth.stamp - stamp))
        return lambda: from_depth(box, lens, nearest.registered(frame_id, lens))

    @property
    def _slack(self) -> float:
        return self.settings.depth_tolerance * NANOSECONDS

    def _drop_depths_before(self, stamp: int) -> None:
        if stamp == 0:  # the camera keeps no time, so only a new image says that depth is alive
            self._depths.clear()
        while self._depths and stamp - self._depths[0].stamp > self._slack:
            self._depths.popleft()
