"""A bag with known boxes, and what must come out when it is played into the tracker."""

import numpy as np

from meanshift_tracker_ros.imaging.messages import stamp_of
from meanshift_tracker_ros.recordings.writers import bag_writer

from .rig import box_in
from .scenes import PERIOD, box_of, stamp_at, walk

LENGTH = 60
WALK_BOXES = [box_of(index) for index in range(LENGTH)]


def write_bag(path, frames=None):
    """The frames, or else the walk, on /camera/image_raw."""
    with bag_writer.new_bag(path) as write:
        for index, pixels in enumerate(frames or map(walk, range(LENGTH))):
            header = bag_writer.header(stamp_at(index), "optical")
            write("/camera/image_raw", stamp_at(index), bag_writer.image_message(header, pixels))
    return path


def assert_followed(outputs, true_boxes=WALK_BOXES):
    """Wait for the last frame's answer, then check all that was published."""
    last = stamp_at(len(true_boxes) - 1)
    graph, boxes = outputs.graph, outputs.boxes
    graph.wait_for(lambda: boxes and stamp_of(boxes[-1].header) == last, "the last frame's box")
    graph.wait_for(lambda: outputs.confidences and "tracking" in outputs.states, "the others")
    indices = [(stamp_of(each.header) - stamp_at(0)) / PERIOD for each in boxes]
    assert indices == sorted(set(indices))
    assert all(index.is_integer() for index in indices), "stamps are the images' own"
    assert len(indices) > len(true_boxes) / 2, indices
    assert {each.header.frame_id for each in boxes} == {"optical"}
    overlaps = [
        box_in(each).iou(true_boxes[int(index)]) if box_in(each) else 0
        for each, index in zip(boxes, indices, strict=True)
    ]
    assert np.mean(overlaps) > 0.6
    assert all(0 <= each.data <= 1 for each in outputs.confidences)
    assert np.median([each.data for each in outputs.confidences]) > 0.6
