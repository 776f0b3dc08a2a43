"""norfair and ByteTrack, with the signature of `many_targets.ours`, and the settings to try."""

from collections.abc import Iterator

import numpy as np

from meanshift_tracker_ros import Box

from .crowds import Crowd

Found = list[list[Box] | None]
Reports = Iterator[dict[int, Box]]


def _arrivals(detections: Found, late: int) -> Iterator[np.ndarray | None]:
    """The corners that arrive with each frame. These trackers take late ones for present ones."""
    for boxes in ([None] * late + detections)[: len(detections)]:
        yield None if boxes is None else np.reshape([b.corners[::2] for b in boxes], (-1, 2, 2))


def norfair(
    threshold: float,
    patience: int,
    shown: int,
    _crowd: Crowd,
    detections: Found,
    every: int,
    late: int,
) -> Reports:
    """It predicts between detections, and shows an object until it is missed `shown` times."""
    from norfair import Detection, Tracker

    tracker = Tracker("iou", threshold, hit_counter_max=patience * every, initialization_delay=0)
    for index, corners in enumerate(_arrivals(detections, late)):
        found = None if corners is None else [Detection(each, data=index) for each in corners]
        objects = tracker.update(found, period=every)
        yield {
            each.id: Box.bounding(each.estimate)
            for each in objects
            if index - each.last_detection.data < shown * every
        }


def bytetrack(
    threshold: float, patience: int, _crowd: Crowd, detections: Found, _every: int, late: int
) -> Reports:
    """It runs at the detector's rate, and its last boxes are held in between."""
    from supervision import ByteTrack, Detections

    tracker = ByteTrack(lost_track_buffer=patience, minimum_matching_threshold=threshold)
    held: dict[int, Box] = {}
    for corners in _arrivals(detections, late):
        if corners is not None:
            found = Detections(corners.reshape(-1, 4), confidence=np.ones(len(corners)))
            tracked = tracker.update_with_detections(found)
            boxes = map(Box.bounding, tracked.xyxy.reshape(-1, 2, 2))
            held = dict(zip(tracked.tracker_id, boxes, strict=True))
        yield held


# With the values to try for each of its settings.
PEERS = {
    "norfair": (norfair, [(0.5, 0.7, 0.9, 0.99), (3, 10, 30, 100), (1, 2, 3, 5)]),
    "ByteTrack": (bytetrack, [(0.7, 0.8, 0.9, 0.99), (3, 10, 30, 100)]),
}
