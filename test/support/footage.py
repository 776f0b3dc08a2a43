"""Small recordings of every kind: a striped square that crosses a mottled ground."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.recordings.message_types import standard_types
from meanshift_tracker_ros.recordings.writers import bag_writer

LENGTH, LONG = 24, 3000
PERIOD = 40_000_000
EPOCH = 1_700_000_000_123_456_789
FIRST_BOX = "20,40,28,28"


def true_box(index):
    return Box(20.0 + 3 * index, 40.0 + index // 2, 28.0, 28.0)


def stamp(index):
    return EPOCH + index * PERIOD


def picture(index, hidden=False):
    noise = np.random.default_rng(0).integers(70, 130, (30, 40, 3), np.uint8)
    image = cv2.resize(noise, (160, 120))
    if not hidden:
        x, y, w, h = map(int, true_box(index))
        image[y : y + h, x : x + w] = 30, 30, 220
        image[y + 10 : y + 18, x : x + w] = 30, 220, 240
    return image + np.random.default_rng(index).integers(0, 4, image.shape, np.uint8)


def image_at(index, hidden=False):
    return bag_writer.image_message(bag_writer.header(stamp(index)), picture(index, hidden))


def images(indices=range(LENGTH), topic="/camera/image", hidden=()):
    """As (topic, time, message), which the bag writers here take."""
    return [(topic, stamp(index), image_at(index, index in hidden)) for index in indices]


def polygons(topic, boxes, late=1000, skew=0):
    """`boxes` maps frames to a box or None; `skew` moves the stamps and `late` the arrivals."""
    return [
        (
            topic,
            stamp(at) + late,
            bag_writer.polygon_message(bag_writer.header(stamp(at) + skew), box),
        )
        for at, box in boxes.items()
    ]


def detections(topic, index, **boxes_by_id):
    def make(name, **fields):
        return bag_writer.message(f"vision_msgs/msg/{name}", **fields)

    head, found = bag_writer.header(stamp(index)), []
    for name, box in boxes_by_id.items():
        centre = make(
            "Pose2D", position=make("Point2D", x=box.centre[0], y=box.centre[1]), theta=0.0
        )
        bounds = make("BoundingBox2D", center=centre, size_x=box.w, size_y=box.h)
        found.append(make("Detection2D", header=head, results=[], bbox=bounds, id=name))
    return topic, stamp(index) + 1000, make("Detection2DArray", header=head, detections=found)


def region(topic, time, box):
    fields = dict(zip(("x_offset", "y_offset", "width", "height"), map(int, box), strict=True))
    content = bag_writer.message("sensor_msgs/msg/RegionOfInterest", do_rectify=False, **fields)
    return topic, time, content


def write_bag(path, records=None, storage="sqlite3", compression=None):
    """`compression` is zstd's mode: "file", "message" or, for MCAP, "storage"."""
    writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
    if compression:
        mode = rosbag2.CompressionMode[compression.upper()]
        writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    _fill(writer, images() if records is None else records, standard_types(), "serialize_cdr")
    return path


def write_ros1_bag(path, compression=None):
    store, writer, records = get_typestore(Stores.ROS1_NOETIC), rosbag1.Writer(path), images()
    if compression:
        writer.set_compression(writer.CompressionFormat[compression.upper()])
    writer.chunk_threshold = 200_000
    for *_, image in records:
        image.header.seq = 0
    _fill(writer, records, store, "serialize_ros1")
    return path


def write_video(path, length=LENGTH):
    codec = cv2.VideoWriter_fourcc(*("MJPG" if path.suffix.lower() == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, 25, (160, 120))
    for index in range(length):
        writer.write(picture(index))
    writer.release()
    return path


def write_sequence(folder, hidden=()):
    """In OTB's layout, with the `hidden` frames marked as absent."""
    (folder / "img").mkdir(parents=True)
    lines = []
    for index in range(LENGTH):
        cv2.imwrite(str(folder / "img" / f"{index + 1:04}.png"), picture(index, index in hidden))
        lines.append("0,0,0,0" if index in hidden else ",".join(map(str, true_box(index))))
    (folder / "groundtruth_rect.txt").write_text("\n".join(lines) + "\n")
    return folder


def write_long_still(folder):
    """An image folder that takes many seconds to track through."""
    folder.mkdir()
    cv2.imwrite(str(folder / "0.png"), cv2.copyMakeBorder(picture(0), 0, 600, 0, 1120, 0))
    for index in range(1, LONG):
        (folder / f"{index}.png").symlink_to("0.png")
    return folder


def read_messages(bag):
    """By topic, as rosbags reads them through metadata.yaml."""
    found = {}
    with rosbag2.Reader(bag) as reader:
        for each, _, data in reader.messages():
            content = standard_types().deserialize_cdr(data, each.msgtype)
            found.setdefault(each.topic, []).append(content)
    return found


def _fill(writer, records, store, serialize):
    connections = {}
    with writer:
        for topic, time, content in sorted(records, key=lambda each: each[1]):
            kind = content.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic], time, getattr(store, serialize)(content, kind))
