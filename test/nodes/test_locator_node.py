from itertools import count

import pytest
from geometry_msgs.msg import PolygonStamped, PoseStamped, Vector3Stamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import String

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.nodes.support.conversions import header_at, polygon_message

from support.graph import LATCHED
from support.ranging import BOX, HEIGHT, WIDTH, K, depth_fields, legs

NODE = "meanshift_locator"


class Bench:
    def __init__(self, graph, **parameters):
        self.graph, self.process = graph, graph.start("locator_node", **parameters)
        self.bearings = graph.listen(Vector3Stamped, f"{NODE}/bearing")
        self.poses = graph.listen(PoseStamped, f"{NODE}/pose")
        self.statuses = graph.listen(String, f"{NODE}/status", LATCHED)
        self.boxes = graph.publisher(PolygonStamped, "meanshift_tracker/bbox")
        self.box, self.depths, self.depth, self.depth_frame = BOX, None, None, "colour"
        self.stamps = count(10**9, 50_000_000)

    def calibrate(self):
        """Once, as a latched topic does."""
        publisher = self.graph.node.create_publisher(CameraInfo, "camera_info", LATCHED)
        publisher.publish(CameraInfo(width=WIDTH, height=HEIGHT, k=K))

    def show(self):
        stamp = next(self.stamps)
        self.boxes.publish(polygon_message(header_at(stamp, "colour"), self.box))
        if self.depths:
            header = header_at(stamp, self.depth_frame)
            self.depths.publish(self.depths.msg_type(header=header, **self.depth))

    def next(self, messages):
        seen = len(messages)
        return self.graph.wait_for(lambda: messages[seen:], "a message", self.show)[-1]

    def wait_for_status(self, text):
        self.graph.wait_for(
            lambda: self.statuses and text in self.statuses[-1].data, text, self.show
        )


@pytest.mark.parametrize(
    ("kind", "topic", "encoding", "qos"),
    [
        (Image, "depth", "16UC1", qos_profile_sensor_data),
        (Image, "depth", "32FC1", 5),
        (CompressedImage, "depth/compressedDepth", "32FC1; compressedDepth png", 5),
    ],
)
def test_depth_gives_a_pose_and_bad_depth_a_reason(graph, kind, topic, encoding, qos):
    bench = Bench(graph, depth_topic=topic)
    bench.calibrate()
    bench.depths = graph.node.create_publisher(kind, topic, qos)
    bench.depth = good = depth_fields(legs(2.0), encoding)
    pose = bench.next(bench.poses)
    assert pose.pose.position.z == pytest.approx(2.0, abs=0.01)
    assert (pose.pose.orientation.w, pose.header.frame_id) == (0.5, "colour")
    graph.wait_for(lambda: pose.header in [each.header for each in bench.bearings])

    for depth, reason in (
        (depth_fields(legs(5.0), encoding), "jumped outward"),
        (depth_fields(legs(0.0), encoding), "too close"),
        ({**good, "data": b"short"}, "PNG" if kind is CompressedImage else "5 bytes"),
    ):
        bench.depth = depth
        bench.wait_for_status(reason)
    bench.depth, bench.depth_frame = good, "depth_optical"
    bench.wait_for_status("not registered")
    assert bench.next(bench.bearings).vector.z == 1
    bench.depth_frame = "colour"
    bench.wait_for_status("located")
    assert {round(each.pose.position.z, 1) for each in bench.poses} == {2.0}
    assert bench.process.stop() == 0


def test_an_uncalibrated_camera_works_once_it_is_described(graph):
    bench = Bench(graph, target_height=2, image_width=WIDTH, image_height=HEIGHT)
    bench.wait_for_status("set field_of_view_degrees")
    graph.wait_for(lambda: "set field_of_view_degrees" in bench.process.log)
    assert graph.set_parameter(NODE, "field_of_view_degrees", 90).successful
    assert bench.next(bench.poses).pose.position.z == pytest.approx(2.0)

    for bench.box, status in (Box(900, 0, 5, 5), "not in the camera's"), (None, "no target"):
        bench.wait_for_status(status)
        graph.wait_for(lambda: bench.bearings[-1].vector.z == 0, meanwhile=bench.show)
