"""The message types of bags, without ROS."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

NODE_NAME = "meanshift_tracker"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
POLYGON = "geometry_msgs/msg/PolygonStamped"
DETECTIONS = "vision_msgs/msg/Detection2DArray"
YOLO_DETECTIONS = "yolo_msgs/msg/DetectionArray"
REGION = "sensor_msgs/msg/RegionOfInterest"
POINT = "geometry_msgs/msg/Point"
STAMPED_POINT = "geometry_msgs/msg/PointStamped"
FLOAT = "std_msgs/msg/Float32"
STRING = "std_msgs/msg/String"

# The fields of vision_msgs 4, which rosbags does not know and Humble's bags do not describe.
_VISION_FIELDS = {
    "Point2D": "float64 x; float64 y",
    "Pose2D": "Point2D position; float64 theta",
    "BoundingBox2D": "Pose2D center; float64 size_x; float64 size_y",
    "ObjectHypothesis": "string class_id; float64 score",
    "ObjectHypothesisWithPose": "ObjectHypothesis hypothesis; "
    "geometry_msgs/PoseWithCovariance pose",
    "Detection2D": "std_msgs/Header header; ObjectHypothesisWithPose[] results; "
    "BoundingBox2D bbox; string id",
    "Detection2DArray": "std_msgs/Header header; Detection2D[] detections",
}


@contextmanager
def importing_rosbags() -> Iterator[None]:
    """Around the import of a module that needs rosbags, which apt does not have."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ValueError(
            f"bags need the Python package rosbags ({error}): pip install rosbags"
        ) from None


@cache
def standard_types() -> Any:
    """A rosbags type store with ROS 2's common messages and vision_msgs."""
    fields = {f"vision_msgs/msg/{name}": text for name, text in _VISION_FIELDS.items()}
    return _store("ROS2_HUMBLE", {name: text.replace("; ", "\n") for name, text in fields.items()})


@cache
def parser(type_name: str, definition: str, ros1: bool) -> Callable[[Any], Any]:
    """What turns a stored message into an object, by the bag's own definition if it has one."""
    store = _store("EMPTY", {type_name: definition}) if definition else standard_types()
    if type_name not in store.types:
        raise ValueError(f"the bag does not define {type_name}")
    parse = store.deserialize_ros1 if ros1 else store.deserialize_cdr
    # Slicing a memoryview copies no pixels.
    return lambda data: parse(memoryview(data), type_name)


def _store(base: str, definitions: dict[str, str]) -> Any:
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores[base])
    for name, definition in definitions.items():
        store.register(get_types_from_msg(definition, name))
    return store
