import json
import os
import re
import signal
import time
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.recordings.writers import bag_writer

from support import footage
from support.commands import finished, spawn
from support.footage import FIRST_BOX, LENGTH, images, polygons, true_box, write_bag, write_sequence

TRUTH = {index: true_box(index) for index in range(LENGTH)}
PERFECT_AUC = 20 / 21


@pytest.fixture
def evaluate(command):
    """Gives the outcome, and the JSON's recordings by name."""

    def run(*arguments):
        outcome = command("evaluate", *arguments, "--json", "out.json", "--force")
        recordings = json.loads(Path("out.json").read_text())["recordings"]
        return outcome, {each["name"]: each for each in recordings}

    return run


def test_a_sequence_a_bag_and_a_csv_of_the_same_labels_score_alike(evaluate, tmp_path):
    write_sequence(tmp_path / "all" / "walk")
    write_bag(tmp_path / "all" / "polygons", images() + polygons("/ground_truth", TRUTH))
    seen = [footage.detections("/truth", index, ann=box) for index, box in TRUTH.items()]
    write_bag(tmp_path / "all" / "detections", images() + seen, "mcap")
    rows = "".join(f"{index},{','.join(map(str, box))}\n" for index, box in TRUTH.items())
    (write_bag(tmp_path / "all" / "csv") / "groundtruth.csv").write_text(f"frame,x,y,w,h\n{rows}")
    outcome, found = evaluate("all", "--method", "classic")
    (auc,) = {each["trackers"]["classic"]["auc"] for each in found.values()}
    assert (outcome.code, len(found), auc > 0.7) == (0, 4, True)
    assert re.search(rf"mean of 4 +classic +{auc:.3f}", outcome.out)


def test_sparse_labels_start_the_tracker_and_unlabelled_frames_cost_nothing(evaluate, tmp_path):
    Path("few.csv").write_text("frame,x,y,w,h\n4,32,42,28,28\n20,80,50,28,28\n")
    _, found = evaluate(write_bag(tmp_path / "bag"), "--truth", "few.csv", "--method", "classic")
    scores = found["bag"]["trackers"]["classic"]
    assert (scores["frames"], scores["failures"]) == (LENGTH - 4, [])
    assert scores["long_term_precision"] == scores["long_term_recall"] > 0.7


def test_the_one_label_that_starts_the_tracker_passes_no_minimum(command, tmp_path):
    Path("one.csv").write_text(f"frame,x,y,w,h\n0,{FIRST_BOX}\n")
    outcome = command("evaluate", write_bag(tmp_path / "b"), "--truth", "one.csv", "--min-auc", 0.9)
    assert "needs ground truth after the start" in outcome.mistake


def test_several_values_of_a_setting_are_compared_and_the_best_is_marked(evaluate, tmp_path):
    walk = write_sequence(tmp_path / "walk", hidden=range(10, 13))
    settings = "--bins", "8,16", "--min-confidence", "0.5,1", "--kernel", "normal"
    outcome, found = evaluate(walk, "--method", "classic,recipe", *settings, "--html", "r.html")
    trackers = found["walk"]["trackers"]
    timid = trackers["classic bins=8 min_confidence=1.0"]
    assert len(trackers) == 4 + 1
    assert (timid["settings"]["bins"], timid["settings"]["kernel"]) == (8, "normal")
    assert timid["missed"] > 0.5 > trackers["classic bins=8 min_confidence=0.5"]["missed"]
    best = max(trackers, key=lambda name: trackers[name]["auc"])
    assert best in re.search("Best by AUC: .*", outcome.out)[0]
    assert f"<mark>{trackers[best]['auc']:.3f}</mark>" in Path("r.html").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_person_gets_a_run_that_goes_on_after_they_left(evaluate, jobs, tmp_path):
    (folder := tmp_path / "hall").mkdir()
    stays = {"1": (20, 100), "2": (100, 40)}  # x, and the frames in view
    rows = []
    for frame in range(100):
        image = np.full((120, 160, 3), 120, np.uint8)
        for name, (x, length) in stays.items():
            if frame < length:
                image[30:90, x : x + 20] = (0, 0, 255) if name == "1" else (255, 0, 0)
                rows.append(f"{frame + 1},{name},{x + 1},31,20,60,1,1,1\n")
        cv2.imwrite(str(folder / f"{frame}.png"), image)
    (folder / "gt.txt").write_text("".join(rows))
    outcome, found = evaluate(folder, "--people", "--method", "classic,recipe", "--jobs", jobs)
    ours, blind = found["hall #2"]["trackers"].values()
    assert (ours["held"], ours["wrong"], ours["after"]) == (1, 0, 0)
    assert (blind["held"], blind["wrong"], blind["after"]) == (1, 0.6, 1)
    assert found["hall #1"]["trackers"]["classic"]["after"] is None
    assert re.search(r"mean of 2 +recipe +100.0% +30.0% +100.0%", outcome.out)


