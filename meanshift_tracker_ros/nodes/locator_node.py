"""`locator_node`: the tracker's box as a bearing and, where there is range, a pose."""

import sys
from functools import partial

from geometry_msgs.msg import PolygonStamped, PoseStamped, Vector3Stamped
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from ..following.depth import depth_from_message
from ..following.lens import Lens
from ..following.locator import DepthFrame, Fix, Locator
from ..following.settings import LocatorSettings
from ..imaging.messages import stamp_of
from ..targeting.messages import polygon_bounds
from .support.conversions import header_at
from .support.lean import LeanNode
from .support.matching import MatchingSubscription
from .support.parameters import Parameters
from .support.running import run
from .support.status import Status

_DEPTH_QUEUE = 4  # the box of a depth image may come after the next one


class LocatorNode(LeanNode):
    def __init__(self, **options: object) -> None:
        super().__init__("meanshift_locator", **options)
        self._settings = Parameters(
            self, LocatorSettings, on_change=self._configure, read_only=["depth_topic"]
        )
        self._locator = Locator(self._settings[LocatorSettings])
        self._info: CameraInfo | None = None
        self._bearings = self.create_publisher(Vector3Stamped, "~/bearing", 10)
        self._poses = self.create_publisher(PoseStamped, "~/pose", 10)
        self._status = Status(self, "no box has come")
        MatchingSubscription(self, CameraInfo, "camera_info", self._on_info)
        MatchingSubscription(self, PolygonStamped, "meanshift_tracker/bbox", self._on_box)
        if topic := self._locator.settings.depth_topic:
            kind = CompressedImage if topic.endswith("/compressedDepth") else Image
            MatchingSubscription(self, kind, topic, self._on_depth, _DEPTH_QUEUE)

    def _configure(self) -> None:
        self._locator.settings = self._settings[LocatorSettings]

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info

    def _on_box(self, message: PolygonStamped) -> None:
        stamp, bearing = stamp_of(message.header), Vector3Stamped(header=message.header)
        try:
            lens = Lens.from_camera_info(self._info, self._locator.settings)
            box = polygon_bounds(message) if message.polygon.points else None
            direction = self._locator.see(stamp, message.header.frame_id, box, lens)
            bearing.vector.x, bearing.vector.y, bearing.vector.z = direction
            if box is None:
                self._status.set("no target")
        except ValueError as error:
            self._locator.lose(stamp)
            self._status.set(f"no bearing: {error}", warn=True)
        self._bearings.publish(bearing)
        self._publish_pose()

    def _on_depth(self, message: Image | CompressedImage) -> None:
        header, read = message.header, partial(depth_from_message, message)
        self._locator.add_depth(DepthFrame(stamp_of(header), header.frame_id, read))
        self._publish_pose()

    def _publish_pose(self) -> None:
        try:
            if fix := self._locator.fix():
                self._poses.publish(_pose_message(fix))
                self._status.set("located")
        except ValueError as error:
            topic = self._locator.settings.depth_topic
            absent = topic and not self.count_publishers(self.resolve_topic_name(topic))
            self._status.set(
                f"no range: {f'no publisher on {topic}' if absent else error}", warn=True
            )


def _pose_message(fix: Fix) -> PoseStamped:
    message = PoseStamped(header=header_at(fix.stamp, fix.frame_id))
    position, turn = message.pose.position, message.pose.orientation
    position.x, position.y, position.z = fix.position
    turn.x, turn.y, turn.z, turn.w = fix.orientation
    return message


def main() -> int:
    return run(LocatorNode)


if __name__ == "__main__":
    sys.exit(main())
