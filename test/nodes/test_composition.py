"""Several trackers on one camera, with no crosstalk."""

import subprocess
import sys
from pathlib import Path

import pytest
from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.nodes.tracker_node import TrackerNode

from support.rig import Outputs, box_in, image_of, is_on, text_of
from support.scenes import BLUE, GREEN, box_of, walk

BLUE_BOX, GREEN_BOX = Box(220, 20, 50, 40), Box(200, 170, 40, 40)
# The same name in another namespace, and another name in the same one.
TARGETS = {"left/tracker": box_of(0), "right/tracker": BLUE_BOX, "right/second": GREEN_BOX}


@pytest.fixture(params=["one process", "many processes"])
def trackers(request, graph):
    nodes, camera = [], f"{graph.namespace}/image"
    for path, box in TARGETS.items():
        namespace, _, name = f"{graph.namespace}/{path}".rpartition("/")
        if request.param == "many processes":
            remappings = {"__ns": namespace, "__node": name, "image": camera}
            graph.start("tracker_node", remappings, initial_box=text_of(box))
            continue
        node = TrackerNode(
            name,
            namespace=namespace,
            context=graph.context,
            cli_args=["--ros-args", "-r", f"image:={camera}"],
            parameter_overrides=[Parameter("initial_box", value=text_of(box))],
        )
        graph.executor.add_node(node)
        nodes.append(node)
    yield [Outputs(graph, path) for path in TARGETS]
    for node in nodes:
        graph.executor.remove_node(node)
        node.destroy_node()


def test_each_tracker_keeps_its_own_target_settings_and_state(graph, trackers):
    camera = graph.publisher(Image, "image")
    for each in trackers:
        each.wait_until_connected()

    def answers_to(index):
        camera.publish(image_of(index, walk(index, (BLUE_BOX, BLUE), (GREEN_BOX, GREEN))))
        graph.wait_for(lambda: all(len(each.boxes) == index + 1 for each in trackers))
        return [each.boxes[-1] for each in trackers]

    for index in range(15):
        assert all(map(is_on, answers_to(index), [box_of(index), BLUE_BOX, GREEN_BOX]))
    assert graph.set_parameter("right/second", "method", "classic").successful
    assert graph.call(Trigger, "right/tracker/reset").success
    left, right, second = answers_to(15)
    assert is_on(left, box_of(15))
    assert box_in(right) is None
    assert is_on(second, GREEN_BOX)


@pytest.mark.parametrize("trackers", ["one process"], indirect=True)
def test_trackers_in_one_process_all_take_on_the_cameras_type(graph, trackers):
    script = f"""
import cv2, rclpy
from sensor_msgs.msg import CompressedImage
from meanshift_tracker_ros.nodes.support.conversions import compressed_message, header_at
from support.scenes import walk
rclpy.init()
node = rclpy.create_node("camera")
camera = node.create_publisher(CompressedImage, "{graph.namespace}/image", 1)
message = compressed_message(header_at(1, ""), cv2.imencode(".jpg", walk(0))[1], "jpeg")
node.create_timer(0.05, lambda: camera.publish(message))
rclpy.spin(node)
"""
    # In another process, since this one has the topic as Image.
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[1]) as camera:
        try:
            graph.wait_for(lambda: all(each.boxes for each in trackers))
        finally:
            camera.terminate()
    assert is_on(trackers[0].boxes[0], box_of(0))
