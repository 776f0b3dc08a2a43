import csv

import pytest

from benchmarks.support.clips import clip
from meanshift_tracker_ros import Box
from meanshift_tracker_ros.cli.main import main
from meanshift_tracker_ros.nodes.support.conversions import header_at, polygon_message
from meanshift_tracker_ros.recordings.sources.opening import open_recording
from meanshift_tracker_ros.recordings.writers import bag_writer

from support.rig import NODE, Rig, box_in, image_of
from support.scenes import stamp_at

NAMED, SENT_AFTER = 4, 12


def test_the_node_in_lock_step_and_track_give_the_same_boxes(graph, tmp_path):
    views = list(clip(seed=3, size=(320, 240), length=90, occluder=True))
    with bag_writer.new_bag(tmp_path / "bag") as write:
        for index, view in enumerate(views):
            header = bag_writer.header(stamp_at(index))
            write("/image", stamp_at(index), bag_writer.image_message(header, view.bgr))
        late = bag_writer.polygon_message(bag_writer.header(stamp_at(NAMED)), views[NAMED].box)
        write(f"/{NODE}/target_polygon", stamp_at(SENT_AFTER) + 1, late)
    assert main(["track", str(tmp_path / "bag"), "--output", str(tmp_path / "track.csv")]) == 0
    rows = list(csv.DictReader((tmp_path / "track.csv").read_text().splitlines()))

    rig = Rig(graph)
    with open_recording(tmp_path / "bag") as recording:
        for image, frame in recording.frames():
            rig.show(image_of(image.index, frame.bgr()))
            if image.index == SENT_AFTER:
                header = header_at(stamp_at(NAMED), "camera")
                rig.send("target_polygon", polygon_message(header, views[NAMED].box))
    graph.wait_for(lambda: len(rig.confidences) == len(views))

    assert {row["state"] for row in rows} == {"idle", "tracking", "lost"}
    for row, message, confidence in zip(rows, rig.boxes, rig.confidences, strict=True):
        tracked = (
            Box(*(float(row[name]) for name in "xywh")) if row["state"] == "tracking" else None
        )
        assert box_in(message) == (tracked and pytest.approx(tracked, abs=0.01))
        assert confidence.data == pytest.approx(float(row["confidence"]), abs=1e-3)
