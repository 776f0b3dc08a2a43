from pathlib import Path

import numpy as np
import pytest

from meanshift_tracker_ros.imaging.messages import frame_from_message, stamp_of
from meanshift_tracker_ros.recordings.labels.boxes import as_labels
from meanshift_tracker_ros.recordings.labels.ground_truth import TruthOptions, read_truth
from meanshift_tracker_ros.recordings.sources.opening import open_recording

from support import footage
from support.footage import LENGTH, read_messages, true_box, write_sequence


@pytest.mark.parametrize("options", [[], ["--compressed", "--storage", "mcap"]])
def test_a_sequence_keeps_its_pixels_and_its_labels(command, tmp_path, options):
    source = write_sequence(tmp_path / "walk", hidden=[7])
    assert command("convert", source, "-o", "bag", *options).code == 0
    with open_recording("bag") as bag:
        labels, frames = as_labels(read_truth(bag, TruthOptions()).objects), list(bag.frames())
    assert labels == {index: None if index == 7 else true_box(index) for index in range(LENGTH)}
    assert np.array_equal(frames[-1].frame.bgr(), footage.picture(LENGTH - 1))
    assert frames[0].image.stamp > 0


def test_a_video_takes_one_based_labels_and_a_topic(command, tmp_path):
    Path("labels.txt").write_text("21,41,28,28\n" * LENGTH)
    video = footage.write_video(tmp_path / "clip.mp4")
    labels = "--truth", "labels.txt", "--origin", "1"
    command("convert", video, "-o", "bag", *labels, "--image-topic", "cam/raw", "--compressed")
    written = read_messages(tmp_path / "bag")
    assert written["/ground_truth"][0].polygon.points[0].x == 20
    assert len(written["/cam/raw/compressed"]) == LENGTH


def test_a_ros1_bag_keeps_its_stamps(command, tmp_path):
    command("convert", footage.write_ros1_bag(tmp_path / "old.bag"), "-o", "new")
    image = read_messages(tmp_path / "new")["/image"][3]
    assert stamp_of(image.header) == footage.stamp(3)
    assert np.array_equal(frame_from_message(image).bgr(), footage.picture(3))


def test_ros_itself_reads_the_messages(command, tmp_path):
    serialization = pytest.importorskip("rclpy.serialization", reason="needs ROS 2")
    from rosbags.rosbag2 import Reader
    from sensor_msgs.msg import Image

    command("convert", write_sequence(tmp_path / "walk"), "-o", "bag")
    with Reader(tmp_path / "bag") as reader:
        data = next(data for each, _, data in reader.messages() if each.topic == "/image")
    image = serialization.deserialize_message(data, Image)
    assert bytes(image.data) == footage.picture(0).tobytes()


def test_only_force_replaces_a_bag_and_nothing_replaces_the_source(command, tmp_path):
    source, bag = write_sequence(tmp_path / "walk"), footage.write_bag(tmp_path / "bag")
    assert "--force" in command("convert", source, "-o", bag).mistake
    assert "is an input" in command("convert", source, "-o", source / "img", "--force").mistake
    assert command("convert", source, "-o", bag, "--force").code == 0
    assert set(read_messages(bag)) == {"/image", "/ground_truth"}


@pytest.mark.parametrize("output", ["clip.avi", "frames --frames", "frames --frames --compressed"])
def test_frames_for_cvat_keep_their_numbers_past_a_bad_one(command, tmp_path, output):
    source = write_sequence(tmp_path / "walk")
    (source / "img" / "0003.png").write_bytes(b"broken")
    assert command("convert", source, "-o", *output.split()).code == 0
    with open_recording(output.split()[0]) as recording:
        frames = [each.frame.bgr().astype(int) for each in recording.frames()]
    errors = [np.abs(frames[10] - footage.picture(index)).mean() for index in range(LENGTH)]
    assert (len(frames), np.argmin(errors)) == (LENGTH, 10)


def test_several_labelled_objects_keep_their_ids_in_a_bag(command, tmp_path):
    Path("gt.txt").write_text("1,4,11,21,30,40,1,1,1\n1,5,91,21,30,40,1,1,1\n")
    command("convert", write_sequence(tmp_path / "walk"), "--truth", "gt.txt", "-o", "bag")
    with open_recording("bag") as bag:
        objects = read_truth(bag, TruthOptions()).objects
    assert [(each.id, each.box.x) for each in objects[0]] == [("4", 10), ("5", 90)]
    assert (len(objects), objects[1]) == (LENGTH, [])
