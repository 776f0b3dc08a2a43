"""Tracker, locator and follower together, on a robot that obeys."""

import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PolygonStamped, Twist, Vector3Stamped
from sensor_msgs.msg import CameraInfo, Image, RegionOfInterest
from std_msgs.msg import String
from std_srvs.srv import Trigger

from benchmarks.support.walks import STRANGER
from meanshift_tracker_ros import Result, State
from meanshift_tracker_ros.imaging.messages import stamp_of
from meanshift_tracker_ros.nodes.support.conversions import header_at, image_message
from meanshift_tracker_ros.nodes.tracker_topics.results import detections_message
from meanshift_tracker_ros.simulation.camera import Camera
from meanshift_tracker_ros.simulation.scene import Crate, Scene
from meanshift_tracker_ros.targeting.messages import polygon_bounds
from meanshift_tracker_ros.targeting.pipeline import TargetReport

from support.chain import TARGET, Chain, calibration, standing
from support.rig import roi

BLOCKED = "blocked: an obstacle is in the way"


def test_a_camera_without_noise_starts_it_and_a_frozen_one_stops_it(graph):
    chain = Chain(graph, away=6, max_speed=0.3)
    chain.start()
    for frozen, kind in ({"bgr", "depth"}, "image"), ({"depth"}, "depth image"):
        chain.frozen, seen, began = frozen, len(chain.commands), time.time_ns()
        chain.wait_for_status(f"stopped: the camera is frozen: it repeats one {kind}")
        graph.spin_for(0.6, chain.shoot)
        # By count, of which there are 40 a second, so that a busy machine cannot fail it.
        late = [each.twist for each in chain.commands[seen:] if stamp_of(each.header) > began]
        assert sum(each != Twist() for each in late) <= 0.6 * 40
        chain.frozen = set()
        chain.wait_until_driving()


def test_it_refuses_a_camera_a_second_late_and_settles_with_one_that_it_accepts(graph):
    chain = Chain(graph, away=3)
    chain.delay = 1.0
    chain.wait_for_locator("located")
    chain.enable()
    chain.wait_for_status("stopped: stale data")
    graph.spin_for(0.5, chain.shoot)
    assert not chain.commands
    chain.delay, chain.heading = 0.3, 0.3
    chain.wait_until_driving()
    chain.wait_until_at_rest()
    assert chain.distance == pytest.approx(1.2, abs=0.2)
    assert abs(chain.heading) < 0.15


def test_it_stops_short_of_a_box_and_a_bystander_and_goes_on_when_they_have_gone(graph):
    chain, target = Chain(graph, away=5, robot_width=0.4), standing(TARGET)
    chain.scene = Scene(0, target, crates=[Crate((6.6, 6.1), 0.2)])
    chain.start()
    chain.wait_until_at_rest(BLOCKED)
    assert 0.27 < (6.6 - 0.14) - (chain.place.real + 0.2) < 0.5
    chain.scene = Scene(0, target, [standing(7.8 + 6.4j)])
    chain.wait_until_driving()
    chain.wait_until_at_rest(BLOCKED)
    assert 0.25 < 7.8 - (chain.place.real + 0.2) < 0.5
    chain.scene = Scene(0, target)
    chain.wait_until_driving()
    chain.wait_until_at_rest()
    assert chain.distance == pytest.approx(1.2, abs=0.2)


def test_another_target_needs_another_enable(graph):
    chain = Chain(graph, away=6, max_speed=0.15)
    boxes = graph.publisher(RegionOfInterest, "meanshift_tracker/target")
    for change in (
        chain.click,
        lambda: boxes.publish(roi(chain.view.box)),
        lambda: graph.call(Trigger, "meanshift_tracker/reset"),
    ):
        chain.start()
        change()
        chain.wait_for_status("disabled: the target changed")
        graph.wait_for(lambda: chain.commands[-1].twist == Twist(), "a stop", chain.shoot)
    chain.enable()  # without a target, this holds for the next
    boxes.publish(roi(chain.view.box))
    chain.wait_until_driving()


def test_among_several_targets_selecting_another_needs_another_enable(graph):
    chain = Chain(graph, away=6, tracker={"max_targets": 3}, max_speed=0.15)
    other = standing(TARGET + 0.6j, STRANGER)
    chain.scene = Scene(0, standing(TARGET), [other])
    boxes = graph.publisher(RegionOfInterest, "meanshift_tracker/target")
    select = graph.publisher(String, "meanshift_tracker/select")
    remove = graph.publisher(String, "meanshift_tracker/remove")
    chain.start()
    boxes.publish(roi(chain.look(Scene(0, other)).box))
    select.publish(String(data="1"))
    graph.spin_for(0.5, chain.shoot)
    chain.wait_until_driving()  # neither a second target nor the same one again is a change
    for publisher in select, remove:
        publisher.publish(String(data="2"))
        chain.wait_for_status("disabled: the target changed")
        graph.wait_for(lambda: chain.commands[-1].twist == Twist(), "a stop", chain.shoot)
        if publisher is select:
            chain.start()


