"""The demo's robot: it shows the chain a walk, obeys its cmd_vel, and reports how that went.

Simulated time moves on only when the chain has answered, so a slow machine just takes longer.
"""

import math
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from geometry_msgs.msg import PolygonStamped, TwistStamped, Vector3Stamped
from rclpy.node import Node
from sensor_msgs.msg import Image, RegionOfInterest
from std_msgs.msg import Float32, String
from tqdm import tqdm

from ...following.control import STOP, Command
from ...imaging.messages import stamp_of
from ...simulation.camera import FRAME_RATE
from ...simulation.film import STRIDE, Film
from ...simulation.robot import Robot
from ...simulation.scenarios import RIGS, scenario
from ...simulation.scoring import Score
from ...simulation.settings import SimulationSettings
from ...targeting.messages import polygon_bounds
from ..support.parameters import Parameters
from ..support.running import run
from ..support.status import LATCHED
from .simulated_camera import SimulatedCamera

PATIENCE = 120.0  # seconds without an answer
COMMAND_PATIENCE = 2.0  # the follower may have reason to be silent
BOX, CONFIDENCE = "meanshift_tracker/bbox", "meanshift_tracker/confidence"
STATE, WEIGHTS = "meanshift_tracker/state", "meanshift_tracker/back_projection"
BEARING, STATUS = "meanshift_locator/bearing", "meanshift_follower/status"
COMMAND, PAUSE = "cmd_vel", "pause"
_HEARD = {
    BOX: PolygonStamped,
    CONFIDENCE: Float32,
    STATE: String,
    WEIGHTS: Image,
    BEARING: Vector3Stamped,
    STATUS: String,
    COMMAND: TwistStamped,
}
Script = Iterator[set[str]]  # yields the topics whose next message it waits for


class SimulatorNode(Node):
    def __init__(self) -> None:
        super().__init__("simulator")
        settings = Parameters(self, SimulationSettings)[SimulationSettings]
        self._robot = Robot(scenario(settings.seed, RIGS[settings.rig]))
        self._camera = SimulatedCamera(self, self._robot.scenario.rig.camera)
        self._target = self.create_publisher(RegionOfInterest, "meanshift_tracker/target", 1)
        for topic, kind in _HEARD.items():
            qos = LATCHED if kind is String else 10
            self.create_subscription(kind, topic, partial(self._hear, topic), qos)
        self._latest: dict[str, Any] = {}
        self._script = chain(self._meet_the_chain(), self._walk(settings.animation))
        self._awaited, self._waiting_since = {PAUSE}, time.monotonic()
        self.create_timer(0.1, self._nudge)

    def _meet_the_chain(self) -> Script:
        """Show the first frame until every node answers, then name the target in it."""
        shot, deadline = self._robot.shot, time.monotonic() + PATIENCE
        while silent := self._silent_topics():
            if time.monotonic() > deadline:
                _give_up(silent)
            self._camera.advance()
            self._camera.publish(shot)
            yield {PAUSE}
        self._camera.advance()
        self._camera.publish(shot)
        yield {BOX, WEIGHTS, BEARING}
        x, y, w, h = map(int, shot.view.box or ())
        self._target.publish(RegionOfInterest(x_offset=x, y_offset=y, width=w, height=h))
        yield {STATE}

    def _silent_topics(self) -> set[str]:
        silent = _HEARD.keys() - self._latest.keys() - {COMMAND}
        if not silent and self._latest[STATUS].data != "stopped: target lost":
            silent.add(STATUS)
        return silent | {
            each.topic_name
            for each in (*self._camera.publishers, self._target)
            if not each.get_subscription_count()
        }

    def _walk(self, animation: str) -> Script:
        robot, latest = self._robot, self._latest
        score, film, command, box = Score(robot), Film(robot), STOP, None
        frames = math.ceil(robot.scenario.duration * FRAME_RATE)
        for frame in tqdm(range(frames), unit=" frames", disable=None, leave=False):
            self._camera.advance()
            if command != STOP or (box and not latest[STATUS].data.startswith("disabled")):
                yield {COMMAND}
                twist = latest.pop(COMMAND, TwistStamped()).twist
                robot.drive(command := Command(twist.linear.x, twist.angular.z))
            self._camera.publish(robot.shot)
            yield {BOX, CONFIDENCE, WEIGHTS, BEARING}
            box = polygon_bounds(latest[BOX]) if latest[BOX].polygon.points else None
            score.add(box)
            if animation and (frame + 1) % STRIDE == 0:
                weights = np.reshape(latest[WEIGHTS].data, robot.shot.millimetres.shape)
                film.add(box, latest[CONFIDENCE].data, weights, latest[STATUS].data)
            robot.step()
        print(outcome := score.outcome(), flush=True)
        if animation:
            film.save(Path(animation))
        raise SystemExit(0 if outcome.succeeded else 1)

    def _hear(self, topic: str, message: Any) -> None:
        due = self._camera.now if topic == COMMAND else self._camera.stamp
        fresh = not hasattr(message, "header") or stamp_of(message.header) >= due
        self._latest[topic] = message
        if fresh:
            self._stop_awaiting(topic)

    def _stop_awaiting(self, topic: str) -> None:
        self._awaited.discard(topic)
        if not self._awaited:
            self._awaited, self._waiting_since = next(self._script), time.monotonic()

    def _nudge(self) -> None:
        self._camera.publish_time()  # nodes take it best effort
        self._stop_awaiting(PAUSE)
        waited = time.monotonic() - self._waiting_since
        if waited > COMMAND_PATIENCE:
            self._stop_awaiting(COMMAND)
        if waited > PATIENCE:
            _give_up(self._awaited)


def _give_up(topics: set[str]) -> None:
    raise SystemExit(f"error: no answer on {', '.join(sorted(topics))}")


def main() -> int:
    return run(SimulatorNode, publishes_images=True)


if __name__ == "__main__":
    sys.exit(main())
