import os
from pathlib import Path

import pytest

from benchmarks.support.runs import run_tracker
from meanshift_tracker_ros.evaluation.metrics import score
from meanshift_tracker_ros.evaluation.peers import available_peers, make_peer

from support.footage import picture, true_box

# With a folder of their weights, OpenCV's networks are tested too.
WEIGHTS = Path(folder) if (folder := os.environ.get("MEANSHIFT_WEIGHTS")) else None


@pytest.mark.parametrize("name", available_peers(WEIGHTS))
def test_each_of_opencvs_trackers_follows_an_easy_target(name):
    trace = run_tracker(make_peer(name, WEIGHTS), map(picture, range(8)), true_box(0))
    assert score(trace, {index: true_box(index) for index in range(8)}).precision > 0.8


def test_mil_is_kept_from_a_box_that_would_hang_it():
    with pytest.raises(ValueError, match="6 pixels a side"):
        make_peer("mil").init(picture(0), (30, 50, 3, 3))


def test_a_tracker_that_opencv_lacks_is_refused_with_those_it_has():
    with pytest.raises(ValueError, match="only recipe, camshift"):
        make_peer("goturn")


def test_weights_that_are_no_network_are_refused(tmp_path):
    (tmp_path / "vit.onnx").write_text("not a network")
    with pytest.raises(ValueError, match=r"cannot load the weights|has no tracker 'vit'"):
        make_peer("vit", tmp_path).init(picture(0), true_box(0))
