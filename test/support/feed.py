"""A pipeline that is fed the walk, frame by frame."""

from meanshift_tracker_ros import Frame
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.requests import DetectionsRequest
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

from .scenes import stamp_at, walk


class Feed(Pipeline):
    def __init__(self, **settings):
        self.refusals = []
        super().__init__(TrackerSettings(), TargetingSettings(**settings), self.refusals.append)
        self.index = -1

    @property
    def target_class(self):
        return next(each.class_name for each in self.targets if each.selected)

    def play(self, count, scene=walk):
        for _ in range(count):
            self.index += 1
            self.process(Frame.of(scene(self.index)), stamp_at(self.index))

    def detect(self, *detections, age=0):
        self.request(DetectionsRequest(detections, stamp_at(self.index - age)))

    def is_on(self, box, overlap=0.6):
        return self.result.state == "tracking" and self.result.box.iou(box) > overlap
