import shutil
import sqlite3
import struct
from contextlib import closing

import cv2
import lz4.frame
import numpy as np
import pytest
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from meanshift_tracker_ros.recordings.message_types import IMAGE
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording
from meanshift_tracker_ros.recordings.writers import bag_writer

from support import footage
from support.footage import LENGTH, images, write_bag, write_ros1_bag


def read(source, topic=None):
    """The numbers of the frames that came back intact, and the warnings."""
    warnings, found = [], []
    with open_recording(source, topic, warn=warnings.append) as recording:
        for image, frame in recording.frames():
            index = (image.stamp - footage.EPOCH) // footage.PERIOD
            if np.array_equal(frame.bgr(), footage.picture(index)):
                found.append(index)
    return found, warnings


def data_file(bag):
    return bag if bag.is_file() else next(p for p in bag.iterdir() if p.suffix != ".yaml")


def split(folder, storage="mcap", parts=12):
    folder.mkdir()
    for part, indices in enumerate(np.array_split(range(LENGTH), parts)):
        piece = write_bag(folder.parent / f"piece{part}", images(indices.tolist()), storage)
        data_file(piece).rename(folder / f"run_{part}{data_file(piece).suffix}")
        shutil.rmtree(piece)
    return folder


def humble(path, records=None):
    write_bag(path, records)
    with closing(sqlite3.connect(data_file(path))) as database:
        database.executescript(
            "DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;"
            "ALTER TABLE topics DROP COLUMN type_description_hash;"
        )
    return path


KINDS = {
    "sqlite3": write_bag,
    "mcap": lambda path: write_bag(path, storage="mcap"),
    "zstd file": lambda path: write_bag(path, compression="file"),
    "zstd mcap file": lambda path: write_bag(path, storage="mcap", compression="file"),
    "zstd messages": lambda path: write_bag(path, compression="message"),
    "zstd chunks": lambda path: write_bag(path, storage="mcap", compression="storage"),
    "humble": humble,
    "ros1": lambda path: write_ros1_bag(path.with_suffix(".bag")),
    "ros1 bz2": lambda path: write_ros1_bag(path.with_suffix(".bag"), "bz2"),
    "ros1 lz4": lambda path: write_ros1_bag(path.with_suffix(".bag"), "lz4"),
}
WHOLE = list(range(LENGTH)), []


@pytest.mark.parametrize("kind", KINDS)
def test_a_bag_reads_as_a_folder_as_a_bare_file_and_without_its_metadata(kind, tmp_path):
    bag = KINDS[kind](tmp_path / "bag")
    bag = bag.rename(bag.with_stem("my bag #1?"))
    assert read(bag) == WHOLE
    assert read(data_file(bag)) == WHOLE
    if bag.is_dir():
        assert read(bag / "metadata.yaml") == WHOLE
        (bag / "metadata.yaml").unlink()
        assert read(bag) == WHOLE


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_bag_gives_its_first_frames_says_so_and_is_left_alone(kind, tmp_path):
    bag = KINDS[kind](tmp_path / "bag")
    file = data_file(bag)
    remains = file.read_bytes()[: int(file.stat().st_size * 0.9)]
    file.write_bytes(remains)
    found, warnings = read(bag)
    assert found == list(range(len(found)))
    assert len(found) >= LENGTH // 4
    assert any("truncated" in each for each in warnings)
    assert file.read_bytes() == remains


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_the_parts_of_a_split_bag_come_in_numeric_order(storage, tmp_path):
    bag = split(tmp_path / "run", storage)
    assert read(bag) == WHOLE
    assert find_recordings(tmp_path) == [bag]


def test_a_hole_in_the_middle_is_reported_and_passed(tmp_path):
    file = data_file(write_bag(tmp_path / "bag", storage="mcap"))
    with file.open("r+b") as stream:
        stream.seek(300_000)
        stream.write(bytes(70_000))
    found, warnings = read(file)
    assert {0, LENGTH - 1} < set(found) < set(range(LENGTH))
    assert "damaged" in warnings[-1]


