"""`locator_node`: the tracker's box as a bearing and, where there is range, a pose."""

import math
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import cache, partial

from geometry_msgs.msg import PolygonStamped, PoseStamped, Vector3, Vector3Stamped
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2
from std_msgs.msg import Header

from ..following.depth import depth_from_message
from ..following.info import Info
from ..following.lens import Lens
from ..following.locator import DepthFrame, Fix, Locator, WrongBox
from ..following.ranging import angular_size
from ..following.settings import LocatorSettings
from ..imaging.box import Box
from ..imaging.messages import stamp_of
from ..targeting.messages import polygon_bounds
from .support.clouds import cloud_message
from .support.conversions import header_at, polygon_message
from .support.info import InfoPublisher, beside, subscribe_to_info
from .support.lean import LeanNode
from .support.matching import MatchingSubscription
from .support.parameters import Parameters
from .support.running import run
from .support.status import Status
from .support.transforms import PoseBroadcaster

_DEPTH_QUEUE = 4  # the box of a depth image may come after the next one
_SILENT_SECONDS = 2.5


class LocatorNode(LeanNode):
    def __init__(self, **options: object) -> None:
        super().__init__("meanshift_locator", **options)
        self._settings = Parameters(
            self, LocatorSettings, on_change=self._configure, read_only=["depth_topic"]
        )
        self._locator = Locator(self._settings[LocatorSettings])
        self._calibration: CameraInfo | None = None
        self._counts = Counter(dict.fromkeys(("boxes", "depth images", "poses"), 0))
        self._range, self._heard_at = math.nan, time.monotonic()
        self._bearings = self.create_publisher(Vector3Stamped, "~/bearing", 10)
        self._sizes = self.create_publisher(Vector3Stamped, "~/size", 10)
        self._poses = self.create_publisher(PoseStamped, "~/pose", 10)
        self._info, self._frames = InfoPublisher(self), PoseBroadcaster(self)
        MatchingSubscription(self, CameraInfo, "camera_info", self._on_calibration)
        boxes = MatchingSubscription(self, PolygonStamped, "meanshift_tracker/bbox", self._on_box)
        self._box_topic = boxes.topic
        self._wrong_boxes = self.create_publisher(
            PolygonStamped, beside(boxes.topic, "wrong_box"), 10
        )
        subscribe_to_info(self, beside(boxes.topic, "info"), self._on_info)
        self._status = Status(self, "locating", boxes.topic, self._diagnose)
        self._status.set("no box has come")
        if topic := self._locator.settings.depth_topic:
            self._points = self.create_publisher(PointCloud2, "~/points", 2)
            kind = CompressedImage if topic.endswith("/compressedDepth") else Image
            MatchingSubscription(self, kind, topic, self._on_depth, _DEPTH_QUEUE)

    def _configure(self) -> None:
        self._locator.settings = self._settings[LocatorSettings]

    def _on_calibration(self, calibration: CameraInfo) -> None:
        self._calibration = calibration

    def _on_info(self, info: Info) -> None:
        self._locator.hear(info)
        self._info.publish(self._locator.info)

    def _on_box(self, message: PolygonStamped) -> None:
        self._counts["boxes"] += 1
        self._heard_at, info = time.monotonic(), self._locator.info
        stamp, bearing = stamp_of(message.header), Vector3Stamped(header=message.header)
        try:
            size = (info.width, info.height) if info.width else None
            lens = Lens.from_camera_info(self._calibration, self._locator.settings, size)
            box = polygon_bounds(message) if message.polygon.points else None
            direction = self._locator.see(stamp, message.header.frame_id, box, lens)
            bearing.vector.x, bearing.vector.y, bearing.vector.z = direction
            if box is None:
                self._status.set("no target")
        except ValueError as error:
            box = None
            self._locator.lose(stamp)
            self._status.set(f"no bearing: {error}", warn=True)
        self._info.publish(self._locator.info)
        self._bearings.publish(bearing)
        if box and self._sizes.get_subscription_count():
            self._publish_size(message.header, box, lens)
        self._publish_pose()

    def _on_depth(self, message: Image | CompressedImage) -> None:
        self._counts["depth images"] += 1
        header, read = message.header, cache(partial(depth_from_message, message))
        depth = DepthFrame(stamp_of(header), header.frame_id, read)
        self._locator.add_depth(depth)
        self._publish_pose()
        if self._points.get_subscription_count():
            with suppress(ValueError):  # the status tells of it, as the pose fails likewise
                if (points := self._locator.points(depth)) is not None:
                    self._points.publish(cloud_message(header, points))

    def _publish_size(self, header: Header, box: Box, lens: Lens) -> None:
        with suppress(ValueError):  # the image's edge cuts it
            width, height = angular_size(box, lens)
            self._sizes.publish(Vector3Stamped(header=header, vector=Vector3(x=width, y=height)))

    def _publish_pose(self) -> None:
        try:
            if fix := self._locator.fix():
                self._poses.publish(pose := _pose_message(fix))
                self._frames.send(pose, self._locator.settings.target_frame)
                self._counts["poses"] += 1
                self._range = math.hypot(*fix.position)
                self._status.set("located")
        except ValueError as error:
            if isinstance(error, WrongBox):
                stamp, frame_id, box, _ = error.sighting
                self._wrong_boxes.publish(polygon_message(header_at(stamp, frame_id), box))
            settings = self._locator.settings
            topic = settings.depth_topic
            absent = topic and not self.count_publishers(self.resolve_topic_name(topic))
            reason = f"no publisher on {topic}" if absent else error
            self._status.set(f"no range: {reason}", warn=bool(topic or settings.target_height))

    def _diagnose(self) -> dict[str, object]:
        if time.monotonic() - self._heard_at > _SILENT_SECONDS:
            self._status.set(f"no box has come on {self._box_topic} lately", warn=True)
        return {"last range (m)": f"{self._range:.2f}", **self._counts}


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
