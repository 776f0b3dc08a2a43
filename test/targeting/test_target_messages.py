"""Messages as rosbags builds them from their definitions, which needs no ROS package."""

from types import SimpleNamespace

import pytest

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.recordings.writers.bag_writer import header, message, polygon_message
from meanshift_tracker_ros.targeting.messages import request_from_message
from meanshift_tracker_ros.targeting.requests import (
    BoxRequest,
    Detection,
    DetectionsRequest,
    PointRequest,
)

STAMP = 12_000_000_034
BOX = Box(10, 20, 30, 40)


def vision(name, **fields):
    return message(f"vision_msgs/msg/{name}", **fields)


def test_boxes_and_points():
    point = message("geometry_msgs/msg/Point", x=3.0, y=4.0, z=0.0)
    region = {"x_offset": 10, "y_offset": 20, "width": 30, "height": 40, "do_rectify": False}
    messages = [
        message("sensor_msgs/msg/RegionOfInterest", **region),
        polygon_message(header(STAMP), BOX),
        message("geometry_msgs/msg/PointStamped", header=header(STAMP), point=point),
        point,
    ]
    assert [(type(each), each) for each in map(request_from_message, messages)] == [
        (BoxRequest, (BOX, 0)),
        (BoxRequest, (BOX, STAMP)),
        (PointRequest, ((3, 4), STAMP)),
        (PointRequest, ((3.5, 4.5), 0)),
    ]


@pytest.mark.parametrize("box", [None, BOX._replace(w=float("nan"))])
def test_a_polygon_without_bounds_is_refused(box):
    with pytest.raises(ValueError, match=r"no points|not finite"):
        request_from_message(polygon_message(header(0), box))


def test_a_vision_detection_has_its_best_hypothesis():
    centre = vision("Pose2D", position=vision("Point2D", x=25.0, y=40.0), theta=0.0)
    bbox = vision("BoundingBox2D", center=centre, size_x=30.0, size_y=40.0)
    results = [
        vision("ObjectHypothesisWithPose", hypothesis=hypothesis, pose=None)
        for hypothesis in (
            vision("ObjectHypothesis", class_id="cat", score=0.2),
            vision("ObjectHypothesis", class_id="dog", score=0.7),
        )
    ]
    detections = [
        vision("Detection2D", header=header(0), results=each, bbox=bbox, id="7")
        for each in (results, [])
    ]
    array = vision("Detection2DArray", header=header(STAMP), detections=detections)
    expected = Detection(BOX, 0.7, ("dog",), "7"), Detection(BOX, id="7")
    assert request_from_message(array) == DetectionsRequest(expected, STAMP)


def test_a_yolo_detection_has_its_class_by_name_and_number():
    centre = SimpleNamespace(position=SimpleNamespace(x=25.0, y=40.0))
    bbox = SimpleNamespace(center=centre, size=SimpleNamespace(x=30.0, y=40.0))
    detection = SimpleNamespace(class_id=0, class_name="person", score=0.8, id="3", bbox=bbox)
    request = request_from_message(SimpleNamespace(header=header(STAMP), detections=[detection]))
    assert request == DetectionsRequest((Detection(BOX, 0.8, ("person", "0"), "3"),), STAMP)
