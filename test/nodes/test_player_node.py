from itertools import islice

import cv2
import numpy as np
import pytest
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image

from meanshift_tracker_ros.imaging.messages import frame_from_message, stamp_of
from meanshift_tracker_ros.recordings.labels.otb import read_annotations
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording
from meanshift_tracker_ros.recordings.writers import bag_writer

from support.replay import WALK_BOXES, assert_followed, write_bag
from support.rig import Outputs, text_of
from support.scenes import stamp_at, walk


def play_into_tracker(graph, bag, first_box):
    outputs = Outputs(graph)
    graph.start("tracker_node", initial_box=text_of(first_box))
    outputs.wait_until_connected()
    return outputs, graph.start("player_node", source=str(bag), rate=0.5)


def test_a_bag_comes_out_as_boxes_on_the_target(graph, tmp_path):
    outputs, player = play_into_tracker(graph, write_bag(tmp_path / "bag"), WALK_BOXES[0])
    assert_followed(outputs)
    assert player.process.wait(30) == 0
    assert "Traceback" not in player.log


@pytest.mark.parametrize("name", ["sequences/Ball", "footage/tune/BobotJuice"])
def test_real_footage_comes_out_as_boxes_on_the_target(graph, tmp_path, sequences, name):
    if not (folder := sequences.parent / name).is_dir():
        pytest.skip(f"no annotated footage in {folder}")
    with open_recording(find_recordings(folder)[0]) as recording:
        frames = [each.frame.bgr() for each in islice(recording.frames(), 60)]
    labels = read_annotations(folder / "groundtruth_rect.txt")
    outputs, _ = play_into_tracker(graph, write_bag(tmp_path / "bag", frames), labels[0])
    assert_followed(outputs, [labels[index] for index in range(60)])


def test_a_loop_repeats_the_images_with_their_encoding_and_clock(graph, tmp_path):
    grey = walk(0)[..., 1]
    with bag_writer.new_bag(tmp_path / "bag") as write:
        for stamp in stamp_at(0), stamp_at(1):
            write("/a", stamp, bag_writer.image_message(bag_writer.header(stamp), grey, "mono8"))
    images, clock = graph.listen(Image, "image"), graph.listen(Clock, "clock")
    graph.start(
        "player_node",
        {"/clock": "clock"},
        source=str(tmp_path / "bag"),
        loop=True,
        publish_clock=True,
    )
    graph.wait_for(lambda: len(images) >= 4 and clock)
    assert [stamp_of(each.header) for each in images[:4]] == [stamp_at(0), stamp_at(1)] * 2
    assert (images[0].encoding, bytes(images[0].data)) == ("mono8", grey.tobytes())
    assert clock[0].clock in [each.header.stamp for each in images]


def test_a_folder_plays_without_its_bad_picture(graph, tmp_path):
    for index in 1, 10:
        cv2.imwrite(str(tmp_path / f"{index}.png"), walk(index))
    (tmp_path / "2.png").write_text("not a picture")
    images = graph.listen(Image, "image")
    player = graph.start("player_node", source=str(tmp_path), frame_id="lens")
    graph.wait_for(lambda: len(images) == 2)
    assert np.array_equal(frame_from_message(images[1]).bgr(), walk(10))
    assert images[1].header.frame_id == "lens"
    assert "2.png" in player.log


def test_a_missing_source_is_one_line(graph):
    player = graph.start("player_node", source="no_such_bag")
    assert player.process.wait(30) == 2
    assert player.own_lines == ["error: 'no_such_bag' does not exist"]


def test_a_bags_camera_info_and_depth_are_played_on_request(graph, tmp_path):
    depth, matrix = np.full((240, 320), 1500, np.uint16), np.arange(9.0)
    lens = {"d": np.ones(5), "k": matrix, "r": matrix, "p": np.zeros(12), "distortion_model": "x"}
    region = dict.fromkeys(("x_offset", "y_offset", "height", "width"), 8)
    lens["roi"] = bag_writer.message("sensor_msgs/msg/RegionOfInterest", do_rectify=True, **region)
    lens |= {"height": 240, "width": 320, "binning_x": 0, "binning_y": 0}
    header = bag_writer.header(stamp_at(0), "optical")
    with bag_writer.new_bag(tmp_path / "bag") as write:
        info = bag_writer.message("sensor_msgs/msg/CameraInfo", header=header, **lens)
        write("/rgb/info", stamp_at(0), info)
        write("/rgb/image", stamp_at(0), bag_writer.image_message(header, walk(0)))
        write("/range", stamp_at(1), bag_writer.image_message(header, depth, "16UC1"))
    heard = [graph.listen(Image, "image"), graph.listen(Image, "depth")]
    heard.append(graph.listen(CameraInfo, "camera_info"))
    topics = {"topic": "/rgb/image", "camera_info_topic": "/rgb/info", "depth_topic": "range"}
    graph.start("player_node", source=str(tmp_path / "bag"), loop=True, **topics)
    graph.wait_for(lambda: all(heard))
    image, played, info = (each[0] for each in heard)
    assert image.header == played.header == info.header
    assert (played.encoding, bytes(played.data)) == ("16UC1", depth.tobytes())
    assert (list(info.k), list(info.d), info.roi.width) == (list(matrix), [1] * 5, 8)
