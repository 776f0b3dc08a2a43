"""How well a robot followed, judged against the simulation's truth."""

import math
from statistics import fmean
from typing import NamedTuple

from ..imaging.box import Box
from .camera import FRAME_RATE
from .robot import Robot
from .scenarios import ROBOT_RADIUS
from .scene import PILLAR_WIDTH

TOLERANCE = 0.25  # metres from the set distance
PERSON_RADIUS = 0.25


class Outcome(NamedTuple):
    mean_iou: float  # over the frames that show the target; 0 where it was not tracked
    wrong_boxes: float  # share of all frames with a box on something else
    hidden_seconds: float  # for how long the camera did not show the target
    ends_on_target: bool
    distance_error: float  # metres too far at the end
    target_clearance: float  # the least gap between robot and target
    obstacle_clearance: float  # and between robot and anyone or anything else

    @property
    def touched(self) -> bool:
        return min(self.target_clearance, self.obstacle_clearance) <= 0

    @property
    def succeeded(self) -> bool:
        return self.ends_on_target and abs(self.distance_error) <= TOLERANCE and not self.touched

    def __str__(self) -> str:
        ending = "on the target" if self.ends_on_target else "NOT on the target"
        return (
            f"Tracking:  mean overlap (IoU) with the true box {self.mean_iou:.2f}; "
            f"on something else in {self.wrong_boxes:.1%} of frames; "
            f"target hidden for {self.hidden_seconds:.1f} s\n"
            f"Following: ended {ending}, {abs(self.distance_error):.2f} m off the set distance; "
            f"least gap to the target {self.target_clearance:.2f} m, "
            f"and to anything else {self.obstacle_clearance:.2f} m"
        )


class Score:
    """Give it the tracker's answer to each frame that the robot's camera delivers."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._overlaps: list[float] = []
        self._wrong: list[bool] = []
        self._distances: list[float] = []  # to the target's centre
        self._gaps: list[float] = []  # from the robot's centre to each obstacle
        self._on_target = False

    def add(self, box: Box | None) -> None:
        robot, scene = self._robot, self._robot.scenario.scene
        truth, here = robot.shot.view.box, robot.pose.position
        seen = box.intersection(Box(0, 0, *robot.scenario.rig.camera.size)) if box else None
        if truth:
            self._overlaps.append(truth.iou(seen) if seen else 0.0)
        self._on_target = bool(truth and seen and truth.contains(seen.centre))
        self._wrong.append(seen is not None and not (truth and truth.iou(seen)))
        target, *others = (
            math.dist(here, person.route.pose(robot.time).position)
            for person in (scene.target, *scene.others)
        )
        self._distances.append(target)
        self._gaps += [distance - PERSON_RADIUS for distance in others]
        self._gaps += [math.dist(here, pillar) - PILLAR_WIDTH / 2 for pillar in scene.pillars]
        present = [crate for crate in scene.crates if robot.time < crate.until]
        self._gaps += [math.dist(here, each.position) - each.side / 2**0.5 for each in present]

    def outcome(self) -> Outcome:
        return Outcome(
            mean_iou=fmean(self._overlaps),
            wrong_boxes=fmean(self._wrong),
            hidden_seconds=(len(self._wrong) - len(self._overlaps)) / FRAME_RATE,
            ends_on_target=self._on_target,
            distance_error=self._distances[-1] - self._robot.scenario.rig.distance,
            target_clearance=min(self._distances) - PERSON_RADIUS - ROBOT_RADIUS,
            obstacle_clearance=min(self._gaps, default=math.inf) - ROBOT_RADIUS,
        )
