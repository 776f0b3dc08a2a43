"""Draws the README's picture of several targets: `python -m docs.images.draw_many_targets`."""

from pathlib import Path

import cv2
import numpy as np

from meanshift_tracker_ros import Frame
from meanshift_tracker_ros.imaging.drawing import Trail
from meanshift_tracker_ros.simulation.camera import FRAME_RATE, Camera, Pose
from meanshift_tracker_ros.simulation.people import Outfit, Person, Route
from meanshift_tracker_ros.simulation.scene import Scene
from meanshift_tracker_ros.targeting.drawing import annotate_targets
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.requests import Detection, DetectionsRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

CAMERA, POSE = Camera((640, 400), field_of_view=70), Pose(10.0, 6.0, 0.0)
SHOWN = 12, 72, 148  # frames
PEOPLE = [
    Person(Route([(0, x, start), (5, x + 0.3, end)]), outfit)
    for x, start, end, outfit in [
        (14.2, 8.2, 4.2, Outfit()),
        (15.2, 4.0, 8.6, Outfit((190, 120, 40), (90, 50, 20), (60, 60, 60))),
        (16.0, 7.0, 3.0, Outfit((70, 170, 80), (30, 80, 40), (110, 150, 180))),
        (16.8, 2.4, 6.2, Outfit((60, 200, 230), (40, 110, 140), (50, 40, 40))),
    ]
]


def main():
    # A scene knows the box of one person, so each has a scene, and all look the same.
    scenes = [Scene(3, each, [other for other in PEOPLE if other is not each]) for each in PEOPLE]
    pipeline = Pipeline(TrackerSettings(), TargetingSettings(max_targets=10), print)
    trail, panels = Trail(), []
    for index in range(SHOWN[-1] + 1):
        detects = index % (FRAME_RATE // 2) == 0
        views = [e.view(index / FRAME_RATE, CAMERA, POSE) for e in scenes[: None if detects else 1]]
        if detects:
            found = (Detection(e.box, 0.9, ("person",)) for e in views if e.box and e.visible > 0.5)
            pipeline.request_on_next_frame(DetectionsRequest(tuple(found)))
        result = pipeline.process(Frame.of(views[0].bgr), 0)
        trail.add(result.box, result.state)
        if index in SHOWN:
            panels.append(annotate_targets(views[0].bgr, pipeline.targets, trail.points))
    cv2.imwrite(
        str(Path(__file__).with_name("many_targets.jpg")),
        np.hstack(panels),
        [cv2.IMWRITE_JPEG_QUALITY, 85],
    )


if __name__ == "__main__":
    main()
