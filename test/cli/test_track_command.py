import signal
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, Tracker
from meanshift_tracker_ros.recordings.sources.opening import open_recording
from meanshift_tracker_ros.recordings.writers import bag_writer
from meanshift_tracker_ros.targeting.messages import polygon_bounds

from support import footage
from support.commands import box_of, csv_rows, finished, spawn
from support.footage import FIRST_BOX, LENGTH, images, stamp, true_box, write_bag


@pytest.fixture
def bag(tmp_path):
    return write_bag(tmp_path / "bag")


def states(rows):
    return [row["state"] for row in rows]


def ends_on_the_target(rows):
    return Box(*box_of(rows[-1])).iou(true_box(LENGTH - 1)) > 0.5


def test_the_csv_has_a_row_a_frame_and_equals_the_python_api(command, bag):
    assert command("track", bag, "--box", FIRST_BOX, "--output", "out.csv").code == 0
    tracker, rows = Tracker(), csv_rows("out.csv")
    results = [tracker.init(footage.picture(0), true_box(0))]
    results += [tracker.update(footage.picture(index)) for index in range(1, LENGTH)]
    assert ",".join(rows[0]) == "frame,stamp,x,y,w,h,confidence,state"
    assert (rows[1]["frame"], rows[1]["stamp"]) == ("1", "1700000000.163456789")
    np.testing.assert_allclose(list(map(box_of, rows)), [each.box for each in results], atol=1e-4)
    assert states(rows) == ["tracking"] * LENGTH


@pytest.mark.parametrize("start", ["5", "0.2s"])
def test_frames_before_the_start_are_idle(command, bag, start):
    command("track", bag, "--box", "35,42,28,28", "--start", start)
    assert states(csv_rows()) == ["idle"] * 5 + ["tracking"] * (LENGTH - 5)
    assert box_of(csv_rows()[5]) == true_box(5)


def test_a_box_may_overhang_the_left_edge(command, bag):
    out = command("track", bag, "--box", "-5,40,53,28", "-o", "-").out
    assert "0.0000,40.0000,48.0000,28.0000" in out.splitlines()[1]


def test_a_point_selects_the_target(command, bag):
    command("track", bag, "--point", "34,45")
    assert true_box(LENGTH - 1).contains(Box(*box_of(csv_rows()[-1])).centre)


def test_a_picture_selects_the_target(command, bag):
    cv2.imwrite("target.png", footage.picture(0)[40:68, 20:48])
    command("track", bag, "--target-image", "target.png")
    assert ends_on_the_target(csv_rows())


def test_recorded_targets_act_in_bag_order_and_a_bad_one_is_only_reported(command, tmp_path):
    elsewhere = Box(110, 80, 30, 30)
    targets = [
        footage.region("/meanshift_tracker/target", stamp(2) + 1, elsewhere),
        *footage.polygons(
            "/meanshift_tracker/target_polygon", {6: true_box(6)}, 4 * footage.PERIOD + 1
        ),
        footage.region("/meanshift_tracker/target", stamp(15) + 1, Box(900, 900, 9, 9)),
    ]
    outcome, rows = command("track", write_bag(tmp_path / "bag", images() + targets)), csv_rows()
    assert states(rows)[:4] == ["idle"] * 3 + ["tracking"]
    assert Box(*box_of(rows[10])).iou(true_box(10)) == 0
    assert Box(*box_of(rows[11])).iou(true_box(11)) > 0.6
    assert ends_on_the_target(rows)
    assert (outcome.code, "outside the 160x120 image" in outcome.err) == (0, True)


def test_a_detectors_own_topic_can_be_named(command, tmp_path):
    seen = footage.detections("/yolo", 3, ann=true_box(3))
    command("track", write_bag(tmp_path / "bag", [*images(), seen]), "--target-topic", "yolo")
    assert ends_on_the_target(csv_rows())


def test_flags_override_the_nodes_parameter_file_which_may_hold_the_target(command, bag):
    settings = f"method: classic, min_confidence: 1, initial_box: [{FIRST_BOX}], autostart: true"
    Path("node.yaml").write_text(f"/**: {{ros__parameters: {{{settings}}}}}")
    command("track", bag, "--params", "node.yaml")
    command("track", bag, "--params", "node.yaml", "--min-confidence", "0.1", "-o", "flag.csv")
    assert (states(csv_rows())[-1], states(csv_rows("flag.csv"))[-1]) == ("lost", "tracking")


def test_a_bad_frame_is_reported_and_the_target_stays(command, tmp_path):
    records = images()
    records[4][2].encoding = "nonsense"
    outcome = command("track", write_bag(tmp_path / "bag", records), "--box", FIRST_BOX)
    assert "frame 4 is skipped" in outcome.err
    assert [int(row["frame"]) for row in csv_rows()] == [*range(4), *range(5, LENGTH)]
    assert ends_on_the_target(csv_rows())


