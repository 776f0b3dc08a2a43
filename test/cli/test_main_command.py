import pytest

from meanshift_tracker_ros.cli.parser import COMMANDS

from support.commands import finished, spawn
from support.footage import FIRST_BOX, write_bag, write_video


def without(*modules):
    return f"import sys; sys.modules.update(dict.fromkeys({modules}))"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_loads_no_heavy_library(name):
    outcome = finished(spawn(name, "--help", before=without("numpy", "cv2", "matplotlib", "yaml")))
    assert (outcome.code, outcome.err) == (0, "")
    assert f"meanshift-tracker {name}" in outcome.out


def test_no_arguments_list_the_commands_and_a_wrong_one_gets_a_line(command):
    assert all(name in command().out for name in COMMANDS)
    assert "invalid choice" in command("trak").mistake


def test_without_ros_or_rosbags_a_video_works_and_a_bag_says_what_to_install(tmp_path):
    def run(*arguments):
        return finished(spawn(*arguments, before=without("rosbags", "rclpy"), cwd=tmp_path))

    video, bag = write_video(tmp_path / "clip.avi"), write_bag(tmp_path / "bag")
    assert "pip install rosbags" in run("track", bag, "--box", FIRST_BOX).mistake
    assert "pip install rosbags" in run("track", video, "--box", FIRST_BOX, "--bag", "b").mistake
    assert "pip install rosbags" in run("convert", video, "-o", "b").mistake
    assert run("track", video, "--box", FIRST_BOX).code == 0
    assert run("evaluate", video, "--truth", "track.csv", "--min-auc", "0.9").code == 0


@pytest.mark.parametrize("module", ["argparse", "meanshift_tracker_ros.settings", "datetime"])
def test_ctrl_c_during_an_import_ends_quietly(module, tmp_path):
    press = f"""
import signal, sys
def press(event, details):
    if event == "import" and details[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)"""
    assert finished(spawn("segment", "photo.png", before=press, cwd=tmp_path)) == (130, "", "")
