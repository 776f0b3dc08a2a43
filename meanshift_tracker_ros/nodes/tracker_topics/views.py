"""The image topics. They are drawn on another thread, and only while someone subscribes."""

import traceback
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread

import cv2
import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ...imaging.box import Point
from ...imaging.drawing import Trail
from ...imaging.frame import Frame
from ...meanshift.back_projection import back_project
from ...targeting.drawing import annotate_targets
from ...targeting.pipeline import Pipeline, TargetReport
from ..support.conversions import compressed_message, image_message

_JPEG_OPTIONS = cv2.IMWRITE_JPEG_QUALITY, 80


class Views:
    def __init__(self, node: Node) -> None:
        self._logger = node.get_logger()
        self._back_projection = node.create_publisher(Image, "~/back_projection", 1)
        self._debug = node.create_publisher(Image, "~/debug_image", 1)
        self._jpeg = node.create_publisher(
            CompressedImage, f"{self._debug.topic_name}/compressed", 1
        )
        self._publishers = self._back_projection, self._debug, self._jpeg
        self._trail = Trail()
        self._jobs: SimpleQueue[partial[None] | None] = SimpleQueue()
        self._painter = Thread(target=self._work, name="views", daemon=True)
        self._painter.start()

    @property
    def topics(self) -> list[str]:
        return [publisher.topic_name for publisher in self._publishers]

    def show(self, header: Header, frame: Frame, pipeline: Pipeline) -> None:
        """Hand the frame over, in place of one that still waits to be drawn."""
        self._trail.add(pipeline.result.box, pipeline.result.state)
        if any(publisher.get_subscription_count() for publisher in self._publishers):
            wanted = self._back_projection.get_subscription_count()
            weights = pipeline.tracker.colour_weights(frame) if wanted else None
            with suppress(Empty):
                self._jobs.get_nowait()
            trail = list(self._trail.points)
            self._jobs.put(partial(self._draw, header, frame, pipeline.targets, trail, weights))

    def close(self) -> None:
        self._jobs.put(None)
        self._painter.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except Exception:  # the next frame may draw; a dead thread never would
                self._logger.error(traceback.format_exc(), throttle_duration_sec=5.0)
            del job  # else it would hold its frame until the next one

    def _draw(
        self,
        header: Header,
        frame: Frame,
        targets: list[TargetReport],
        trail: list[Point],
        weights: np.ndarray | None,
    ) -> None:
        if weights is not None:
            image = back_project(frame, weights)
            self._back_projection.publish(image_message(header, image, "mono8"))
        raw, jpeg = self._debug.get_subscription_count(), self._jpeg.get_subscription_count()
        if raw or jpeg:
            image = annotate_targets(frame.bgr(), targets, trail)
        if raw:
            self._debug.publish(image_message(header, image, "bgr8"))
        if jpeg:
            payload = cv2.imencode(".jpg", image, _JPEG_OPTIONS)[1]
            self._jpeg.publish(compressed_message(header, payload, "bgr8; jpeg compressed bgr8"))
