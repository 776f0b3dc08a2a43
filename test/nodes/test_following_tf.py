import math
import time

import pytest
from geometry_msgs.msg import PolygonStamped, Quaternion, TransformStamped, Vector3, Vector3Stamped
from rclpy.time import Time

from meanshift_tracker_ros.nodes.support.conversions import header_at, polygon_message

from support.driving import Base
from support.ranging import BOX

tf2_ros = pytest.importorskip("tf2_ros", reason="needs ROS 2's tf2_ros")

OPTICAL = Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)


def transform(stamp, parent, child, rotation):
    message = TransformStamped(header=header_at(stamp, parent), child_frame_id=child)
    message.transform.rotation = rotation
    return message


class Head:
    """A camera that sees the target dead ahead, and swings to the other side after each frame."""

    def __init__(self, graph, frame):
        self.frame, self.pan, self.publishes_tf = frame, 0.5, True
        self.bearings = graph.publisher(Vector3Stamped, "meanshift_locator/bearing")
        self.moving = tf2_ros.TransformBroadcaster(graph.node)
        self.fixed = tf2_ros.StaticTransformBroadcaster(graph.node)
        self.fixed.sendTransform(transform(0, "head", "optical", OPTICAL))

    def __call__(self):
        taken = time.time_ns() - 200_000_000
        header = header_at(taken, self.frame)
        if self.publishes_tf:
            for stamp, pan in (taken, self.pan), (taken + 10_000_000, -self.pan):
                turn = Quaternion(z=math.sin(pan / 2), w=math.cos(pan / 2))
                self.moving.sendTransform(transform(stamp, "base_link", "head", turn))
        self.bearings.publish(Vector3Stamped(header=header, vector=Vector3(z=1.0)))


@pytest.mark.parametrize("frame", ["optical", "head"])
def test_the_mount_comes_from_tf_at_the_images_stamp(graph, frame):
    options = {"start_enabled": True, "stamped": True, "give_up_after": 600}
    graph.start("follower_node", camera_yaw=-1.0, max_turn_rate=0.2, **options)
    head = Head(graph, "unknown")
    base = Base(graph, head)

    def turns(side):
        return len(base.commands) > 20 and all(
            side * each.twist.angular.z > 0.15 for each in base.commands[-20:]
        )

    graph.wait_for(lambda: turns(-1), "a turn by the parameters", head)
    head.frame = frame
    graph.wait_for(lambda: turns(1), "a turn to where the head looked", head)
    head.pan = -0.5
    graph.wait_for(lambda: turns(-1), "a turn after the head", head)
    head.publishes_tf = False
    base.wait_for_status("stopped: TF does not place the camera at the image's stamp")


def test_the_locator_broadcasts_the_target(graph):
    lens = {"image_width": 320, "image_height": 240, "field_of_view_degrees": 90}
    graph.start("locator_node", target_height=2, target_frame="walker", **lens)
    boxes, buffer = graph.publisher(PolygonStamped, "meanshift_tracker/bbox"), tf2_ros.Buffer()
    listener = tf2_ros.TransformListener(buffer, graph.node)
    graph.wait_for(
        lambda: buffer.can_transform("lens", "walker", Time()),
        "the target's frame",
        lambda: boxes.publish(polygon_message(header_at(10**9, "lens"), BOX)),
    )
    found = buffer.lookup_transform("lens", "walker", Time(seconds=1)).transform
    assert (found.translation.z, found.rotation.w) == pytest.approx((2.0, 0.5))
    listener.unregister()
