from pathlib import Path

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import segment
from meanshift_tracker_ros.cli.plots.segment import draw
from meanshift_tracker_ros.imaging.frame import Frame

from support.scenes import walk


@pytest.fixture
def image(tmp_path):
    cv2.imwrite(str(tmp_path / "in.png"), walk(0))
    return walk(0)


def test_outputs_hold_the_librarys_segments(command, image):
    outcome = command(
        "segment", "in.png", "--range-bandwidth", 12, "--painted", "p.png", "--arrays", "a.npz"
    )
    expected = segment(image, range_bandwidth=12)
    assert outcome[:2] == (0, f"segments.png: {len(expected.modes)} segments\n")
    assert cv2.imread("segments.png").std() > 20
    np.testing.assert_array_equal(cv2.imread("p.png"), expected.bgr())
    with np.load("a.npz") as arrays:
        np.testing.assert_array_equal(arrays["labels"], expected.labels)
        np.testing.assert_array_equal(arrays["modes"], expected.modes)


@pytest.mark.parametrize(
    "pixels", [walk(0)[..., 1], np.uint8([[0, 0]]), np.uint8([[[9, 9, 200]] * 2])]
)
def test_grey_and_tiny_pictures_are_drawn(command, pixels):
    cv2.imwrite("in.png", pixels)
    assert command("segment", "in.png", "--space", "colour", "-o", "out.svg").code == 0
    assert "L* (black to white)" in Path("out.svg").read_text(encoding="utf-8")


def test_the_figure_marks_each_mode_on_labelled_axes(image):
    segments = segment(image, space="colour")
    figure = draw(Frame.of(image), segments)
    assert all(axes.get_xlabel() and axes.get_ylabel() for axes in figure.axes)
    marks = figure.axes[2].collections[-1].get_offsets()
    assert sorted(marks.tolist()) == sorted(segments.modes[:, 1:].tolist())


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["missing.png"], "missing.png: No such file"),
        (["notes.txt"], "no picture"),
        (["in.png", "-o", "notes.txt"], "add --force"),
        (["in.png", "--painted", "in.png", "--force"], "is an input"),
        (["in.png", "-o", "out.csv"], "names no picture format"),
        (["in.png", "--painted", "out.csv"], "names no picture format"),
        (["in.png", "--min-size", "0"], "min_size must be from 1"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(command, image, arguments, reason):
    Path("notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert reason in command("segment", *arguments).mistake
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