def test_methods_parameter_files_and_opencv_stand_side_by_side_on_any_cores(evaluate, tmp_path):
    Path("timid.yaml").write_text("method: classic\nmin_confidence: 1")
    arguments = write_sequence(tmp_path / "walk"), "--method", "classic,recipe", "--params"
    alone, shared = (
        evaluate(*arguments, "timid.yaml", "--jobs", jobs)[1]["walk"]["trackers"] for jobs in (1, 2)
    )
    assert list(alone) == list(shared) == ["classic", "recipe", "timid.yaml"]
    assert alone["timid.yaml"]["f_score"] < 0.2 < alone["classic"]["f_score"]
    for name in alone:
        assert alone[name].pop("fps") > 0 < shared[name].pop("fps")
    assert alone == shared


def test_live_boxes_are_scored_and_a_dropped_frame_keeps_the_last(evaluate, tmp_path):
    live = polygons("/meanshift_tracker/bbox", {0: None, **{at: TRUTH[at] for at in range(2, 12)}})
    confidence = bag_writer.message("std_msgs/msg/Float32", data=0.75)
    live += [("/meanshift_tracker/confidence", time + 1, confidence) for _, time, _ in live]
    _, found = evaluate(write_bag(tmp_path / "bag", images() + polygons("/gt", TRUTH) + live))
    scores = found["bag"]["trackers"]["recorded"]
    assert (scores["frames"], scores["mean_confidence"], scores["fps"]) == (LENGTH - 2, 0.75, None)
    assert scores["success_curve"][19] == pytest.approx(10 / (LENGTH - 2))
    assert scores["failures"] == [{"first": 19, "last": LENGTH - 1, "what": "off the target"}]


def test_a_result_file_is_scored_and_can_be_held_to_a_minimum(evaluate, tmp_path):
    source = write_sequence(tmp_path / "walk")
    Path("exact.txt").write_text((source / "groundtruth_rect.txt").read_text())
    Path("still.txt").write_text(f"{FIRST_BOX}\n" * LENGTH)
    files = "--recorded", "exact.txt", "--recorded", "still.txt"
    outcome, found = evaluate(source, *files, "--min-auc", "0.5")
    assert found["walk"]["trackers"]["exact.txt"]["auc"] == pytest.approx(PERFECT_AUC)
    assert (outcome.code, outcome.err.count("is below 0.5"), "still" in outcome.err) == (1, 1, True)


@pytest.mark.parametrize(("minimum", "code"), [(0.5, 0), (0.96, 1)])
def test_min_auc_sets_the_exit_code(command, tmp_path, minimum, code):
    assert command("evaluate", write_sequence(tmp_path / "walk"), "--min-auc", minimum).code == code


def test_a_reader_that_leaves_early_costs_no_file_and_no_verdict(tmp_path):
    arguments = write_sequence(tmp_path / "walk"), "--json", tmp_path / "out.json", "--min-auc", 1
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert finished(spawn("evaluate", *arguments, stdout=pipe)).code == 1
    assert json.loads((tmp_path / "out.json").read_text())["mean"]


def test_without_truth_the_report_shows_lost_spells_and_min_auc_cannot_pass(evaluate, tmp_path):
    target = footage.region("/meanshift_tracker/target", 1, true_box(0))
    bag = write_bag(tmp_path / "bag", [target, *images(hidden=range(10, 13))])
    outcome, found = evaluate(bag, "--method", "classic", "--html", "r.html", "--min-auc", "0")
    scores, page = found["bag"]["trackers"]["classic"], Path("r.html").read_text()
    assert (scores["auc"], scores["lost_intervals"]) == (None, [[10, 12]])
    assert "lost, frames 10-12 (0.4-0.5 s)" in outcome.out
    assert "<b>lost</b> frames 10-12" in page
    assert page.count("data:image/jpeg") >= 5
    assert "needs ground truth" in outcome.mistake


