"""How the real `ros2 launch` ends."""

import os
import shutil
import signal
import subprocess

import pytest

pytest.importorskip("launch_ros")

from support.driving import Base
from support.graph import PATIENCE
from support.launching import LAUNCH_FILES

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs the ros2 command")


def launch_command(file, *arguments):
    return ["ros2", "launch", str(LAUNCH_FILES / file), *arguments]


def test_killing_the_launch_shuts_the_follower_down(graph):
    base = Base(graph)
    command = launch_command("follow.launch.py", f"namespace:={graph.namespace}", "stamped:=true")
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
    command = launch_command(*arguments)
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 1
    assert "exit code 2" in ended.stdout  # a launch file that does not load gives 1 too
