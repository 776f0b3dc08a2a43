"""Writing ROS 2 bags, without ROS."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rosbags import interfaces as qos
from rosbags.rosbag2 import StoragePlugin, Writer

from ...imaging.box import Box
from ...imaging.messages import NANOSECONDS
from ...targeting.requests import Detection
from ..message_types import COMPRESSED_IMAGE, IMAGE, POLYGON, standard_types
from ..sources.stream import StoredImage

_UNSET = qos.QosTime(0, 0)
_LATCHED = qos.Qos(
    qos.QosHistory.KEEP_LAST,
    1,
    qos.QosReliability.RELIABLE,
    qos.QosDurability.TRANSIENT_LOCAL,
    _UNSET,
    _UNSET,
    qos.QosLiveliness.AUTOMATIC,
    _UNSET,
    False,
)


@contextmanager
def new_bag(path: Path, storage: str = "sqlite3") -> Iterator[Callable[..., None]]:
    """Makes the folder `path`, and leaves a whole bag however it exits.

    It gives `write(topic, time, message, latched=False)`, where `time` is in nanoseconds.
    `storage` is "sqlite3", for which Humble needs no plugin, or "mcap".
    """
    types, connections = standard_types(), dict[str, Any]()

    def write(topic: str, time: int, content: Any, *, latched: bool = False) -> None:
        kind = content.__msgtype__
        if topic not in connections:
            connections[topic] = writer.add_connection(
                topic, kind, typestore=types, offered_qos_profiles=[_LATCHED] if latched else []
            )
        writer.write(connections[topic], time, types.serialize_cdr(content, kind))

    if path.exists():
        raise ValueError(f"{path} exists")
    (parent := path.absolute().parent).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=parent, prefix=".") as folder, TemporaryDirectory() as elsewhere:
        # rosbags gives SQLite the path as a URI, in which `run#2` would mean the file `run`,
        # and metadata.yaml holds only UTF-8.
        link, name = Path(elsewhere, "link"), re.sub("[?#%\udc80-\udcff]", "_", path.name)
        link.symlink_to(folder)
        # Humble cannot parse the QoS profiles of version 9.
        writer = Writer(link / name, version=8, storage_plugin=StoragePlugin[storage.upper()])
        try:
            writer.open()
            try:
                yield write
            finally:
                writer.close()
                Path(folder, name).rename(path)
        except sqlite3.Error as error:
            raise OSError(f"the bag {path.name} cannot be written: {error}") from None


def message(type_name: str, /, **fields: Any) -> Any:
    """A message of a standard type such as "std_msgs/msg/String"; it takes every field."""
    return standard_types().types[type_name](**fields)


def header(stamp: int, frame_id: str = "camera") -> Any:
    seconds, nanoseconds = divmod(stamp, NANOSECONDS)
    time = message("builtin_interfaces/msg/Time", sec=seconds, nanosec=nanoseconds)
    return message("std_msgs/msg/Header", stamp=time, frame_id=frame_id)


def header_of(image: StoredImage) -> Any:
    """The image's own stamp and, if it came from a bag, its frame."""
    if image.message is None:
        return header(image.stamp)
    return header(image.stamp, image.message.header.frame_id)


def image_message(head: Any, pixels: np.ndarray, encoding: str = "bgr8") -> Any:
    """An Image of rows of `pixels` that are already laid out as `encoding` says."""
    return message(
        IMAGE,
        header=head,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=0,
        step=pixels[0].nbytes,
        data=np.ascontiguousarray(pixels).view(np.uint8).reshape(-1),
    )


def compressed_message(head: Any, picture: Any, kind: str = "jpeg") -> Any:
    """A CompressedImage of the bytes of a picture file."""
    return message(
        COMPRESSED_IMAGE, header=head, format=kind, data=np.frombuffer(picture, np.uint8)
    )


def polygon_message(head: Any, box: Box | None) -> Any:
    """A PolygonStamped with the box's corners, or without points."""
    corners = box.corners if box else []
    points = [message("geometry_msgs/msg/Point32", x=x, y=y, z=0.0) for x, y in corners]
    polygon = message("geometry_msgs/msg/Polygon", points=points)
    return message(POLYGON, header=head, polygon=polygon)


def detections_message(head: Any, found: Iterable[Detection]) -> Any:
    """A Detection2DArray of vision_msgs 4."""

    def vision(name: str, **fields: Any) -> Any:
        return message(f"vision_msgs/msg/{name}", **fields)

    def geometry(name: str, **fields: Any) -> Any:
        return message(f"geometry_msgs/msg/{name}", **fields)

    origin = geometry("Point", x=0.0, y=0.0, z=0.0)
    level = geometry("Quaternion", x=0.0, y=0.0, z=0.0, w=1.0)
    pose = geometry("Pose", position=origin, orientation=level)
    no_pose = geometry("PoseWithCovariance", pose=pose, covariance=np.zeros(36))
    detections = []
    for box, score, classes, name in found:
        x, y = box.centre
        centre = vision("Pose2D", position=vision("Point2D", x=x, y=y), theta=0.0)
        guess = vision("ObjectHypothesis", class_id=next(iter(classes), ""), score=score)
        results = [vision("ObjectHypothesisWithPose", hypothesis=guess, pose=no_pose)]
        bounds = vision("BoundingBox2D", center=centre, size_x=box.w, size_y=box.h)
        detections.append(vision("Detection2D", header=head, results=results, bbox=bounds, id=name))
    return vision("Detection2DArray", header=head, detections=detections)
