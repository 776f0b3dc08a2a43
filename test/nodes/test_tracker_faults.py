"""What goes wrong with cameras: the node says why, counts it, and keeps its target."""

import itertools
import os
import signal
import subprocess
import sys

import cv2
import numpy as np
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image, RegionOfInterest
from std_srvs.srv import Trigger

from meanshift_tracker_ros.nodes.support.conversions import compressed_message, header_at
from meanshift_tracker_ros.nodes.support.process import use_large_frames_profile
from meanshift_tracker_ros.nodes.tracker_topics.silence import could_track

from support.graph import LATCHED
from support.rig import NODE, Outputs, Rig, image_of, is_on, roi, text_of
from support.scenes import box_of, stamp_at, walk

FIRST_BOX = text_of(box_of(0))


def altered(**fields):
    message = image_of(1)
    for name, value in fields.items():
        setattr(message, name, value(getattr(message, name)) if callable(value) else value)
    return message


def change_state(graph, transition):
    return graph.call(ChangeState, f"{NODE}/change_state", transition=Transition(id=transition))


def test_bad_images_are_refused_with_the_reason_once(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    bad = {
        "is truncated": altered(data=lambda data: data[:1000]),
        "is empty": Image(),
        "step is 7": altered(step=7),
        "past the limit of 8192x8192": altered(width=100_000),
        "'zebra'": altered(encoding="zebra"),
    }
    assert rig.follows([0])
    for reason, message in bad.items():
        graph.wait_for(
            lambda reason=reason: reason in rig.process.log,
            meanwhile=lambda message=message: rig.camera.publish(message),
        )
    graph.spin_for(0.3, meanwhile=lambda: rig.camera.publish(bad["is truncated"]))
    report = rig.wait_for_report(lambda _: True)
    assert int(report["frames refused"]) > len(bad)
    assert report["frames processed"] == "1"
    assert rig.process.log.count("is truncated") == 1
    assert rig.follows(range(1, 5))


def test_corrupt_and_oversized_pictures_are_refused(graph):
    options = {"image_transport": "compressed", "initial_box": FIRST_BOX}
    rig = Rig(graph, kind=CompressedImage, topic="image/compressed", **options)
    jpeg = cv2.imencode(".jpg", walk(0))[1]
    bomb = cv2.imencode(".png", np.zeros((9000, 9000), np.uint8))[1]
    rig.show(compressed_message(header_at(stamp_at(0), ""), jpeg, "jpeg"))
    for reason, payload in ("truncated", jpeg[:2000]), ("corrupt", jpeg[50:]), ("limit", bomb):
        rig.camera.publish(compressed_message(header_at(stamp_at(1), ""), payload, "jpeg"))
        rig.wait_for_log(reason)
    assert is_on(rig.show(compressed_message(header_at(stamp_at(2), ""), jpeg, "jpeg")), box_of(0))
    assert rig.wait_for_report(lambda _: True)["frames refused"] == "3"


def test_the_target_survives_a_new_resolution_and_encoding(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    assert rig.follows(range(5))
    for index in range(5, 10):
        doubled = cv2.resize(walk(index), None, fx=2, fy=2)[..., ::-1]
        assert is_on(rig.show(image_of(index, doubled, "rgb8")), box_of(index).rescaled(2, 2))
    assert rig.follows(range(10, 15))
    assert rig.wait_for_report(lambda _: True)["format changes"] == "2"
    assert "from 320x240 bgr8 to 640x480 rgb8" in rig.process.log


def test_the_target_survives_zero_repeated_and_backward_stamps(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    stamps = [stamp_at(10), stamp_at(10), stamp_at(3), stamp_at(4), 0, 0, stamp_at(5)]
    for index, stamp in enumerate(stamps):
        assert is_on(rig.show(image_of(index, stamp=stamp)), box_of(index))
    assert rig.wait_for_report(lambda _: True)["bad stamps"] == "4"
    for reason in "is repeated", "backward", "is zero":
        assert rig.process.log.count(reason) == 1


def test_a_camera_may_restart_with_other_qos(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    assert rig.follows([0])
    for index, qos in (1, qos_profile_sensor_data), (2, 10):
        graph.node.destroy_publisher(rig.camera)
        rig.camera = graph.node.create_publisher(Image, "image", qos)
        word = "reliable" if qos == 10 else "best effort"
        graph.wait_for(
            lambda word=word: f"now {word}" in rig.process.log,
            meanwhile=lambda index=index: rig.camera.publish(image_of(index)),
        )
    assert rig.follows(range(3, 6))
    assert rig.wait_for_report(lambda _: True)["QoS changes"] == "2"


def test_frames_are_answered_through_a_flood_of_targets(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)
    targets = graph.publisher(RegionOfInterest, f"{NODE}/target")
    for index in range(20):
        for _ in range(50):
            targets.publish(roi(box_of(0)))
            targets.publish(roi((index, 0, 0, 0)))
        assert is_on(rig.show(image_of(index, walk(0))), box_of(0))
    assert int(rig.wait_for_report(lambda _: True)["targets refused"]) > 10
    assert rig.process.log.count("is empty") == 1


def test_targets_sent_before_a_reset_do_not_undo_it(graph):
    rig, reset = Rig(graph), graph.node.create_client(Trigger, f"{NODE}/reset")
    targets = graph.publisher(RegionOfInterest, f"{NODE}/target")
    rig.show(image_of(0))
    graph.wait_for(reset.service_is_ready, "the service")
    graph.wait_for(reset.call_async(Trigger.Request()).done, "a first answer")
    targets.publish(roi(box_of(0)))
    rig.wait_for_state("tracking")

    rig.process.process.send_signal(signal.SIGSTOP)  # so that it finds them all waiting
    for _ in range(8):
        targets.publish(roi(box_of(0)))
    answer = reset.call_async(Trigger.Request())
    rig.process.process.send_signal(signal.SIGCONT)
    graph.wait_for(answer.done, "the reset")
    assert not rig.show(image_of(1)).polygon.points


def test_a_message_that_rclpy_cannot_take_costs_only_that_message(graph):
    program = """
from std_msgs.msg import Header
from meanshift_tracker_ros.nodes.executables import tracker
def check(header, text, store=Header.frame_id.fset):  # as Humble does with broken text
    assert text != "broken"
    store(header, text)
Header.frame_id = Header.frame_id.setter(check)
tracker()"""
    outputs, broken = Outputs(graph), image_of(0)
    broken.header.frame_id = "broken"
    options = "--ros-args", "-r", f"__ns:={graph.namespace}", "-p", f"initial_box:={FIRST_BOX}"
    with subprocess.Popen([sys.executable, "-c", program, *options]) as node:
        try:
            camera = graph.publisher(Image, "image", qos_profile_sensor_data)
            outputs.wait_until_connected()
            graph.spin_for(1.5, meanwhile=lambda: camera.publish(broken))
            assert outputs.wait_for_report(lambda _: True)["frames processed"] == "0"
            graph.wait_for(lambda: outputs.boxes, meanwhile=lambda: camera.publish(image_of(0)))
            lose_every_other_frame(graph, camera)
            outputs.wait_for_report(lambda report: "lost on the way" in report["message"])
        finally:
            node.terminate()
    assert is_on(outputs.boxes[0], box_of(0))


def test_without_autostart_it_waits_for_a_lifecycle_manager(graph):
    outputs = Outputs(graph)
    graph.start("tracker_node", autostart=False, initial_box=FIRST_BOX)
    camera = graph.node.create_publisher(Image, "image", 10)
    assert graph.call(GetState, f"{NODE}/get_state").current_state.label == "unconfigured"
    assert not change_state(graph, Transition.TRANSITION_ACTIVATE).success
    assert change_state(graph, Transition.TRANSITION_CONFIGURE).success
    graph.spin_for(0.5, meanwhile=lambda: camera.publish(image_of(0)))
    assert not outputs.boxes
    assert change_state(graph, Transition.TRANSITION_ACTIVATE).success
    graph.wait_for(lambda: outputs.boxes, meanwhile=lambda: camera.publish(image_of(0)))
    assert is_on(outputs.boxes[0], box_of(0))
    assert change_state(graph, Transition.TRANSITION_ACTIVE_SHUTDOWN).success
    graph.wait_for(lambda: not camera.get_subscription_count(), "the camera to be released")


def test_the_target_survives_transitions_and_parameter_changes_under_load(graph):
    graph.listen(Image, f"{NODE}/back_projection", 1)
    rig, indices = Rig(graph, initial_box=FIRST_BOX), itertools.count()
    still = walk(0)
    graph.node.create_timer(0.01, lambda: rig.camera.publish(image_of(next(indices), still)))
    for method, bins in ("ratio", 8), ("classic", 32), ("adaptive", 16):
        assert rig.set("method", method).successful
        assert rig.set("bins", bins).successful
        for name in "DEACTIVATE", "CLEANUP", "CONFIGURE", "ACTIVATE":
            assert change_state(graph, getattr(Transition, f"TRANSITION_{name}")).success
        enough = len(rig.boxes) + 5
        graph.wait_for(lambda enough=enough: len(rig.boxes) > enough)
    assert all(is_on(each, box_of(0)) for each in rig.boxes)
    assert "Traceback" not in rig.process.log


def test_silence_is_explained_with_its_cure(graph):
    outputs, node = Outputs(graph), graph.start("tracker_node")
    graph.node.create_publisher(Image, "camera/color", 1)

    def assert_explained(*phrases):
        outputs.wait_for_report(lambda report: all(each in report["message"] for each in phrases))
        assert all(each in node.log for each in phrases)

    assert_explained("no publisher", "remap image to")
    graph.node.create_publisher(CompressedImage, "image/compressed", 1)
    assert_explained("only", "image_transport:=compressed")
    graph.node.create_publisher(Image, "image", qos_profile_sensor_data)
    outputs.wait_for_report(lambda report: report["message"] == "idle")  # it may be starting
    assert_explained("lost in transport", "fastdds_large_frames.xml")


def test_diagnostics_give_rate_age_and_time(graph):
    rig = Rig(graph, initial_box=FIRST_BOX)

    def publish_two_seconds_late():
        now = graph.node.get_clock().now().nanoseconds
        rig.camera.publish(image_of(0, stamp=now - 2_000_000_000))

    graph.node.create_timer(0.05, publish_two_seconds_late)
    report = rig.wait_for_report(lambda report: report["message"] == "tracking")
    assert 0 < float(report["rate (Hz)"]) < 25
    assert 2000 <= float(report["image age (ms)"]) < 10_000
    assert float(report["time per frame (ms)"]) > 0


def lose_every_other_frame(graph, camera):
    # Without the profile for large frames, Fast DDS cannot deliver these whole.
    large, small = np.zeros((1080, 1920, 3), np.uint8), walk(0)[:40, :40]
    messages = (image_of(each, large if each % 2 else small) for each in itertools.count())
    graph.node.create_timer(0.03, lambda: camera.publish(next(messages)))


def test_frames_that_are_lost_on_the_way_are_reported(graph):
    rig = Rig(graph, qos=qos_profile_sensor_data)
    lose_every_other_frame(graph, rig.camera)
    report = rig.wait_for_report(lambda report: "lost on the way" in report["message"])
    assert int(report["frames lost"]) > 1
    assert "fastdds_large_frames.xml" in report["message"]


def test_a_latched_camera_that_starts_later_is_no_fault(graph):
    outputs, indices = Outputs(graph), itertools.count()
    graph.start("tracker_node")
    outputs.wait_until_connected()
    camera = graph.publisher(Image, "image", LATCHED)
    graph.node.create_timer(0.02, lambda: camera.publish(image_of(next(indices), walk(0))))
    for _ in range(3):
        report = outputs.wait_for_report(lambda report: report["frames processed"] != "0")
    assert report["bad stamps"] == "0"


def test_only_topics_that_it_could_track_are_suggested():
    good = "/camera/color/image_raw", "/depth_camera/image_raw/compressed", "/stereo/left/image_raw"
    bad = (
        "/camera/depth/image_rect_raw",
        "/camera/aligned_depth_to_color/image_raw",
        "/zed/depth/depth_registered",
        "/rgbd/depth_image",
        "/oak/stereo/image_raw",
        "/camera/image_raw/compressedDepth",
        "/camera/image_raw/zstd",
        "/ball/debug_image/compressed",
    )
    assert tuple(filter(could_track, good + bad)) == good


def test_the_users_choice_of_transports_is_not_overridden(monkeypatch):
    environment = {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}
    monkeypatch.setattr(os, "environ", environment)
    use_large_frames_profile()
    assert list(environment) == ["FASTDDS_BUILTIN_TRANSPORTS"]
