import signal

import cv2
import numpy as np
import pytest
from geometry_msgs.msg import Point, PointStamped
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.imaging.messages import frame_from_message, stamp_of
from meanshift_tracker_ros.nodes.support.conversions import (
    compressed_message,
    header_at,
    polygon_message,
)

from support.bridge import cv_bridge_or_skip
from support.rig import NODE, Outputs, Rig, box_in, image_of, is_on, roi, text_of
from support.scenes import BLUE, box_of, stamp_at, walk

FIRST_BOX = text_of(box_of(0))


def test_each_frame_gets_one_answer_in_every_state(graph):
    rig = Rig(graph)
    assert box_in(rig.show(image_of(0))) is None
    rig.send("target", roi(box_of(0)))
    assert rig.follows(range(1, 10))
    for index in range(10, 25):
        answer = rig.show(image_of(index, np.full((240, 320, 3), 120, np.uint8)))
    assert box_in(answer) is None
    assert graph.call(Trigger, f"{NODE}/reset").success
    answer = rig.show(image_of(25))
    graph.wait_for(lambda: len(rig.confidences) == 26 and len(rig.states) == 4)
    assert (box_in(answer), answer.header) == (None, image_of(25).header)
    assert len(rig.boxes) == 26
    assert rig.states == ["idle", "tracking", "lost", "idle"]
    confidences = [each.data for each in rig.confidences]
    assert confidences[0] == confidences[25] == 0
    assert confidences[24] < 0.3 < 0.8 < confidences[5]


def test_a_target_before_the_first_image_is_kept_and_a_bad_one_changes_nothing(graph):
    rig = Rig(graph)
    for box in box_of(0), (5, 5, 0, 0), (900, 5, 20, 20):
        rig.send("target", roi(box))
    assert box_in(rig.show(image_of(0))) == box_of(0)
    rig.send("target_polygon", polygon_message(header_at(0, ""), None))
    assert rig.follows(range(1, 5))
    for reason in "is empty", "outside the 320x240 image", "has no points":
        assert reason in rig.process.log
    assert rig.wait_for_report(lambda _: True)["targets refused"] == "3"


@pytest.mark.parametrize("camera_first", [True, False])
@pytest.mark.parametrize("qos", [10, qos_profile_sensor_data], ids=["reliable", "best_effort"])
def test_it_hears_any_camera_whichever_starts_first(graph, qos, camera_first):
    outputs = Outputs(graph)
    camera = graph.node.create_publisher(Image, "image", qos) if camera_first else None
    graph.start("tracker_node", initial_box=list(box_of(0)))
    outputs.wait_for_state("idle")
    camera = camera or graph.node.create_publisher(Image, "image", qos)
    graph.wait_for(lambda: outputs.boxes, meanwhile=lambda: camera.publish(image_of(0)))
    assert is_on(outputs.boxes[0], box_of(0))


def test_a_backlog_is_skipped_for_the_newest_frame(graph):
    rig = Rig(graph, qos=30)
    rig.process.process.send_signal(signal.SIGSTOP)
    for index in range(20):
        rig.camera.publish(image_of(index, walk(0)[:40, :40]))
    rig.process.process.send_signal(signal.SIGCONT)
    graph.wait_for(lambda: rig.boxes and stamp_of(rig.boxes[-1].header) == stamp_at(19))
    assert len(rig.boxes) < 15


def test_a_late_polygon_starts_on_its_frame_and_publishes_no_old_stamps(graph):
    rig = Rig(graph)
    for index in range(45):
        rig.show(image_of(index))
    rig.send("target_polygon", polygon_message(header_at(stamp_at(-200), ""), box_of(0)))
    assert "outside the history" in rig.process.log
    rig.send("target_polygon", polygon_message(header_at(stamp_at(15), ""), box_of(15)))
    assert rig.follows([45])
    assert [stamp_of(each.header) for each in rig.boxes] == [stamp_at(i) for i in range(46)]


def test_clicks_from_foxglove_and_rqt_select_a_target(graph):
    rig, other = Rig(graph), Box(200, 150, 44, 44)
    rig.show(image_of(0, walk(0, (other, BLUE))))
    on_red, on_blue = (Point(x=box.centre[0], y=box.centre[1]) for box in (box_of(0), other))
    clicks = [
        ("target_point", PointStamped(point=on_red), box_of(0)),
        ("debug_image_mouse_left", on_blue, other),
        ("debug_image/compressed_mouse_left", on_red, box_of(0)),
        ("target_point", PointStamped(point=Point(x=-5.0)), box_of(0)),
    ]
    for index, (topic, click, expected) in enumerate(clicks, 1):
        rig.send(topic, click)
        assert is_on(rig.show(image_of(index, walk(0, (other, BLUE)))), expected), topic
    assert "outside the 320x240 image" in rig.process.log


def test_it_starts_from_a_picture_of_the_target(graph, tmp_path):
    x, y, w, h = box_of(0)
    cv2.imwrite(str(tmp_path / "target.png"), walk(0)[y : y + h, x : x + w])
    rig = Rig(graph, target_image=str(tmp_path / "target.png"))
    rig.follows(range(40, 55))
    assert rig.follows(range(55, 60))


