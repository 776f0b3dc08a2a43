"""The topics that say what to track."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from geometry_msgs.msg import Point, PointStamped, PolygonStamped
from rclpy.node import Node
from sensor_msgs.msg import RegionOfInterest

from ..support.matching import MatchingSubscription
from ..support.spinning import DEEPEST_QUEUE


def optional_messages(package: str) -> Any:
    """A package's module of messages, or None where it is not installed."""
    try:
        return import_module(f"{package}.msg")
    except ImportError:
        return None


def subscribe_to_targets(node: Node, views: Iterable[str], callback: Callable[[Any], None]) -> None:
    """`views` are the image topics in which a click selects a target."""
    node.create_subscription(RegionOfInterest, "~/target", callback, DEEPEST_QUEUE)
    node.create_subscription(PolygonStamped, "~/target_polygon", callback, DEEPEST_QUEUE)
    node.create_subscription(PointStamped, "~/target_point", callback, DEEPEST_QUEUE)
    for topic in views:
        node.create_subscription(Point, f"{topic}_mouse_left", callback, DEEPEST_QUEUE)
    vision, yolo = optional_messages("vision_msgs"), optional_messages("yolo_msgs")
    arrays = vision and vision.Detection2DArray, yolo and yolo.DetectionArray
    if types := [each for each in arrays if each]:
        MatchingSubscription(
            node, types, "~/target_detections", callback, DEEPEST_QUEUE, eager=False
        )
    if not vision:
        off = "~/detections is off" if yolo else "~/detections and ~/target_detections are off"
        node.get_logger().info(f"vision_msgs is not installed, so {off}")
