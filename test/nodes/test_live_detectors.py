"""The detection topics against the real vision_msgs and yolo_msgs."""

import importlib.util
from types import SimpleNamespace

import pytest
from rclpy.qos import qos_profile_sensor_data

from meanshift_tracker_ros import Box, Result, State
from meanshift_tracker_ros.nodes.support.conversions import header_at
from meanshift_tracker_ros.nodes.tracker_topics.results import detections_message
from meanshift_tracker_ros.recordings.message_types import standard_types
from meanshift_tracker_ros.targeting.messages import detections_in
from meanshift_tracker_ros.targeting.pipeline import TargetReport
from meanshift_tracker_ros.targeting.requests import Detection

from support.rig import NODE, Rig, image_of
from support.scenes import BLUE, box_of, stamp_at, walk

DECOY, OTHER = Box(110, 70, 100, 100), Box(220, 20, 50, 40)


def vision_array(found):
    messages = pytest.importorskip("vision_msgs.msg")
    array = messages.Detection2DArray()
    for box, name in found:
        detection = messages.Detection2D(results=[messages.ObjectHypothesisWithPose()])
        hypothesis, bbox = detection.results[0].hypothesis, detection.bbox
        hypothesis.class_id, hypothesis.score = name, 0.9
        bbox.center.position.x, bbox.center.position.y = box.centre
        bbox.size_x, bbox.size_y = float(box.w), float(box.h)
        array.detections.append(detection)
    return array


def yolo_array(found):
    messages = pytest.importorskip("yolo_msgs.msg")
    array = messages.DetectionArray()
    for box, name in found:
        detection = messages.Detection(class_name=name, class_id=len(name), score=0.9)
        detection.bbox.center.position.x, detection.bbox.center.position.y = box.centre
        detection.bbox.size.x, detection.bbox.size.y = float(box.w), float(box.h)
        array.detections.append(detection)
    return array


@pytest.mark.parametrize(
    ("array_of", "qos"),
    [(vision_array, 10), (vision_array, qos_profile_sensor_data), (yolo_array, 10)],
)
def test_a_late_detection_of_the_class_becomes_the_target(graph, array_of, qos):
    array = array_of([(DECOY, "car"), (box_of(5), "person")])
    array.header = header_at(stamp_at(5), "camera")
    published = graph.listen(type(vision_array([])), f"{NODE}/detections")
    rig = Rig(graph, target_class="person")
    for index in range(25):
        rig.show(image_of(index))
    detector = graph.publisher(type(array), f"{NODE}/target_detections", qos)
    graph.wait_for(lambda: "tracking" in rig.states, meanwhile=lambda: detector.publish(array))
    assert rig.follows(range(25, 30))
    graph.wait_for(lambda: len(published) == 30)
    assert [each.header for each in published] == [each.header for each in rig.boxes]
    assert not published[24].detections
    (target,) = detections_in(published[29])
    assert target.box.iou(box_of(29)) > 0.7
    assert (target.classes, target.id) == (("person",), "1")
    assert target.score == pytest.approx(rig.confidences[-1].data, abs=0.05)


def test_our_detections_read_back_through_the_types_that_bags_use():
    targets = [
        TargetReport(4, Result(DECOY, 0.75, State.TRACKING), "car", False, DECOY),
        TargetReport(5, Result(DECOY, 0.25, State.LOST), "car", False, DECOY),
        TargetReport(6, Result(box_of(0), 0.5, State.TRACKING), "", True, box_of(0)),
    ]
    types = standard_types().types.items()
    vision = SimpleNamespace(
        **{name.split("/")[2]: kind for name, kind in types if "vision" in name}
    )
    message = detections_message(vision, header_at(7, "camera"), targets)
    assert message.header == header_at(7, "camera")
    assert detections_in(message) == (
        Detection(DECOY, 0.75, ("car",), "4"),
        Detection(box_of(0), 0.5, ("target",), "6"),
    )


def test_it_says_once_what_is_off_only_without_vision_msgs(graph):
    rig = Rig(graph)
    rig.show(image_of(0))
    missing = importlib.util.find_spec("vision_msgs") is None
    assert rig.process.log.count("vision_msgs is not installed") == int(missing)


def test_everyone_detected_is_published_with_a_class_and_a_lasting_id(graph):
    array = vision_array([(box_of(5), "person"), (OTHER, "car")])
    array.header = header_at(stamp_at(5), "camera")
    published = graph.listen(type(array), f"{NODE}/detections")
    rig = Rig(graph, max_targets=5)
    for index in range(20):
        rig.show(image_of(index, walk(index, (OTHER, BLUE))))
        if index in (14, 17):
            rig.send("target_detections", array)
    graph.wait_for(lambda: len(published) == 20)
    found = {each.classes: each for each in detections_in(published[19])}
    assert found["person",].box.iou(box_of(19)) > 0.7
    assert found["car",].box.iou(OTHER) > 0.7
    assert [[each.id for each in message.detections] for message in published[15:]] == [
        ["1", "2"]
    ] * 5
