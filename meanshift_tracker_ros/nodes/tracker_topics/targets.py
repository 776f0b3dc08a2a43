"""The topics and services that say what to track."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from geometry_msgs.msg import Point, PointStamped, PolygonStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from sensor_msgs.msg import RegionOfInterest
from std_srvs.srv import Trigger

from ..support.lean import steady_timer
from ..support.matching import MatchingSubscription

_QUEUE = 100


def optional_messages(package: str) -> Any:
    """A package's module of messages, or None where it is not installed."""
    try:
        return import_module(f"{package}.msg")
    except ImportError:
        return None


class TargetInputs:
    """`views` are the image topics in which a click chooses a target."""

    def __init__(self, node: Node, views: Iterable[str], callback: Callable[[Any], None]) -> None:
        self._node, self._heard = node, 0
        self.subscribe(RegionOfInterest, "~/target", callback)
        self.subscribe(PolygonStamped, "~/target_polygon", callback)
        self.subscribe(PointStamped, "~/target_point", callback)
        for topic in views:
            self.subscribe(Point, f"{topic}_mouse_left", callback)
        vision, yolo = optional_messages("vision_msgs"), optional_messages("yolo_msgs")
        arrays = vision and vision.Detection2DArray, yolo and yolo.DetectionArray
        if types := [each for each in arrays if each]:
            MatchingSubscription(node, types, "~/target_detections", callback, 10, eager=False)
        if not vision:
            off = "~/detections is off" if yolo else "~/detections and ~/target_detections are off"
            node.get_logger().info(f"vision_msgs is not installed, so {off}")

    def subscribe(self, message_type: type, topic: str, callback: Callable[[Any], None]) -> None:
        def hear(message: Any) -> None:
            self._heard += 1
            callback(message)

        self._node.create_subscription(message_type, topic, hear, _QUEUE)

    def serve(self, name: str, act: Callable[[], tuple[bool, str]]) -> None:
        """A Trigger service that acts after the messages that were sent before the call."""

        async def answer(_request: Any, response: Any) -> Any:
            response.success, response.message = await self._once_drained(act)
            return response

        # In the node's own group, a waiting call would hold up the very messages it waits for.
        self._node.create_service(Trigger, name, answer, callback_group=ReentrantCallbackGroup())

    def _once_drained(self, act: Callable[[], Any]) -> Future:
        """In each round, an executor takes one message from each queue and runs each due timer."""
        future, rounds, heard = Future(), 0, -1

        def on_round() -> None:
            nonlocal rounds, heard
            if heard == self._heard or rounds > _QUEUE:
                self._node.destroy_timer(timer)
                future.set_result(act())
            rounds, heard = rounds + 1, self._heard

        timer = steady_timer(self._node, 0.0, on_round)
        return future