def test_a_detectors_new_target_needs_another_enable(graph):
    vision = pytest.importorskip("vision_msgs.msg", reason="needs ROS 2's vision_msgs")
    chain = Chain(graph, away=5, tracker={"acquire": "always"}, max_speed=0.15)
    detector = graph.publisher(vision.Detection2DArray, "meanshift_tracker/target_detections")
    chain.start()
    chain.scene = Scene(0, standing(TARGET - 1 + 1.5j, STRANGER))

    def detect():
        chain.shoot()
        seen = TargetReport(0, Result(chain.view.box, 1.0, State.TRACKING), "person", False, None)
        detector.publish(detections_message(vision, header_at(0, "camera"), [seen]))

    chain.feed = detect
    chain.wait_for_status("disabled: the target changed")


def test_a_box_that_passes_to_a_twin_at_another_depth_is_lost_and_not_followed(graph):
    chain = Chain(graph, away=4, max_speed=0.15)
    wrong = graph.listen(PolygonStamped, "meanshift_tracker/wrong_box")
    chain.start()
    began = time.monotonic()

    def swap_now_and_then():
        """To the colour camera nothing changes. A busy machine may miss one swap."""
        chain.depth_scale = 0.5 if (time.monotonic() - began + 4) // 5 % 2 else 1
        chain.shoot()

    chain.feed = swap_now_and_then
    chain.wait_for_status("stopped: target lost")
    assert polygon_bounds(graph.wait_for(lambda: wrong)[-1]).iou(chain.view.box) > 0.5


def test_two_cameras_on_one_topic_disable_it(graph):
    chain = Chain(graph, away=6, max_speed=0.15)
    chain.start()
    second, noise = graph.publisher(Image, "image"), np.random.default_rng(0)

    def both():
        chain.shoot()
        graph.spin_for(0.02)
        other = noise.integers(60, 70, (240, 320, 3), np.uint8)
        second.publish(image_message(header_at(time.time_ns(), "camera"), other, "bgr8"))

    chain.feed = both
    chain.wait_for_status("disabled: two cameras publish on the image's topic")


def test_depth_and_calibrations_that_cannot_be_right_are_named(graph):
    chain = Chain(graph, away=2, start_enabled=True)
    chain.depth_scale, chain.feed = 1000, lambda: (chain.commands.clear(), chain.shoot())
    bearings = graph.listen(Vector3Stamped, "meanshift_locator/bearing")
    reports = graph.listen(DiagnosticArray, "/diagnostics")
    chain.wait_for_locator("cannot be right: 32FC1 must be in metres")
    chain.wait_for_status("turning: no range")

    def reported(node, text):
        statuses = (each for report in reports for each in report.status)
        name = f"{graph.namespace[1:]}/{node}"
        return next((e for e in statuses if e.name.startswith(name) and text in e.message), None)

    for node, text in ("meanshift_locator", "32FC1"), ("meanshift_follower", "no range"):
        report = graph.wait_for(lambda n=node, t=text: reported(n, t), "a report", chain.feed)
        assert report.level == DiagnosticStatus.WARN
    assert {each.key: each.value for each in report.values}["obstacle check"] == "on"

    chain.calibration = calibration(Camera((640, 360)))
    chain.wait_for_locator("camera_info is for 640x360 but the image is 320x240")
    chain.calibration = CameraInfo(width=320, height=240, k=calibration(Camera((160, 120))).k)
    chain.wait_for_locator("suits about 160x120 but the image is 320x240")
    graph.wait_for(lambda: bearings[-1].vector.z == 0, "no bearing", chain.feed)
    chain.calibration = calibration(Camera((160, 120), 75))
    graph.wait_for(lambda: bearings[-1].vector.z, "a bearing", chain.feed)
    assert bearings[-1].vector.x == pytest.approx(0, abs=0.03)


def test_a_known_height_brings_it_to_a_whole_box_but_not_to_a_clicked_part(graph):
    chain = Chain(graph, 4, 0.9, {"target_height": 1.72}, {"initial_box": ""}, distance=2.0)
    chain.click()
    chain.wait_for_locator("a click's box may hold only a part")
    chain.enable()
    chain.wait_for_status("turning: no range")
    assert not any(each.twist.linear.x for each in chain.commands)
    graph.publisher(RegionOfInterest, "meanshift_tracker/target").publish(roi(chain.view.box))
    chain.wait_for_status("disabled: the target changed")
    chain.start()
    chain.wait_until_at_rest()
    assert 0.8 * 2.0 <= chain.distance < 2.5


def test_a_plain_camera_keeps_the_target_at_the_size_that_it_had(graph):
    chain = Chain(graph, 2.5, 0.9, {}, {"initial_box": ""}, keep_size=True, distance=2.0)
    chain.click()
    chain.wait_for_locator("no range")
    chain.enable()
    chain.wait_for_status("following")
    for step in range(1, 31):
        chain.scene = Scene(0, standing(TARGET + step / 30))
        graph.spin_for(0.04, chain.shoot)
    chain.wait_until_at_rest()
    assert abs(TARGET + 1 - chain.place) == pytest.approx(2.5, abs=0.35)
