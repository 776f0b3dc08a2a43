"""A recording or a webcam as a camera topic."""

import sys
import time
from collections.abc import Iterator
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any

from rclpy.duration import Duration
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from ..imaging.messages import NANOSECONDS
from ..recordings.message_types import COMPRESSED_IMAGE, IMAGE
from ..recordings.sources.opening import open_recording
from ..recordings.sources.stream import BagMessage, DecodedImage
from .support.conversions import byte_array, from_bag, header_at, image_message
from .support.lean import LeanNode, steady_timer
from .support.parameters import Parameters
from .support.running import run
from .support.settings import PlayerSettings
from .support.status import LATCHED

_QUEUE = 5
_WAITING_PERIOD = 0.05
# A subscriber sees the connection a little later than the publisher, and its first frame is slow.
_SETTLING_SECONDS = 0.3


class PlayerNode(LeanNode):
    """A bag's raw images keep their encoding and header. It exits at the end, unless it loops."""

    def __init__(self, node_name: str = "meanshift_player", **options: Any) -> None:
        super().__init__(node_name, **options)
        names = [each.name for each in fields(PlayerSettings)]
        self._settings = settings = Parameters(self, PlayerSettings, read_only=names)[
            PlayerSettings
        ]
        if not settings.source:
            raise ValueError("set the parameter source to a bag, a video, a folder or a webcam")
        self._recording = open_recording(
            Path(settings.source).expanduser(),
            settings.topic or None,
            fps=settings.fps or None,
            warn=lambda text: self.get_logger().warning(text),
        )
        self._images = self.create_publisher(Image, "image", _QUEUE)
        self._companions = self._companion_publishers()
        self._clock_out = settings.publish_clock and self.create_publisher(Clock, "/clock", 1)
        self._steps = self._play()
        self._timer = steady_timer(self, _WAITING_PERIOD, self._step)

    def destroy_node(self) -> None:
        if hasattr(self, "_recording"):  # Kilted also destroys a node whose constructor failed
            self._recording.close()
        super().destroy_node()

    def _step(self) -> None:
        try:
            self._timer.timer_period_ns = max(int(next(self._steps) * NANOSECONDS), 1)
            self._timer.reset()
        except StopIteration:
            self._images.wait_for_all_acked(Duration(seconds=2))
            # The end of a webcam's stream is a failure; that of a recording is not.
            sys.exit(int(self._recording.live))
        except (ValueError, OSError) as error:
            sys.exit(f"error: {error}")

    def _play(self) -> Iterator[float]:
        """Publish the recording, yielding the seconds to wait between the steps."""
        settings, live = self._settings, self._recording.live
        while not live and self._images.get_subscription_count() < settings.wait_for_subscribers:
            self.get_logger().info(
                f"waiting for a subscriber to {self._images.topic_name}", once=True
            )
            yield _WAITING_PERIOD
        for _ in count() if settings.loop and not live else [0]:
            yield from self._play_once()

    def _play_once(self) -> Iterator[float]:
        due, previous = time.monotonic() + _SETTLING_SECONDS, None
        for each in self._recording.decoded(self._companions):
            if isinstance(each, DecodedImage):
                publisher, recorded, message = self._images, each.image.time, self._message(each)
            elif isinstance(each, BagMessage):
                publisher, recorded = self._companions[each.topic], each.time
                message = from_bag(each.content, publisher.msg_type)
            else:
                continue
            if previous is not None and not self._recording.live:
                due += max(recorded - previous, 0) / NANOSECONDS / self._settings.rate
            previous = recorded
            # When behind, slow down instead of sending a burst that subscribers would drop.
            due = max(due, time.monotonic() - _WAITING_PERIOD)
            yield due - time.monotonic()
            if self._clock_out and publisher is self._images:
                self._clock_out.publish(Clock(clock=message.header.stamp))
            publisher.publish(message)

    def _companion_publishers(self) -> dict[str, Any]:
        """For each other topic of the bag that is to be played."""
        recording, publishers = self._recording, {}
        if name := self._settings.camera_info_topic:
            topic = recording.topic_named(name, ["sensor_msgs/msg/CameraInfo"], "CameraInfo")
            # Latched, as some bags hold only one.
            publishers[topic] = self.create_publisher(CameraInfo, "camera_info", LATCHED)
        if name := self._settings.depth_topic:
            topic = recording.topic_named(name, [IMAGE, COMPRESSED_IMAGE], "depth")
            kind, output = Image, self.resolve_topic_name("depth")
            if recording.topics[topic] == COMPRESSED_IMAGE:
                kind, output = CompressedImage, f"{output}/compressedDepth"
            publishers[topic] = self.create_publisher(kind, output, _QUEUE)
        return publishers

    def _message(self, stamped: DecodedImage) -> Image:
        image = stamped.image if self._recording.live else stamped.image.stamped_for_ros()
        frame_id = image.message.header.frame_id if image.message else self._settings.frame_id
        header = header_at(image.stamp, frame_id)
        if layout := image.layout:
            return Image(header=header, data=byte_array(image.message.data), **layout)
        return image_message(header, stamped.frame.bgr(), "bgr8")


def main() -> int:
    return run(PlayerNode, publishes_images=True)


if __name__ == "__main__":
    sys.exit(main())
