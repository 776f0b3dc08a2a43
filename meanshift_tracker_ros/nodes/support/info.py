"""`~/info`: an `Info` as the keys and values of a DiagnosticStatus, latched and sent on change."""

import json
import uuid
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.node import Node

from ...following.info import Info
from ...imaging.frame import Frame
from .status import LATCHED


def beside(topic: str, name: str) -> str:
    """Another topic of the same node, which so needs no remapping of its own."""
    return f"{topic.rpartition('/')[0]}/{name}"


def subscribe_to_info(node: Node, topic: str, callback: Callable[[Info], None]) -> None:
    def receive(message: DiagnosticStatus) -> None:
        callback(Info(**{each.key: json.loads(each.value) for each in message.values}))

    node.create_subscription(DiagnosticStatus, topic, receive, LATCHED)


class InfoPublisher:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(DiagnosticStatus, "~/info", LATCHED)
        self._published = Info()

    def publish(self, info: Info) -> None:
        if info != self._published:
            self._published = info
            values = [KeyValue(key=k, value=json.dumps(v)) for k, v in info._asdict().items()]
            self._publisher.publish(DiagnosticStatus(values=values))


class TrackerInfo:
    """Call it before the box goes out, so that the follower hears of another target first."""

    def __init__(self, node: Node) -> None:
        self._node, self._publisher = node, InfoPublisher(node)
        self._info, self._pixels, self._distinct_images = Info(), None, 0
        self._run = uuid.uuid4().hex[:8]  # ids start again when the node does

    def see_image(self, topic: str, message: Any, frame: Frame) -> None:
        same, self._pixels = message.data == self._pixels, message.data
        self._distinct_images += not same
        repeated = self._distinct_images if same else 0
        cameras = self._node.count_publishers(topic)
        self._info = self._info._replace(
            width=frame.width, height=frame.height, repeated=repeated, cameras=cameras
        )

    def publish(self, target_id: str, clicked: bool) -> None:
        target = target_id and f"{self._run}/{target_id}"
        self._publisher.publish(self._info._replace(target=target, clicked=clicked))
