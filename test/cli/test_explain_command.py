from pathlib import Path

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Frame, Tracker
from meanshift_tracker_ros.cli.plots import explain

from support.commands import box_of, csv_rows
from support.scenes import box_of as true_box
from support.scenes import picture, walk

TARGET = "walk", "--box", ",".join(map(str, true_box(20)))


@pytest.fixture(autouse=True)
def footage(tmp_path, monkeypatch):
    """Six frames of a walk, then four without the target."""
    monkeypatch.setattr(explain, "POSITIONS_PER_SIDE", 12)
    (tmp_path / "walk").mkdir()
    for index in range(10):
        image = walk(20 + index) if index < 6 else picture()
        cv2.imwrite(str(tmp_path / f"walk/{index}.png"), image)


@pytest.mark.parametrize("method", ["adaptive", "classic", "ratio"])
@pytest.mark.parametrize(("frame", "state"), [(4, "tracking"), (9, "lost")])
def test_it_draws_what_track_reports(command, method, frame, state):
    command("track", *TARGET, "--method", method)
    outcome = command("explain", *TARGET, "--method", method, "--frame", frame)
    start, _, rest = outcome.out.partition(" at ")
    assert (outcome.code, start) == (0, f"explain.png: frame {frame}, {state}")
    box = [float(value) for value in rest.split(",")[:4]]
    assert box == pytest.approx(box_of(csv_rows()[frame]), abs=0.06)
    assert cv2.imread("explain.png").std() > 20


@pytest.mark.parametrize(
    ("options", "frame"),
    [([], 1), (["--start", 2], 3), (["--frame", 0], 0), (["--frame", "0.1s"], 3)],
)
def test_the_frame_is_a_number_a_time_or_the_first_update(command, options, frame):
    assert f"frame {frame}," in command("explain", *TARGET, "--method", "classic", *options).out


def test_the_figure_shows_the_trackers_own_numbers():
    tracker, frame = Tracker(method="classic"), walk(23)
    tracker.init(walk(20), true_box(20))
    tracker.update(frame)
    *panels, _key = explain.draw(tracker, Frame.of(frame), "").axes
    _, weights, _, histograms, wide, close = panels
    assert all(each.get_title() and each.get_xlabel() and each.get_ylabel() for each in panels)
    shown = weights.images[0].get_array()
    np.testing.assert_allclose(255 * shown, tracker.back_projection(frame))
    for bars, shares in zip(histograms.containers, tracker.histograms(frame), strict=False):
        assert max(bar.get_height() for bar in bars) == pytest.approx(100 * shares.max())
    for axes in (wide, close):
        (steps,) = (line for line in axes.lines if "mean-shift" in line.get_label())
        np.testing.assert_allclose(steps.get_xydata(), tracker.iterates)


def test_each_map_that_the_default_method_climbs_has_a_panel():
    tracker, frame = Tracker(), walk(23)
    tracker.init(walk(20), true_box(20))
    tracker.update(frame)
    panels = {each.get_title(): each for each in explain.draw(tracker, Frame.of(frame), "").axes}
    window, maps = tracker.weight_maps(frame)
    assert len(maps) > 1
    for name, values in maps.items():
        (shown,) = panels[name.capitalize()].images
        np.testing.assert_allclose(shown.get_array(), values)
        assert shown.get_extent()[::3] == pytest.approx(window[:2])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--frame", 10], "ends at frame 9: there is no frame 10"),
        (["--frame", 1, "--start", 3], "no target yet at frame 1"),
        (["-o", "why.csv"], "names no picture format"),
        (["-o", "walk/3.png", "--force"], "is an input"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(command, options, reason):
    assert reason in command("explain", *TARGET, *options).mistake
    assert list(Path().iterdir()) == [Path("walk")]


def test_an_earlier_figure_is_kept(command):
    Path("explain.png").write_text("mine")
    assert "add --force" in command("explain", *TARGET).mistake
    assert Path("explain.png").read_text() == "mine"
