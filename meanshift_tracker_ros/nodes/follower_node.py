"""`follower_node`: drives after what the locator sees, and stops when in doubt."""

import sys
import time

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped, Vector3Stamped
from rclpy.clock import Clock, ClockType
from std_srvs.srv import SetBool

from ..following.control import STOP, Command
from ..following.follower import STOP_SECONDS, Follower
from ..following.settings import FollowerSettings
from ..imaging.messages import NANOSECONDS, stamp_of
from .support.lean import LeanNode, steady_timer
from .support.matching import MatchingSubscription
from .support.parameters import Parameters
from .support.running import run
from .support.status import Status

PERIOD = 0.025  # seconds between commands


class FollowerNode(LeanNode):
    def __init__(self, **options: object) -> None:
        super().__init__("meanshift_follower", **options)
        self._settings = Parameters(
            self,
            FollowerSettings,
            on_change=self._configure,
            read_only=["start_enabled", "stamped"],
        )
        self._follower = Follower(self._settings[FollowerSettings])
        kind = TwistStamped if self._follower.settings.stamped else Twist
        self._commands = self.create_publisher(kind, "cmd_vel", 1)
        self._status = Status(self, self._follower.status)
        MatchingSubscription(self, Vector3Stamped, "meanshift_locator/bearing", self._on_bearing)
        MatchingSubscription(self, PoseStamped, "meanshift_locator/pose", self._on_pose)
        self.create_service(SetBool, "~/enable", self._on_enable)
        if not self._follower.settings.start_enabled:
            self.get_logger().info(
                f"disabled; to follow: ros2 service call {self.resolve_service_name('~/enable')} "
                "std_srvs/srv/SetBool '{data: true}'"
            )
        # The wall clock may be set back, which would hold up the watchdog.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._watch = self.get_clock() if self.get_parameter("use_sim_time").value else steady
        self._ticked_at = time.monotonic()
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

    def _on_bearing(self, message: Vector3Stamped) -> None:
        if now := self._now:
            stamp, to = stamp_of(message.header) / NANOSECONDS, message.vector
            self._follower.see_bearing((to.x, to.y, to.z), stamp, now)

    def _on_pose(self, message: PoseStamped) -> None:
        if now := self._now:
            stamp, at = stamp_of(message.header) / NANOSECONDS, message.pose.position
            self._follower.see_position((at.x, at.y, at.z), stamp, now)

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            self._follower.enable(self._now)
        else:
            self._follower.disable("on request")
        response.success, response.message = True, "enabled" if request.data else "disabled"
        return response

    def _tick(self) -> None:
        self._ticked_at = time.monotonic()
        if command := self._follower.command(self._now):
            self._send(command)
        status = self._follower.status
        self._status.set(status, warn=status.startswith(("disabled", "stopped")))

    def _stop_if_time_stands_still(self) -> None:
        """The clock's source may have died with the camera, and the base run on."""
        overdue = time.monotonic() - self._ticked_at - self._follower.settings.clock_timeout
        if 0 < overdue <= STOP_SECONDS and self._follower.has_control:
            self._send(self._follower.halt())
            self._status.set("stopped: the clock stands still", warn=True)

    def _send(self, command: Command) -> None:
        settings, message = self._follower.settings, TwistStamped()
        message.twist.linear.x, message.twist.angular.z = command
        message.header.stamp = self.get_clock().now().to_msg()
        message.header.frame_id = settings.base_frame
        self._commands.publish(message if settings.stamped else message.twist)


def main() -> int:
    return run(FollowerNode)


if __name__ == "__main__":
    sys.exit(main())
