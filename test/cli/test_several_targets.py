import json
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, MultiTracker
from meanshift_tracker_ros.recordings.writers.bag_writer import header, image_message

from support import footage
from support.commands import box_of, csv_rows

LENGTH = 16
BOXES = "--box", "20,40,28,28", "--box", "110,85,28,28"


def boxes_at(index):
    """The second walks the other way, below the first."""
    return footage.true_box(index), Box(110 - 2 * index, 85, 28, 28)


def picture(index):
    image, (x, y, w, h) = footage.picture(index), boxes_at(index)[1]
    image[y : y + h, x : x + w] = 220, 60, 20
    image[y : y + h, x + 10 : x + 18] = 250, 250, 250
    return image


def mot_text(frames=range(LENGTH), ids=(7, 8)):
    return "".join(
        f"{index + 1},{name},{x + 1},{y + 1},{w},{h},1,-1,-1,-1\n"
        for index in frames
        for name, (x, y, w, h) in zip(ids, boxes_at(index), strict=True)
    )


@pytest.fixture(autouse=True)
def pair(tmp_path):
    """In MOTChallenge's layout."""
    for folder in "img1", "gt", "det":
        (tmp_path / "pair" / folder).mkdir(parents=True)
    for index in range(LENGTH):
        cv2.imwrite(str(tmp_path / f"pair/img1/{index + 1:06}.png"), picture(index))
    (tmp_path / "pair/gt/gt.txt").write_text(mot_text())
    (tmp_path / "pair/det/det.txt").write_text(mot_text(range(2, LENGTH, 5), ids=(-1, -1)))


def scores(command, *arguments):
    outcome = command("evaluate", "pair", *arguments, "--json", "-")
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)["mean"]


def test_each_box_gets_an_id_and_the_rows_of_the_python_api(command):
    assert command("track", "pair", *BOXES, "--video", "both.avi", "--bag", "both").code == 0
    tracker, rows = MultiTracker(max_targets=2), csv_rows()
    for box in boxes_at(0):
        tracker.add(picture(0), box)
    results = [each for at in range(1, LENGTH) for each in tracker.update(picture(at)).values()]
    assert [row["id"] for row in rows] == ["1", "2"] * LENGTH
    np.testing.assert_allclose([*map(box_of, rows[2:])], [each.box for each in results], atol=1e-4)
    last = footage.read_messages(Path("both"))["/meanshift_tracker/detections"][-1]
    assert [each.id for each in last.detections] == ["1", "2"]


def test_a_file_of_detections_starts_targets_that_go_on_between_its_frames(command):
    command("track", "pair", "--detections", "pair/det/det.txt")
    rows = csv_rows()
    assert [(row["state"], row["id"]) for row in rows[:2]] == [("idle", "")] * 2
    assert [row["state"] for row in rows[2:]] == ["tracking"] * 2 * (LENGTH - 2)
    assert sorted(box_of(row) for row in rows[2:4]) == list(boxes_at(2))


@pytest.mark.parametrize("box", [["--box", "110,85,28,28"], ["--params", "node.yaml"]])
def test_the_users_box_chooses_among_a_detectors_objects_which_then_correct_it(command, box):
    Path("node.yaml").write_text("initial_box: 110,85,28,28\n")
    stamps = enumerate(map(footage.stamp, range(LENGTH)))
    records = [("/image", time, image_message(header(time), picture(at))) for at, time in stamps]
    records.append(footage.detections("/yolo", 8, a=boxes_at(8)[0], b=boxes_at(8)[1].grown(1.25)))
    bag = footage.write_bag(Path("bag"), records)
    command("track", bag, *box, "--target-topic", "/yolo", "--method", "classic")
    rows = csv_rows()
    assert (box_of(rows[0]), "id" in rows[0]) == (boxes_at(0)[1], False)
    assert boxes_at(LENGTH - 1)[1].contains(Box(*box_of(rows[-1])).centre)
    assert box_of(rows[-1])[2] == pytest.approx(35)