def test_the_video_and_the_bag_agree_with_the_csv(command, tmp_path):
    source = write_bag(tmp_path / "bag", images(hidden=range(16, LENGTH)))
    command("track", source, "--box", FIRST_BOX, "--video", "out.mp4", "--bag", "run #2")
    rows = csv_rows()
    with open_recording("out.mp4") as video:
        assert (len(list(video.frames())), round(video.frame_rate())) == (LENGTH, 25)
    written = footage.read_messages(Path("run #2").rename("plain"))
    boxes, confidences, changes = (
        written[f"/meanshift_tracker/{name}"] for name in ("bbox", "confidence", "state")
    )
    assert [each.data for each in changes] == ["tracking", "lost"]
    assert [len(each.polygon.points) for each in boxes] == [4 * (s != "lost") for s in states(rows)]
    assert polygon_bounds(boxes[9]) == pytest.approx(box_of(rows[9]), abs=1e-3)
    assert boxes[9].header == bag_writer.header(stamp(9))
    assert confidences[9].data == pytest.approx(float(rows[9]["confidence"]), abs=1e-5)


def test_without_target_or_display_the_frame_becomes_a_picture_outside_the_source(tmp_path):
    folder = footage.write_sequence(tmp_path) / "img"
    (tmp_path / "img_frame_3.png").write_text("mine")
    line = finished(spawn("track", ".", "--start", "3", cwd=folder)).mistake
    assert "img_frame_3_2.png, and add --box" in line
    assert cv2.imread(str(tmp_path / "img_frame_3_2.png")).shape[1] > 600
    assert len(list(folder.iterdir())) == LENGTH


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("nowhere --box 1,1,9,9", "'nowhere' does not exist"),
        ("bag --box 1,2,3", "expected the numbers x,y,w,h"),
        ("bag --box 1,2,0,4", "is empty"),
        ("bag --box 0.2,0.3,0.1,0.4", "looks normalised to 0..1"),
        ("bag --box 500,500,9,9", "outside the 160x120 image"),
        ("bag --point 500,5", "outside the 160x120 image"),
        ("bag --box 1,1,9,9 --start 24", "frame 24 is past the end"),
        ("bag --box 1,1,9,9 --start soon", "a frame number or a time"),
        ("bag --box 1,1,9,9 --bins 1", "bins must be from"),
        ("bag --box 1,1,9,9 --video out.gif", "must end in one of"),
        ("bag --box 1,1,9,9 --video track.csv", "named for two outputs"),
        ("bag --box 1,1,9,9 -o out.mp4", "give --video out.mp4"),
        ("bag --box 1,1,9,9 --bag bag --force", "is an input"),
        ("bag --box 1,1,9,9 -o bag/bag.db3 --force", "is an input"),
        ("bag --box 1,1,9,9 --params none.yaml", "none.yaml"),
        ("bag --target-image bag/metadata.yaml", "no picture"),
        ("bag --target-topic /camera/image", "no target topic"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(command, bag, arguments, reason):
    assert reason in command("track", *arguments.split()).mistake
    assert list(bag.parent.iterdir()) == [bag]


def test_an_output_is_replaced_only_when_forced_and_only_by_a_run_that_works(command, bag):
    Path("track.csv").write_text("mine")
    assert "--force" in command("track", bag, "--box", FIRST_BOX).mistake
    assert command("track", bag, "--box", "500,500,9,9", "--force").mistake
    assert Path("track.csv").read_text() == "mine"
    assert command("track", bag, "--box", FIRST_BOX, "--force").code == 0
    assert len(csv_rows()) == LENGTH


def test_force_never_removes_a_folder_of_other_things(command, bag):
    other = write_bag(bag.with_name("other"))
    assert "is a folder" in command("track", bag, "-o", other, "--force").mistake
    (other / "notes.txt").write_text("mine")
    assert "is a folder" in command("track", bag, "--bag", other, "--force").mistake


@pytest.mark.parametrize("output", ["--video out.mp4", "--video out.avi", "--bag out"])
def test_a_full_disk_is_no_success(bag, output):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    arguments = "track", bag, "--box", FIRST_BOX, *output.split()
    outcome = finished(spawn(*arguments, before=limit, cwd=bag.parent))
    assert (outcome.code, "out" in outcome.err.splitlines()[-1]) == (2, True)
    assert list(bag.parent.iterdir()) == [bag]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_what_was_tracked(number, tmp_path):
    source = footage.write_long_still(tmp_path / "long")
    outputs = "--video", "out.avi", "--bag", "out"
    process = spawn("track", source, "--box", FIRST_BOX, *outputs, cwd=tmp_path)
    while process.poll() is None and not any(tmp_path.glob(".partial*/out.avi")):
        time.sleep(0.01)
    process.send_signal(number)
    outcome, rows = finished(process), csv_rows(tmp_path / "track.csv")
    assert (outcome.code, f"interrupted after {len(rows)} frames" in outcome.err) == (130, True)
    assert len(footage.read_messages(tmp_path / "out")["/meanshift_tracker/bbox"]) == len(rows) > 0
    with open_recording(tmp_path / "out.avi") as video:
        assert len(list(video.frames())) == len(rows)