def test_without_truth_a_run_that_left_its_target_is_marked_and_ranked_last(evaluate, tmp_path):
    write_sequence(tmp_path / "all" / "a_gone", hidden=range(14, LENGTH))
    write_sequence(tmp_path / "all" / "b_whole")
    for labels in tmp_path.glob("all/*/groundtruth_rect.txt"):
        labels.unlink()
    blind = "--method", "classic", "--min-confidence", 0
    outcome, found = evaluate("all", "--box", FIRST_BOX, *blind, "--html", "r.html")
    gone, whole = (each["trackers"]["classic"] for each in found.values())
    assert (gone["lost_share"], gone["doubtful_intervals"]) == (0, [[14, LENGTH - 1]])
    assert (whole["doubtful_share"], whole["trust"] > 0.8 > gone["trust"]) == (0, True)
    for text in outcome.out, Path("r.html").read_text():
        assert text.index("b_whole") < text.index("a_gone")
    assert "<b>doubtful</b> frames 14-23" in Path("r.html").read_text()


def test_the_report_shows_a_small_target_enlarged(command, tmp_path):
    (folder := tmp_path / "far").mkdir()
    image = np.full((1080, 1920, 3), 120, np.uint8)
    image[500:516, 900:916] = 0, 0, 255
    cv2.imwrite(str(folder / "0.png"), image)
    command("evaluate", folder, "--box", "900,500,16,16", "--method", "classic", "--html", "r.html")
    jpeg = b64decode(re.search('jpeg;base64,(.*?)"', Path("r.html").read_text())[1])
    shown = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.countNonZero(cv2.inRange(shown, (0, 0, 200), (60, 60, 255))) > 60 * 60


def test_a_bad_recording_is_reported_and_the_rest_reach_a_page_that_stands_alone(
    evaluate, tmp_path
):
    name = "<b onclick='x'>$1 & é"
    write_sequence(tmp_path / "all" / name, hidden=range(10, 14))
    (tmp_path / "all" / "broken.mcap").write_bytes(b"nothing")
    outcome, found = evaluate("all", "--method", "classic,recipe", "--html", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "broken.mcap is not a readable bag" in outcome.mistake
    assert found["broken.mcap"]["error"] in page
    assert found[name]["trackers"]["classic"]["auc"] > 0.6
    assert "<b>tracking with the target absent</b> frames 10-13" in page
    assert "<b onclick" not in page
    assert page.count("data:image/svg+xml") == 2
    assert all(link.startswith(("data:", "#")) for link in re.findall('(?:src|href)="(.*?)"', page))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("walk --method magic", "no method 'magic'; choose from"),
        ("walk --method vit", "vit"),
        ("walk --weights walk", "the weights of no tracker"),
        ("walk --bins 8,many", "invalid int value"),
        ("walk --bins 8,99", "bins must be from 2 to 64"),
        ("walk --people", "--people needs labels with ids"),
        ("walk --truth none.txt", "none.txt"),
        ("walk --min-auc 55", "from 0 to 1"),
        ("walk --start 99", "past the end"),
        ("walk --json walk/groundtruth_rect.txt --force", "is an input"),
        ("walk walk/img --truth walk/groundtruth_rect.txt", "fits one recording"),
    ],
)
def test_a_mistake_gets_one_line(command, tmp_path, arguments, reason):
    write_sequence(tmp_path / "walk")
    assert reason in command("evaluate", *arguments.split()).mistake


def test_without_a_target_it_names_both_ways_to_give_one(tmp_path):
    (tmp_path / "all").mkdir()
    videos = [footage.write_video(tmp_path / "all" / name, 2) for name in ("a.avi", "b.avi")]
    for source in (videos[0], "all"):
        outcome = finished(spawn("evaluate", source, cwd=tmp_path))
        assert outcome.code == 2
        assert "add --box x,y,w,h, or name its labels with --truth" in outcome.err


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_the_frames_that_were_scored(jobs, tmp_path):
    source = footage.write_long_still(tmp_path / "long")
    # A pipe opens for writing once the command has come to read it: at the second frame.
    (pipe := source / "1.png").unlink()
    os.mkfifo(pipe)
    arguments = source, "--box", FIRST_BOX, "--method", "classic,ratio", "--json", "-"
    process = spawn("evaluate", *arguments, "--jobs", jobs, start_new_session=True)
    interrupted = False
    while process.poll() is None:
        time.sleep(0.01)
        with suppress(OSError):
            os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
            if not interrupted:
                os.killpg(process.pid, signal.SIGINT)
                interrupted = True
    outcome = finished(process)
    (found,) = json.loads(outcome.out)["recordings"]
    assert outcome.code == 130
    assert 0 < max(each["frames"] for each in found["trackers"].values()) < footage.LONG