def test_every_output_scores_as_the_run_that_wrote_it(command):
    command("track", "pair", *BOXES, "--mot", "run.txt", "--cvat", "run.xml")
    again = command("track", "pair", *BOXES, "--mot", "run.txt", "--cvat", "run.xml", "--force")
    assert again.code == 0
    recorded = [f"--recorded={name}" for name in ("track.csv", "run.txt", "run.xml")]
    found = scores(command, *recorded, "--method", "adaptive,recipe", "--html", "report.html")
    figures = [(each["idf1"], each["mota"], each["switches"]) for each in found.values()]
    assert figures == [(1, 1, 0)] * 4
    assert "<th>IDF1</th>" in Path("report.html").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_evaluate_counts_the_frames_before_the_first_detection_and_a_trade_of_ids(command, jobs):
    Path("traded.txt").write_text(mot_text(range(12)) + mot_text(range(12, LENGTH), ids=(8, 7)))
    given = "--detections", "pair/det/det.txt", "--recorded", "traded.txt", "--bins", "8,16"
    found = scores(command, *given, "--jobs", jobs)
    assert found["adaptive bins=8"]["mota"] == found["adaptive bins=16"]["mota"] == 14 / 16
    assert (found["traded.txt"]["idf1"], found["traded.txt"]["switches"]) == (12 / 16, 2)


def test_one_object_is_chosen_by_its_id_for_evaluate_and_explain_alike(command):
    assert scores(command, "--truth-id", 8)["adaptive"]["auc"] > 0.7
    outcome = command("explain", "pair", "--truth-id", 8, "--frame", 0)
    assert "at 110.0,85.0,28.0,28.0" in outcome.out


def test_cvat_gets_keyframes_where_a_track_begins_ends_and_goes_outside(command, tmp_path):
    walk = footage.write_sequence(tmp_path / "walk", hidden=range(7, 9))
    options = "--cvat", "run.xml", "--label", "<cat> & dog", "--keyframe-every", 10
    command("track", walk, "--box", footage.FIRST_BOX, "--method", "classic", *options)
    (track,) = ElementTree.parse("run.xml").iter("track")
    keyframes = [(int(b.get("frame")), b.get("outside")) for b in track if b.get("keyframe") == "1"]
    assert keyframes == [(at, "1" if at == 7 else "0") for at in (0, 6, 7, 9, 10, 20, 23)]
    assert (track.get("label"), track[0].get("xbr")) == ("<cat> & dog", "48.00")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("track pair --box 1,1,9,9 --box 50,50,9,9 --max-targets 1", "but max_targets is 1"),
        ("track pair --box 20,40,28,28 --box 500,50,9,9", "outside the 160x120 image"),
        ("track pair --box 20,40,28,28 -o - --mot -", "named for two outputs"),
        ("track pair --box 20,40,28,28 -o run.xml", "give --cvat run.xml"),
        ("evaluate pair --box 20,40,28,28", "choose a --truth-id from: 7, 8"),
        ("evaluate pair --recorded pair/det/det.txt", "need an id each"),
    ],
)
def test_a_mistake_gets_one_line(command, arguments, reason):
    assert reason in command(*arguments.split()).mistake


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("GroundTruth.CSV", "1,2,3,4"),
        ("walk.groundtruth.txt", "1,2,3,4"),
        ("GT.txt", "1,1,1,2,3,4"),
        ("mine.txt", "1,2,3,4"),
        ("mine.csv", "frame,x,y,w,h\n0,1,2,3,4"),
        ("mended.txt", "<annotations><meta><dumped>today</dumped></meta></annotations>"),
    ],
)
def test_not_even_force_replaces_labels(command, name, text):
    Path(name).write_text(text)
    assert "holds labels" in command("track", "pair", *BOXES, "-o", name, "--force").mistake
    assert Path(name).read_text() == text
