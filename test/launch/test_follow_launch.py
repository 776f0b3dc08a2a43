import tempfile
import time
import unittest
import uuid
from pathlib import Path

import pytest

pytest.importorskip("launch_ros", reason="needs ROS 2's launch_ros")

import launch_testing.actions
import launch_testing.asserts
import numpy as np
from geometry_msgs.msg import PoseStamped
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from sensor_msgs.msg import CameraInfo, Image

from meanshift_tracker_ros.nodes.support.conversions import image_message

from support.driving import Base, noisy
from support.graph import Graph
from support.ranging import HEIGHT, WIDTH, K
from support.rig import image_of, text_of
from support.scenes import box_of, walk

LAUNCH_FILE = Path(__file__).parents[2] / "launch" / "follow.launch.py"


@pytest.mark.launch_test
@launch_testing.parametrize("enable", ["", "true"])
def generate_test_description(enable):
    namespace, folder = f"/test_{uuid.uuid4().hex[:8]}", tempfile.TemporaryDirectory()
    params_file = Path(folder.name, "robot.yaml")
    node = f"{namespace}/meanshift_follower" if enable else "/**"
    params_file.write_text(f"{node}: {{ros__parameters: {{stamped: true, max_speed: 0}}}}")
    arguments = {
        "namespace": namespace,
        "params_file": str(params_file),
        "image": "camera/color/image_raw",
        "depth": "camera/aligned",
        "cmd_vel": "base/cmd_vel",
        "initial_box": text_of(box_of(0)),
        "max_speed": "1",
        "enable": enable,
    }
    source = PythonLaunchDescriptionSource(str(LAUNCH_FILE))
    chain = IncludeLaunchDescription(source, launch_arguments=arguments.items())
    description = LaunchDescription([chain, launch_testing.actions.ReadyToTest()])
    return description, {"namespace": namespace, "folder": folder}


class TestChain(unittest.TestCase):
    def test_a_camera_drives_the_base_once_enabled(self, namespace, enable):
        with Graph(namespace) as graph:
            images = graph.publisher(Image, "camera/color/image_raw")
            infos = graph.publisher(CameraInfo, "camera/color/camera_info")
            depths = graph.publisher(Image, "camera/aligned")
            poses = graph.listen(PoseStamped, "meanshift_locator/pose")

            def shoot():
                image = image_of(0, noisy(walk(0)), stamp=time.time_ns())
                infos.publish(CameraInfo(width=WIDTH, height=HEIGHT, k=K))
                millimetres = noisy(np.full((HEIGHT, WIDTH), 3000, np.uint16))
                depths.publish(image_message(image.header, millimetres, "16UC1"))
                images.publish(image)

            base = Base(graph, shoot, "base/cmd_vel")
            pose = graph.wait_for(lambda: poses, "a pose", shoot)[0].pose
            assert pose.position.z == pytest.approx(3, abs=0.01)
            if not enable:
                base.wait_for_status("disabled: not enabled yet")
                assert not base.commands
                base.enable()
            base.wait_until_driving()
            graph.wait_for(lambda: base.commands[-1].twist.linear.x > 0.25, "max_speed", shoot)


@launch_testing.post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
