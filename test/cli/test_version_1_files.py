"""What version 0.1.0 wrote, in test/data/version_1, still opens whole. Never regenerate it."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from meanshift_tracker_ros.evaluation.parameter_file import read_parameters
from meanshift_tracker_ros.following.settings import FollowerSettings, LocatorSettings
from meanshift_tracker_ros.recordings.labels.boxes import as_labels
from meanshift_tracker_ros.recordings.labels.ground_truth import TruthOptions, read_truth
from meanshift_tracker_ros.recordings.sources.opening import open_recording

from support.footage import read_messages

DATA = Path(__file__).parents[1] / "data" / "version_1"
TRUTH = {frame: None if frame == 5 else (10 + 2 * frame, 14, 16, 20) for frame in range(8)}
TRACK = "track", "converted", "--box", "12,14,16,20", "--start", 1, "--method", "classic"


@pytest.fixture(autouse=True)
def _copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA, tmp_path, dirs_exist_ok=True))


def labels(bag, source=None):
    with open_recording(bag, warn=pytest.fail) as recording:
        assert len(list(recording.frames())) == len(TRUTH)
        return as_labels(read_truth(recording, TruthOptions(source)).objects)


def parameters(name):
    return yaml.safe_load(Path(name).read_text())["/**"]["ros__parameters"]


@pytest.mark.parametrize("bag", ["converted", "converted_mcap"])
def test_a_converted_bag(bag):
    assert labels(bag) == TRUTH


def test_a_csv_of_labels_and_one_of_a_track():
    assert labels("converted", "labels.csv") == {frame: TRUTH[frame] for frame in (0, 3, 5)}
    track = labels("converted", "track.csv")
    assert (list(track), track[2], track[5]) == ([*range(1, 8)], (13.2642, 14, 16, 20), None)


def test_track_writes_the_same_csv_and_bag_with_the_parameter_file(command):
    outcome = command(*TRACK, "--params", "tracker.yaml", "-o", "new.csv", "--bag", "new")
    assert (outcome.code, "warning" in outcome.err) == (0, False)
    assert Path("new.csv").read_text() == Path("track.csv").read_text()
    assert read_messages(Path("new")) == read_messages(Path("results"))


def test_scores_keep_every_key_and_its_value(command):
    def leaves(content, path=()):
        if not isinstance(content, dict | list):
            return {} if "fps" in path else {path: content}
        items = content.items() if isinstance(content, dict) else enumerate(content)
        return {at: leaf for key, each in items for at, leaf in leaves(each, (*path, key)).items()}

    trackers = "--method", "classic", "--recorded", "track.csv"
    command("evaluate", "converted", *trackers, "--json", "new.json")
    old, new = (leaves(json.loads(Path(name).read_text())) for name in ("scores.json", "new.json"))
    assert {path: new[path] for path in old} == pytest.approx(old)


def test_every_parameter_is_still_taken():
    assert read_parameters(Path("tracker.yaml"), pytest.fail) == parameters("tracker.yaml")
    old, taken = parameters("follow.yaml"), {}
    for group in LocatorSettings, FollowerSettings:
        taken |= vars(group(**group.picked_from(old)))
    assert old.items() <= taken.items()
