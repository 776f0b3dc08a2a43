"""How the real `ros2 launch` ends."""

import os
import shutil
import signal
import subprocess

import pytest

pytest.importorskip("launch_ros")

from support.driving import Base
from support.graph import PATIENCE

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs the ros2 command")
LAUNCH = "ros2", "launch", "meanshift_tracker_ros"


def test_killing_the_launch_shuts_the_follower_down(graph):
    base = Base(graph)
    command = [*LAUNCH, "follow.launch.py", f"namespace:={graph.namespace}", "stamped:=true"]
    with subprocess.Popen(command, start_new_session=True) as launch:
        try:
            base.wait_for_status("disabled: not enabled yet")
            launch.kill()
            graph.wait_for(lambda: not graph.node.count_publishers("cmd_vel"), "its end")
        finally:
            os.killpg(launch.pid, signal.SIGTERM)


@pytest.mark.parametrize(
    "arguments", [("replay.launch.py", "bag:=missing"), ("tracker.launch.py", "initial_box:=1,2,3")]
)
def test_a_node_that_refuses_to_start_fails_the_launch(arguments):
    assert subprocess.run([*LAUNCH, *arguments], timeout=PATIENCE).returncode == 1