def test_a_missing_part_is_reported(tmp_path):
    bag = split(tmp_path / "run", parts=2)
    listed = "rosbag2_bagfile_information: {relative_file_paths: [run_0.mcap, run_1.mcap]}"
    (bag / "metadata.yaml").write_text(listed)
    (bag / "run_1.mcap").unlink()
    found, (warning,) = read(bag)
    assert found == list(range(LENGTH // 2))
    assert "run_1.mcap is missing" in warning


def test_separate_runs_in_one_folder_are_not_joined(tmp_path):
    for name in ("run_1.bag", "run_2.bag"):
        write_ros1_bag(tmp_path / name)
    with pytest.raises(ValueError, match=r"several bags; name one: run_1\.bag, run_2\.bag"):
        read(tmp_path)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"a: [", b"- 1", b"a: 2024-13-45"])
def test_broken_metadata_costs_no_frame(content, tmp_path):
    bag = write_bag(tmp_path / "bag")
    (bag / "metadata.yaml").write_bytes(content)
    assert read(bag) == WHOLE


def test_messages_still_in_the_write_ahead_log_are_read(tmp_path):
    bag, crashed = write_bag(tmp_path / "bag", images(range(1))), tmp_path / "crashed"
    rest = write_bag(tmp_path / "rest", images(range(1, LENGTH)))
    with closing(sqlite3.connect(data_file(bag))) as database:
        database.executescript(
            f"PRAGMA journal_mode=WAL; ATTACH '{data_file(rest)}' AS r;"
            "INSERT INTO messages SELECT NULL, topic_id, timestamp, data FROM r.messages;"
        )
        shutil.copytree(bag, crashed)
    assert read(crashed) == WHOLE


def test_compressed_images_are_decoded(tmp_path):
    def record(index):
        png = cv2.imencode(".png", footage.picture(index))[1]
        head = bag_writer.header(footage.stamp(index))
        return "/image/compressed", footage.stamp(index), bag_writer.compressed_message(head, png)

    assert read(write_bag(tmp_path / "bag", list(map(record, range(LENGTH))))) == WHOLE


def test_several_image_topics_are_listed_and_one_can_be_chosen(tmp_path):
    bag = write_bag(tmp_path / "bag", images(range(3), "/left") + images(range(5), "/right"))
    with pytest.raises(ValueError, match=r"several image topics.*/left, /right"):
        read(bag)
    with pytest.raises(ValueError, match=r"no image topic '/rear'.*/left, /right"):
        read(bag, "/rear")
    assert read(bag, "right") == (list(range(5)), [])


def test_a_bag_without_pixelss_lists_what_it_has(tmp_path):
    bag = write_bag(tmp_path / "bag", footage.polygons("/boxes", {0: None}))
    with pytest.raises(ValueError, match="no images; its topics: /boxes"):
        read(bag)


def test_detections_in_a_bag_without_definitions_are_understood(tmp_path):
    records = [*images(range(1)), footage.detections("/seen", 0, ann=footage.true_box(0))]
    with open_recording(humble(tmp_path / "bag", records)) as recording:
        _, message = recording.stored(["/seen"])
    assert message.content.detections[0].id == "ann"


@pytest.mark.parametrize("suffix", [".mcap", ".db3", ".bag", ".db3.zstd"])
@pytest.mark.parametrize("content", [b"", b"no bag at all" * 50])
def test_a_file_that_is_no_bag_is_refused_by_name(suffix, content, tmp_path):
    (file := tmp_path / f"notes{suffix}").write_bytes(content)
    with pytest.raises(ValueError, match=f"notes{suffix} is not a readable bag"):
        read(file)


ROS1 = get_typestore(Stores.ROS1_NOETIC)


def ros1_images(encoding="bgr8"):
    for _, time, image in images():
        image.header.seq, image.encoding = 0, encoding
        yield time, bytes(ROS1.serialize_ros1(image, IMAGE))


