"""The target's body from frame to frame, which tells when the box has passed to something else.

Two people in the same clothes look alike to the tracker, but they are never in the same place.
Boxes are in the depth image's pixels, and times are seconds.
"""

import math
from collections.abc import Callable

import numpy as np

from ..imaging.box import Box
from .body import Body, DepthPatch
from .depth import DepthImage
from .jumps import FASTEST_RETREAT, LONGEST_PASSING, NEAR
from .ranging import SUBSTANTIAL, nearest_cluster, thickness

PATIENCE = 0.09  # colour and depth may disagree for a frame or two
PROBATION = 1.0  # a body that is taken up after a loss may be that of someone passing
_LONGEST_GAP = 1.0  # in boxes or in depth, through which a body is followed
_SMOOTHING = 0.2  # seconds, of the speed
_SWERVE = 1.0  # m/s by which the speed may be off after a gap
_APART = 1.5  # thicknesses between two things
_ASIDE = 0.25  # of the image's width, from its middle


class DepthTrack:
    def __init__(self) -> None:
        self.side = 0  # of the image, where the target was last seen: -1 is left and 1 right
        self._target: Body | None = None
        self._other: Body | None = None  # that last came before the target, or took its place
        self._box: Box | None = None  # the last frame's
        self._speed = 0.0  # m/s away from the camera
        self._seen_at = self._other_at = self._trusted_at = self._followed_until = -math.inf
        self._clear_at = -math.inf  # when the target was last uncovered, in the box's middle
        self._missed_at: float | None = None

    def refutes_the_box(self, time: float) -> bool:
        """Whether boxes have lacked the target for so long that the tracker should hear of it."""
        return self._missed_at is not None and abs(time - self._missed_at) > PATIENCE

    def follow(self, read: Callable[[], DepthImage], time: float) -> None:
        """Through a frame without a box. Reading it may mean decoding a PNG."""
        self._box = None
        if self._other is None and time > self._followed_until:
            return
        image = read()
        self._follow_other(image, time)
        if not self._follow_target(image, time) and not image.is_blank:
            self._followed_until = -math.inf

    def find(self, box: Box, image: DepthImage, time: float) -> float | None:
        """The target's depth, or None if that is unknown. A `ValueError` if the box lacks it."""
        self._follow_other(image, time)
        before, self._box = self._box or box, box
        if self._target is None:
            return None
        last = self._target = self._target.carried(before, box)
        patch = DepthPatch.of(box, image)
        body, nearest = self._follow_target(image, time, patch), nearest_cluster(patch.depths)
        if not body and not self._lacks(patch, nearest, last.depth, time):
            self.side, self._missed_at = 0, None
            return None
        is_alone = body and not (nearest and nearest < body.depth - _APART * thickness(body.depth))
        if body and is_alone and box.grown(0.5).contains(body.box.centre):
            self._clear_at = time
        elif time < self._trusted_at or abs(time - self._clear_at) > LONGEST_PASSING:
            # The tracker has kept to something else for too long to be the one that is wrong.
            self.side, self._target, self._other, self._missed_at = 0, None, None, None
            return None
        if nearest and not is_alone:
            self._note_other(patch, nearest, time)
        if not body:
            self._missed_at = time if self._missed_at is None else self._missed_at
            raise ValueError("the box has passed to something before or behind the target")
        self._followed_until, self._missed_at = time + _LONGEST_GAP, None
        if nearest and not is_alone and patch.near(body.depth).sum() < patch.near(nearest).sum():
            raise ValueError("something covers the target")
        return body.depth

    def take_up(self, depth: float, box: Box, image: DepthImage, time: float) -> None:
        """The thing at `depth` is the target, unless it may only cover a part of it."""
        patch = DepthPatch.of(box, image).without(self._other)
        start = patch.body_at(depth) if patch.has_in_the_middle(depth) else None
        if body := start and start.followed(image):
            self._trusted_at = time + PROBATION * (self._seen_at > -math.inf)
            self._speed, self._followed_until, self._missed_at = 0.0, time + _LONGEST_GAP, None
            self._clear_at = time
            self._see(body, image, time)

    def _follow_target(
        self, image: DepthImage, time: float, patch: DepthPatch | None = None
    ) -> Body | None:
        """From where it is expected or else, with a patch, from elsewhere in that."""
        last, elapsed = self._target, abs(time - self._seen_at)
        if last is None or time > self._followed_until or elapsed > _LONGEST_GAP:
            return None
        expected = last.at(max(last.depth + self._speed * elapsed, last.depth / 2))
        starts, step = [expected], thickness(expected.depth)
        if patch and _SWERVE * elapsed > step:
            # The furthest first: a robot brakes when it cannot measure, and others pass in front.
            depths = (expected.depth + np.arange(0, _SWERVE * elapsed, step)[::-1]).tolist()
            elsewhere = patch.without(self._other).bodies_like(expected, depths)
            starts = [*map(expected.at, depths), *elsewhere]
        for start in starts:
            body = start.followed(image)
            if body and not (self._other and body.is_at(self._other)):
                self._speed += (body.depth - expected.depth) / max(elapsed, _SMOOTHING)
                self._see(body, image, time)
                return body
        return None

    def _see(self, body: Body, image: DepthImage, time: float) -> None:
        aside = body.box.centre[0] / image.values.shape[1] - 0.5
        self._target, self._seen_at = body, time
        self.side = int(aside > _ASIDE) - int(aside < -_ASIDE)

    def _lacks(self, patch: DepthPatch, nearest: float | None, depth: float, time: float) -> bool:
        """Whether the patch would show the target that was last at `depth`, if it were there."""
        if nearest and self._is_the_other(patch, nearest) and patch.has_in_the_middle(nearest):
            return True
        way = FASTEST_RETREAT * abs(time - self._seen_at)
        reach, free = way + thickness(depth), patch.without(self._other).depths
        if nearest_cluster(np.where(np.abs(free - depth) <= reach, free, np.nan)):
            return False
        if np.isnan(patch.depths).mean() <= SUBSTANTIAL or (nearest and nearest < depth):
            return True
        # The holes may be the target, unless it can be neither too near nor too far to measure.
        is_far_enough = depth > NEAR and depth - way > NEAR / 2
        return is_far_enough and bool((patch.depths > depth + reach).any())

    def _is_the_other(self, patch: DepthPatch, depth: float) -> bool:
        other = self._other
        return bool(other and patch.shows(other) and abs(other.depth - depth) <= thickness(depth))

    def _note_other(self, patch: DepthPatch, depth: float, time: float) -> None:
        if not self._is_the_other(patch, depth):
            self._other, self._other_at = patch.body_at(depth), time

    def _follow_other(self, image: DepthImage, time: float) -> None:
        if abs(time - self._other_at) > LONGEST_PASSING:
            self._other = None
        if self._other and not image.is_blank:
            self._other = self._other.followed(image)
