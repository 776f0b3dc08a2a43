"""From boxes to a bearing and, where there is range, a position in the optical frame."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ..imaging.box import Box
from ..imaging.messages import NANOSECONDS
from .depth import DepthImage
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
    read: Callable[[], DepthImage]  # called only if a box needs it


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

    def see(self, stamp: int, frame_id: str, box: Box | None, lens: Lens) -> Vector:
        """Take the tracker's answer to a frame, and give the bearing: all zeros without a box."""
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
        x, y, z = ray = sighting.ray
        if self._box is not None and not self._box.grown(2).iou(sighting.box):
            self._waiting.clear()
            self._gate.allow_for_another_target()
        self._box = sighting.box
        self._waiting.append((sighting, ray))
        length = math.hypot(x, y, z)
        return x / length, y / length, z / length

    def add_depth(self, depth: DepthFrame) -> None:
        self._depths.append(depth)

    def fix(self) -> Fix | None:
        """The newest position not yet given, if any; a `ValueError` says why a box has none."""
        for newer, (sighting, (x, y, _)) in enumerate(reversed(self._waiting)):
            measure = self._way_to_measure(sighting)
            if measure is not None:
                while len(self._waiting) > newer:
                    self._waiting.popleft()
                self._drop_depths_before(sighting.stamp)
                reading = measure()
                self._gate.check(reading, sighting.stamp / NANOSECONDS)
                position = x * reading.depth, y * reading.depth, reading.depth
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
            return lambda: from_height(sighting.box, sighting.lens, self.settings.target_height)
        # Of equal stamps the newest wins, as after a bag has looped.
        near = [d for d in reversed(self._depths) if abs(d.stamp - sighting.stamp) <= self._slack]
        if not near:
            return None
        return lambda: _from_registered(
            sighting, min(near, key=lambda depth: abs(depth.stamp - sighting.stamp))
        )

    @property
    def _slack(self) -> float:
        return self.settings.depth_tolerance * NANOSECONDS

    def _drop_depths_before(self, stamp: int) -> None:
        if stamp == 0:  # the camera keeps no time, so only a new image says that depth is alive
            self._depths.clear()
        while self._depths and stamp - self._depths[0].stamp > self._slack:
            self._depths.popleft()


def _from_registered(sighting: SeenBox, depth: DepthFrame) -> Reading:
    if depth.frame_id.lstrip("/") != sighting.frame_id.lstrip("/"):
        raise ValueError(
            f"depth in frame {depth.frame_id!r} is not registered to the colour frame "
            f"{sighting.frame_id!r}: use the camera's aligned depth"
        )
    return from_depth(sighting.box, sighting.lens, depth.read())