@pytest.mark.parametrize("depth_unit", [b"", struct.pack("<f", 0.001)], ids=["old SDK", "new SDK"])
def test_a_bag_of_realsense_viewer_gives_its_colour_frames(depth_unit, tmp_path):
    with rosbag1.Writer(tmp_path / "viewer.bag") as writer:
        for stream, encoding in ("0/Depth_0", "mono16"), ("1/Color_0", "bgr8"):
            topic = f"/device_0/sensor_{stream}/image/data"
            connection = writer.add_connection(topic, IMAGE, typestore=ROS1)
            for time, data in ros1_images(encoding):
                writer.write(connection, time, data + depth_unit)
    assert read(tmp_path / "viewer.bag") == WHOLE


def write_ros1_mcap(path, chunked):
    """As `mcap convert` writes a ROS 1 bag, and with a channel that is not ROS's."""

    def texts(*values):
        return b"".join(struct.pack("<I", len(each)) + each for each in values)

    def record(kind, body):
        return struct.pack("<BQ", kind, len(body)) + body

    definition = ROS1.generate_msgdef(IMAGE)[0].encode()
    records = [
        record(3, b"\1\0" + texts(b"sensor_msgs/Image", b"ros1msg", definition)),
        record(3, b"\2\0" + texts(b"foxglove.Log", b"protobuf", b"\xff\x80")),
        record(4, b"\1\0\1\0" + texts(b"/image", b"ros1", b"")),
        *(record(5, struct.pack("<HIQQ", 1, 0, at, at) + data) for at, data in ros1_images()),
    ]
    if chunked:
        head = struct.pack("<QQQI", 0, 0, 0, 0) + texts(b"lz4")
        packed = (lz4.frame.compress(each, content_checksum=True) for each in records)
        records = [record(6, head + struct.pack("<Q", len(each)) + each) for each in packed]
    magic, ending = b"\x89MCAP0\r\n", record(15, bytes(4)) + record(2, bytes(20))
    path.write_bytes(magic + record(1, texts(b"ros1", b"")) + b"".join(records) + ending + magic)
    return path


@pytest.mark.parametrize("chunked", [False, True])
def test_ros_1_messages_in_an_mcap_file_are_read_and_only_damage_is_called_so(chunked, tmp_path):
    file = write_ros1_mcap(tmp_path / "converted.mcap", chunked)
    assert read(file) == WHOLE
    with file.open("r+b") as stream:
        stream.seek(300_000)
        stream.write(bytes(100 if chunked else 70_000))
    found, warnings = read(file)
    assert 0 < len(found) < LENGTH
    assert "damaged" in warnings[0]


def test_a_type_whose_definition_the_recorder_did_not_find_is_no_damage(tmp_path):
    bag = write_bag(tmp_path / "bag")
    with closing(sqlite3.connect(data_file(bag))) as database, database:
        database.execute(
            "UPDATE message_definitions SET encoding = 'unknown', encoded_message_definition = ''"
        )
    assert read(bag) == WHOLE


def test_a_bag_of_h264_is_refused_in_one_message(tmp_path):
    packet = bag_writer.compressed_message(bag_writer.header(1), b"\0\0\0\1\x67", "h264")
    warnings = []
    with (
        open_recording(
            write_bag(tmp_path / "bag", [("/video", 1, packet)] * 9), warn=warnings.append
        ) as bag,
        pytest.raises(ValueError, match=r"'h264' is not decoded.*republish"),
    ):
        list(bag.frames())
    assert not warnings


def test_a_bag_of_video_packets_is_refused_with_the_cure(tmp_path):
    bag = write_bag(tmp_path / "bag", images(range(1)))
    with closing(sqlite3.connect(data_file(bag))) as database, database:
        database.execute("UPDATE topics SET type = 'ffmpeg_image_transport_msgs/msg/FFMPEGPacket'")
    with pytest.raises(ValueError, match=r"FFMPEGPacket, which is not decoded.*republish"):
        read(bag)
