"""The topics that carry the tracker's answer."""

from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import PolygonStamped, PoseWithCovariance
from rclpy.node import Node
from std_msgs.msg import Float32, Header, String

from ...targeting.pipeline import Pipeline, TargetReport
from ...tracking.result import State
from ..support.conversions import polygon_message
from ..support.status import LATCHED
from .targets import optional_messages

_QUEUE = 10
_VISION = optional_messages("vision_msgs")


class ResultPublishers:
    def __init__(self, node: Node) -> None:
        self._logger = node.get_logger()
        self._bbox = node.create_publisher(PolygonStamped, "~/bbox", _QUEUE)
        self._confidence = node.create_publisher(Float32, "~/confidence", _QUEUE)
        self._detections = _VISION and node.create_publisher(
            _VISION.Detection2DArray, "~/detections", _QUEUE
        )
        self._state = node.create_publisher(String, "~/state", LATCHED)
        self._published_state: State | None = None

    def publish(self, header: Header, pipeline: Pipeline) -> None:
        """One frame's results, the selected target's box first."""
        result = pipeline.result
        tracking = result.state == State.TRACKING
        self._bbox.publish(polygon_message(header, result.box if tracking else None))
        if self._confidence.get_subscription_count():
            self._confidence.publish(Float32(data=float(result.confidence)))
        if self._detections and self._detections.get_subscription_count():
            self._detections.publish(detections_message(_VISION, header, pipeline.targets))
        self.publish_state(result.state)

    def publish_state(self, state: State) -> None:
        if state != self._published_state:
            self._published_state = state
            self._state.publish(String(data=state.value))
            self._logger.info(f"state: {state.value}")


def detections_message(vision: Any, header: Header, targets: Iterable[TargetReport]) -> Any:
    """Those that are tracking, in the types of `vision`, which is the module vision_msgs.msg."""
    tracking = (each for each in targets if each.result.state == State.TRACKING)
    detections = [_detection(vision, header, each) for each in tracking]
    return vision.Detection2DArray(header=header, detections=detections)


def _detection(vision: Any, header: Header, target: TargetReport) -> Any:
    box, score = target.result.box, float(target.result.confidence)
    (x, y), (_, _, w, h) = map(float, box.centre), map(float, box)
    centre = vision.Pose2D(position=vision.Point2D(x=x, y=y), theta=0.0)
    hypothesis = vision.ObjectHypothesis(class_id=target.class_name or "target", score=score)
    return vision.Detection2D(
        header=header,
        results=[vision.ObjectHypothesisWithPose(hypothesis=hypothesis, pose=PoseWithCovariance())],
        bbox=vision.BoundingBox2D(center=centre, size_x=w, size_y=h),
        id=str(target.id),
    )
