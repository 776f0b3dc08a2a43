"""What the installed executables do before their node exists."""

import signal
import subprocess
import sys

import pytest


@pytest.mark.parametrize("node", ["tracker", "player", "locator", "follower"])
def test_ctrl_c_during_the_imports_prints_nothing(node):
    program = f"""
import signal, sys
from meanshift_tracker_ros.nodes.executables import {node}
def press(event, details):
    if event == "import" and details[0] == "rclpy":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
{node}()"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (-signal.SIGINT, b"")
