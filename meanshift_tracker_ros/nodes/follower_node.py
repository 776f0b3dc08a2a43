"""`follower_node`: drives after what the locator sees, and stops when in doubt."""

import math
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from geometry_msgs.msg import PoseStamped, Vector3Stamped
from rclpy.clock import Clock, ClockType
from sensor_msgs.msg import PointCloud2
from std_srvs.srv import SetBool

from ..following.control import STOP, Command
from ..following.follower import STOP_SECONDS, Follower
from ..following.lens import Vector
from ..following.perception import Header
from ..following.settings import FollowerSettings
from ..imaging.messages import NANOSECONDS, stamp_of
from .support.base import Base
from .support.clouds import points_in
from .support.info import beside, subscribe_to_info
from .support.lean import LeanNode, steady_timer
from .support.matching import MatchingSubscription
from .support.parameters import Parameters
from .support.running import run
from .support.status import Status
from .support.transforms import Mounts

PERIOD = 0.025  # seconds between commands
_LOOK_SECONDS = 0.5  # between looks at the graph
_WELL = "following", "disabled: not enabled yet", "disabled: on request"


class _Arrival(NamedTuple):
    see: Callable[[Header, float], None]
    header: Any
    at: int  # nanoseconds on the node's clock


class FollowerNode(LeanNode):
    def __init__(self, **options: object) -> None:
        super().__init__("meanshift_follower", **options)
        self._settings = Parameters(
            self,
            FollowerSettings,
            on_change=self._configure,
            read_only=["start_enabled", "stamped", "keep_size"],
        )
        self._follower = Follower(self._settings[FollowerSettings])
        self._base, self._base_fault = Base(self, self._follower.settings.stamped), ""
        self._mounts, self._age = Mounts(self), math.nan
        self._arrivals: deque[_Arrival] = deque(maxlen=100)  # TF may come after the image
        self._status = Status(self, "following", self._base.topic, self._diagnose)
        self._status.set(self._follower.status)
        self._subscribe()
        self.create_service(SetBool, "~/enable", self._on_enable)
        if not self._follower.settings.start_enabled:
            self.get_logger().info(
                f"disabled; to follow: ros2 service call {self.resolve_service_name('~/enable')} "
                "std_srvs/srv/SetBool '{data: true}'"
            )
        # The wall clock may be set back, which would hold up the watchdog.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._watch = self.get_clock() if self.get_parameter("use_sim_time").value else steady
        self._ticked_at, self._looked_at = time.monotonic(), -math.inf
        self.create_timer(PERIOD, self._tick, clock=self._watch)
        if self._watch is not steady:
            steady_timer(self, 2 * PERIOD, self._stop_if_time_stands_still)

    def destroy_node(self) -> None:
        if hasattr(self, "_status"):  # Kilted also destroys a node whose constructor failed
            self._stop_for_good()
        super().destroy_node()

    def _stop_for_good(self) -> None:
        self._status.set("disabled: shut down")
        if self._follower.has_control:
            for _ in range(round(STOP_SECONDS / PERIOD)):
                self._send(STOP)
                time.sleep(PERIOD)

    @property
    def _now(self) -> float:
        """0 until simulated time starts."""
        return int(self._watch.now().nanoseconds) / NANOSECONDS

    def _configure(self) -> None:
        self._follower.settings = self._settings[FollowerSettings]

    def _subscribe(self) -> None:
        follower = self._follower
        bearing = self.resolve_topic_name("meanshift_locator/bearing")
        self._points_topic = beside(bearing, "points")
        subscribe_to_info(self, beside(bearing, "info"), follower.hear)
        self._listen(Vector3Stamped, bearing, lambda m: _xyz(m.vector), follower.see_bearing)
        self._listen(PointCloud2, self._points_topic, points_in, follower.see_points)
        if follower.settings.keep_size:
            size = beside(bearing, "size")
            self._listen(Vector3Stamped, size, lambda m: m.vector.y, follower.see_size)
        else:
            pose = "meanshift_locator/pose"
            self._listen(PoseStamped, pose, lambda m: _xyz(m.pose.position), follower.see_position)

    def _listen(
        self, kind: type, topic: str, read: Callable[[Any], Any], see: Callable[..., None]
    ) -> None:
        def receive(message: Any) -> None:
            if now := self.get_clock().now().nanoseconds:
                self._arrivals.append(_Arrival(partial(see, read(message)), message.header, now))
                self._pass_on_arrivals()

        MatchingSubscription(self, kind, topic, receive)

    def _pass_on_arrivals(self) -> None:
        settings = self._follower.settings
        while self._arrivals:
            see, header, arrived = self._arrivals[0]
            stamp, now = stamp_of(header), self.get_clock().now().nanoseconds
            taken = arrived if settings.camera_has_own_clock else max(stamp, 0)
            mount = self._mounts.at(header.frame_id, taken, settings)
            if mount is None and abs(now - arrived) < settings.timeout * NANOSECONDS:
                return
            self._arrivals.popleft()
            self._age = (now - stamp) / NANOSECONDS
            see(Header(stamp / NANOSECONDS, self._age, mount, header.frame_id), self._now)

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            self._follower.enable(self._now)
        else:
            self._follower.disable("on request")
        response.success, response.message = True, "enabled" if request.data else "disabled"
        return response

    def _tick(self) -> None:
        self._ticked_at = time.monotonic()
        self._look_at_graph()
        self._pass_on_arrivals()
        if command := self._follower.command(self._now):
            self._send(command)
        status = self._follower.status
        if self._base_fault and not status.startswith(("disabled", "stopped")):
            status += f", but {self._base_fault}"
        self._status.set(status, warn=status not in _WELL and not status.startswith("braking"))

    def _look_at_graph(self) -> None:
        follower, heard = self._follower, self._base.is_heard
        changed = heard == bool(follower.base_fault)
        if changed or self._ticked_at - self._looked_at > _LOOK_SECONDS:
            self._looked_at, self._base_fault = self._ticked_at, self._base.fault()
            follower.base_fault = "" if heard else self._base_fault
        follower.expects_points = bool(self.count_publishers(self._points_topic))

    def _stop_if_time_stands_still(self) -> None:
        """The clock's source may have died with the camera, and the base run on."""
        overdue = time.monotonic() - self._ticked_at - self._follower.settings.clock_timeout
        if 0 < overdue <= STOP_SECONDS and self._follower.has_control:
            self._send(self._follower.halt())
            self._status.set("stopped: the clock stands still", warn=True)

    def _send(self, command: Command) -> None:
        self._base.send(command, self._follower.settings.base_frame)

    def _diagnose(self) -> dict[str, object]:
        bearing, distance, room = self._follower.course or (math.nan, None, math.nan)
        return {
            "data age (ms)": f"{1000 * self._age:.1f}",
            "bearing (rad)": f"{bearing:.2f}",
            "distance (m)": f"{math.nan if distance is None else distance:.2f}",
            "clear way (m)": f"{room:.2f}",
            "obstacle check": "on" if self._follower.expects_points else "off: no depth",
            "mount from": self._mounts.source,
        }


def _xyz(vector: Any) -> Vector:
    return vector.x, vector.y, vector.z


def main() -> int:
    return run(FollowerNode)


if __name__ == "__main__":
    sys.exit(main())
