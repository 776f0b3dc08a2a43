import json
import os
import signal
from pathlib import Path

import pytest

from meanshift_tracker_ros.evaluation import report
from meanshift_tracker_ros.recordings.sources.image_folder import ImageFolder
from meanshift_tracker_ros.recordings.sources.stream import StoredImage

from support.commands import csv_rows
from support.footage import FIRST_BOX, LENGTH, read_messages, write_sequence


@pytest.fixture
def walk(tmp_path):
    return write_sequence(tmp_path / "walk")


@pytest.fixture
def ctrl_c_at_frame_5(monkeypatch):
    decode = StoredImage.frame

    def frame(image):
        if image.index == 5:
            os.kill(os.getpid(), signal.SIGINT)
        return decode(image)

    monkeypatch.setattr(StoredImage, "frame", frame)


def test_track_keeps_the_older_files_and_each_partial_result(command, walk, ctrl_c_at_frame_5):
    older = Path("track.csv"), Path("out.avi")
    for file in older:
        file.write_text("whole")
    for name in ("track.partial.csv", "track.partial_2.csv"):
        outcome = command("track", walk, "--box", FIRST_BOX, "--video", "out.avi", "--force")
        assert (outcome.code, name in outcome.err, len(csv_rows(name))) == (130, True, 6)
    assert [file.read_text() for file in older] == ["whole"] * 2
    assert Path("out.partial.avi").stat().st_size


def test_convert_keeps_the_older_bag(command, walk, request):
    command("convert", walk, "-o", "bag")
    request.getfixturevalue("ctrl_c_at_frame_5")
    assert "bag.partial" in command("convert", walk, "-o", "bag", "--force").err
    lengths = [len(read_messages(Path(name))["/image"]) for name in ("bag", "bag.partial")]
    assert lengths == [LENGTH, 6]


def test_ctrl_c_is_the_proper_end_of_a_live_stream(command, walk, ctrl_c_at_frame_5, monkeypatch):
    monkeypatch.setattr(ImageFolder, "live", True)
    Path("track.csv").write_text("older")
    command("track", walk, "--box", FIRST_BOX, "--force")
    assert len(csv_rows()) == 6


def test_evaluate_keeps_the_older_figures(command, walk, ctrl_c_at_frame_5):
    Path("scores.json").write_text("whole")
    assert command("evaluate", walk, "--json", "scores.json", "--force").code == 130
    assert Path("scores.json").read_text() == "whole"
    assert json.loads(Path("scores.partial.json").read_text())["mean"]


def test_ctrl_c_while_the_report_is_drawn_counts_too(command, walk, monkeypatch):
    monkeypatch.setattr(report, "page", lambda *_: signal.raise_signal(signal.SIGINT) or "part")
    Path("report.html").write_text("whole")
    assert command("evaluate", walk, "--html", "report.html", "--force").code == 130
    assert Path("report.html").read_text() == "whole"
    assert Path("report.partial.html").read_text() == "part"
