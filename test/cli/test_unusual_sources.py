"""Odd frame rates, file names that are not UTF-8, and too little memory."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.recordings.sources.opening import open_recording

from support import footage
from support.commands import finished, spawn
from support.footage import FIRST_BOX, LENGTH, write_bag, write_sequence, write_video

STEADY = np.arange(LENGTH) / 30
JITTER = np.random.default_rng(0).uniform(0, 0.015, LENGTH)
# When each frame was recorded, and how long all of them last.
TIMES = {
    "a stall at the start": (STEADY + (STEADY > 0), 1.8),
    "a stall later": (STEADY + 2 * (STEADY > 0.5), 2.8),
    "a rate that doubles": (np.where(STEADY < 0.6, STEADY, STEADY / 2 + 0.3), 0.7),
    "a time lapse": (STEADY * 150, 120),
    "1000 Hz": (STEADY * 0.03, 0.024),
    "a clock that is set": (STEADY + 1e8 * (STEADY > 0.5), 0.8),
    "jitter": (STEADY + JITTER, 0.8),
}


def tracked_video(command, seconds, name="out.mp4"):
    """The frames of --video, and their rate."""
    records = [
        ("/image", footage.EPOCH + round(at * 1e9), footage.image_at(index))
        for index, at in enumerate(seconds)
    ]
    write_bag(Path("bag"), records)
    assert command("track", "bag", "--box", FIRST_BOX, "--video", name).code == 0
    with open_recording(name) as video:
        return [each.frame.bgr() for each in video.frames()], video.frame_rate()


@pytest.mark.parametrize("kind", TIMES)
def test_the_video_lasts_as_long_as_its_source(kind, command):
    seconds, length = TIMES[kind]
    frames, fps = tracked_video(command, seconds)
    assert len(frames) / fps == pytest.approx(length, abs=1 / fps)


def test_the_video_of_a_camera_that_jitters_has_each_frame_once(command):
    frames, _ = tracked_video(command, STEADY + JITTER, "out.avi")
    assert len(frames) == LENGTH
    assert all(cv2.absdiff(*pair).any() for pair in pairwise(frames))


def test_the_video_holds_its_picture_through_a_stall(command):
    frames, _ = tracked_video(command, TIMES["a stall at the start"][0], "out.avi")
    assert (
        cv2.absdiff(frames[29], frames[30]).max() < 40 < cv2.absdiff(frames[30], frames[31]).max()
    )


LATIN_1 = "caf\udce9"


def apart(*arguments, before=""):
    """In a process of its own, which OpenCV may crash, with a locale's strict output."""
    strict = "import sys; sys.stdout.reconfigure(errors='strict')\n"
    return finished(spawn(*arguments, before=strict + before))


def test_names_that_are_not_utf_8_are_read_and_written(command):
    (folder := Path(LATIN_1)).mkdir()
    truth = write_sequence(Path("walk")).rename(folder / LATIN_1) / "groundtruth_rect.txt"
    video = write_video(Path("clip.mp4")).rename(folder / f"{LATIN_1}.mp4")
    shutil.copy(truth, folder / f"{LATIN_1}.groundtruth.txt")
    assert apart("evaluate", folder, "--json", "scores.json").code == 0
    recordings = json.loads(Path("scores.json").read_text())["recordings"]
    assert [each["trackers"]["adaptive"]["auc"] > 0.6 for each in recordings] == [True, True]

    outputs = "--video", f"{LATIN_1}.mp4", "--bag", f"{LATIN_1} bag"
    assert apart("track", video, "--box", FIRST_BOX, *outputs).code == 0
    with open_recording(f"{LATIN_1}.mp4") as written:
        assert len(list(written.frames())) == LENGTH
    assert footage.read_messages(Path(f"{LATIN_1} bag").rename("bag"))

    picture = truth.parent / "img" / "0001.png"
    assert (
        apart("segment", picture, "--painted", f"{LATIN_1}.png", "-o", f"{LATIN_1}.svg").code == 0
    )


MEMORY_CAP = """
import pathlib, resource
from meanshift_tracker_ros.recordings.sources import bag
import meanshift_tracker_ros.cli.support.evaluating
pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
resource.setrlimit(resource.RLIMIT_AS, [pages * resource.getpagesize() + (170 << 20)] * 2)
"""


@pytest.mark.parametrize(
    ("name", "source"), [("track", "huge.png"), ("evaluate", "huge.png"), ("track", "bag")]
)
def test_a_lack_of_memory_is_one_line(name, source, command):
    huge = np.zeros((8000, 8000, 3), np.uint8)
    if source == "bag":
        image = footage.bag_writer.image_message(footage.bag_writer.header(1), huge)
        write_bag(Path(source), [("/image", 1, image)], "mcap", "storage")
    else:
        cv2.imwrite(source, huge)
    assert "not enough memory" in apart(name, source, "--box", FIRST_BOX, before=MEMORY_CAP).mistake
