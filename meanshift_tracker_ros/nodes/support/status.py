"""A node's `~/status`: what it is doing and why, in words."""

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from .complaints import Complaints

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Status:
    """Latched, and published on change."""

    def __init__(self, node: Node, text: str) -> None:
        self._publisher = node.create_publisher(String, "~/status", LATCHED)
        self._complaints = Complaints(node.get_logger())
        self._text = ""
        self.set(text)

    def set(self, text: str, warn: bool = False) -> None:
        if text != self._text:
            self._text = text
            self._publisher.publish(String(data=text))
            if warn:
                self._complaints.say(text)
