"""`cmd_vel`, and whether the base hears it."""

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node

from ...following.control import Command


class Base:
    def __init__(self, node: Node, stamped: bool) -> None:
        self._node, self._stamped = node, stamped
        self._publisher = node.create_publisher(TwistStamped if stamped else Twist, "cmd_vel", 1)
        self.topic = node.resolve_topic_name("cmd_vel")

    @property
    def is_heard(self) -> bool:
        return bool(self._publisher.get_subscription_count())

    def fault(self) -> str:
        """Why commands may not arrive. A recorder may hear them while the base does not."""
        other = "Twist" if self._stamped else "TwistStamped"
        for each in self._node.get_subscriptions_info_by_topic(self.topic):
            if each.topic_type == f"geometry_msgs/msg/{other}":
                cure = f"set stamped to {str(not self._stamped).lower()}"
                return f"{each.node_name} takes {other} on {self.topic}: {cure}"
        return "" if self.is_heard else f"nobody listens on {self.topic}"

    def send(self, command: Command, frame_id: str) -> None:
        message = TwistStamped()
        message.twist.linear.x, message.twist.angular.z = map(float, command)
        message.header.stamp = self._node.get_clock().now().to_msg()
        message.header.frame_id = frame_id
        self._publisher.publish(message if self._stamped else message.twist)
