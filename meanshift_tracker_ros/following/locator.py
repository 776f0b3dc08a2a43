"""From boxes to a bearing and, where there is range, a position in the optical frame."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from ..imaging.box import Box
from ..imaging.messages import NANOSECONDS
from .cloud import sparse_cloud
from .depth import DepthImage
from .depth_track import DepthTrack
from .info import Info
from .jumps import JumpGate
from .lens import Lens, Vector
from .ranging import from_depth, from_height, in_depth_pixels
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


class WrongBox(ValueError):  # noqa: N818
    """Depth shows that a box is not on the target, which the tracker should be told."""

    def __init__(self, reason: object, sighting: SeenBox) -> None:
        super().__init__(reason)
        self.sighting = sighting


class Locator:
    """Give it boxes and depth images in any order, and ask for a `fix` after each."""

    def __init__(self, settings: LocatorSettings) -> None:
        self.settings = settings
        self._waiting: deque[tuple[SeenBox, Vector]] = deque(maxlen=QUEUE_LENGTH)
        self._depths: deque[DepthFrame] = deque(maxlen=QUEUE_LENGTH)
        self._gate, self._track = JumpGate(), DepthTrack()
        self._box: Box | None = None
        self._view: tuple[str, Lens] | None = None
        self._heard = Info()

    @property
    def info(self) -> Info:
        """The tracker's, and what depth adds to it."""
        return self._heard._replace(side=self._track.side)

    def hear(self, info: Info) -> None:
        if info.target != self.info.target:
            self._waiting.clear()
            self._gate, self._track = JumpGate(), DepthTrack()
        self._heard = info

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
        if self._view and self._depths:
            with suppress(ValueError):  # the next box will tell of a bad depth image
                read = partial(self._depths[-1].registered, *self._view)
                self._track.follow(read, stamp / NANOSECONDS)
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
                depth = measure()
                return Fix(sighting.stamp, sighting.frame_id, (x / z * depth, y / z * depth, depth))
        if len(self._waiting) < QUEUE_LENGTH:
            return None
        raise ValueError(
            f"no image on {self.settings.depth_topic} has a stamp within "
            f"{self.settings.depth_tolerance} s of a box's"
        )

    def _way_to_measure(self, sighting: SeenBox) -> Callable[[], float] | None:
        """None while the box waits for its depth image."""
        if not self.settings.depth_topic:
            return lambda: self._from_height(sighting)
        # Of equal stamps the newest wins, as after a bag has looped.
        near = [d for d in reversed(self._depths) if abs(d.stamp - sighting.stamp) <= self._slack]
        if not near:
            return None
        nearest = min(near, key=lambda depth: abs(depth.stamp - sighting.stamp))
        return lambda: self._from_depth(sighting, nearest)

    def _from_height(self, sighting: SeenBox) -> float:
        height, clicked = self.settings.target_height, self.info.clicked
        reading = from_height(sighting.box, sighting.lens, height, clicked)
        self._gate.check(reading, sighting.stamp / NANOSECONDS)
        return reading.depth

    def _from_depth(self, sighting: SeenBox, depth: DepthFrame) -> float:
        stamp, frame_id, box, lens = sighting
        image, time = depth.registered(frame_id, lens), stamp / NANOSECONDS
        scaled = in_depth_pixels(box, lens, image)
        try:
            followed = self._track.find(scaled, image, time)
        except ValueError as error:
            if self._track.refutes_the_box(time):
                raise WrongBox(error, sighting) from None
            raise
        if followed:
            self._gate.accept(followed, time)
            return followed
        reading = from_depth(box, lens, image)
        self._gate.check(reading, time)
        if stamp:  # a body cannot be followed without time
            self._track.take_up(reading.depth, scaled, image, time)
        return reading.depth

    @property
    def _slack(self) -> float:
        return self.settings.depth_tolerance * NANOSECONDS

    def _drop_depths_before(self, stamp: int) -> None:
        if stamp == 0:  # the camera keeps no time, so only a new image says that depth is alive
            self._depths.clear()
        while self._depths and stamp - self._depths[0].stamp > self._slack:
            self._depths.popleft()