def test_the_views_show_the_target(graph):
    weights = graph.listen(Image, f"{NODE}/back_projection")
    debug = graph.listen(Image, f"{NODE}/debug_image")
    jpeg = graph.listen(CompressedImage, f"{NODE}/debug_image/compressed")
    rig = Rig(graph, initial_box=FIRST_BOX)
    graph.wait_for(lambda: weights and debug and jpeg, meanwhile=lambda: rig.show(image_of(0)))
    assert (weights[0].encoding, weights[0].width, weights[0].height) == ("mono8", 320, 240)
    assert weights[0].header == debug[0].header == jpeg[0].header == image_of(0).header
    image, drawn, decoded = (frame_from_message(each[0]).bgr() for each in (weights, debug, jpeg))
    x, y, w, h = box_of(0)
    assert image[y : y + h, x : x + w].mean() > 5 * image[:, 150:].mean() + 20
    assert (drawn != walk(0))[y - 2 : y + 3, x + 5 : x + w - 5].any()
    assert np.array_equal(drawn[:, 200:], walk(0)[:, 200:])
    assert cv2.absdiff(drawn, decoded).mean() < 5


def test_cv_bridge_decodes_the_views(graph):
    bridge = cv_bridge_or_skip()
    views = [graph.listen(Image, f"{NODE}/{name}") for name in ("back_projection", "debug_image")]
    jpeg = graph.listen(CompressedImage, f"{NODE}/debug_image/compressed")
    rig = Rig(graph, initial_box=FIRST_BOX)
    graph.wait_for(lambda: all(views) and jpeg, meanwhile=lambda: rig.show(image_of(0)))
    for first, *_ in views:
        assert np.array_equal(bridge.imgmsg_to_cv2(first, "bgr8"), frame_from_message(first).bgr())
    assert bridge.compressed_imgmsg_to_cv2(jpeg[0]).shape == (240, 320, 3)


def test_a_thermal_camera_keeps_its_target_when_something_hot_enters(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    for index in range(6):
        kelvins = cv2.cvtColor(walk(index), cv2.COLOR_BGR2GRAY).astype(np.uint16) * 5 + 29000
        kelvins[:, 250:] += 20000 * (index > 2)
        assert is_on(rig.show(image_of(index, kelvins, "16UC1")), box_of(index))


@pytest.mark.parametrize(
    ("topic", "parameters"),
    [("image/compressed", {"image_transport": "compressed"}), ("image", {})],
    ids=["by parameter", "by type"],
)
def test_it_reads_compressed_images_whatever_codec_their_format_names(graph, topic, parameters):
    rig = Rig(graph, kind=CompressedImage, topic=topic, initial_box=FIRST_BOX, **parameters)
    for index, (suffix, claim) in enumerate(
        [(".jpg", "png"), (".png", ""), (".jpg", "rgb8; jpeg compressed bgr8")]
    ):
        payload = cv2.imencode(suffix, walk(index))[1]
        message = compressed_message(header_at(stamp_at(index), ""), payload, claim)
        assert is_on(rig.show(message), box_of(index))


def test_parameters_are_described_change_at_run_time_and_refuse_bad_values(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    names = graph.call(ListParameters, f"{NODE}/list_parameters").result.names
    ours = sorted(set(names) - {"use_sim_time", "start_type_description_service"})
    described = graph.call(DescribeParameters, f"{NODE}/describe_parameters", names=ours)
    descriptors = {each.name: each for each in described.descriptors}
    assert all(each.description for each in descriptors.values())
    assert descriptors["bins"].integer_range[0].to_value == 64
    assert rig.follows(range(3))
    for name, value, reason in [
        ("method", "best", "must be one of"),
        ("bins", 1, "bins"),
        ("bins", "many", "whole number"),
        ("min_confidence", float("nan"), "min_confidence"),
        ("initial_box", "1,2,3", "x,y,w,h"),
        ("initial_box", "1,2,0,4", "empty"),
        ("initial_box", "900,900,9,9", "outside the 320x240 image"),
        ("target_image", "/no/such.png", "/no/such.png"),
    ]:
        result = rig.set(name, value)
        assert not result.successful
        assert reason in result.reason
    for name, value in ("method", "ratio"), ("bins", 8), ("history_seconds", 1):
        assert rig.set(name, value).successful
    assert rig.follows(range(3, 30))
    assert rig.set("initial_box", FIRST_BOX).successful
    assert rig.follows([30]), "the same box again is no new target"
    assert rig.set("initial_box", "200,20,30,30").successful
    assert is_on(rig.show(image_of(30)), Box(200, 20, 30, 30))


def test_a_misspelt_parameter_is_pointed_out(graph):
    rig = Rig(graph, min_confidnce=0.2, max_speed=1.0)
    assert "min_confidnce is ignored: did you mean min_confidence?" in rig.process.log
    assert "max_speed" not in rig.process.log


def test_a_bad_parameter_at_start_is_one_line(graph):
    node = graph.start("tracker_node", kernel="square")
    assert node.process.wait(30) == 2
    assert node.own_lines == ["error: kernel must be one of epanechnikov, normal, not 'square'"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_repeated_signals_end_it_cleanly(graph, number):
    graph.listen(Image, f"{NODE}/debug_image")
    rig = Rig(graph, initial_box=FIRST_BOX)
    rig.show(image_of(0))
    process = rig.process.process
    graph.wait_for(
        lambda: process.poll() is not None, meanwhile=lambda: process.send_signal(number)
    )
    assert process.returncode == 0
    assert "Traceback" not in rig.process.log
