"""The tracker as a lifecycle node: a camera and targets in, boxes out."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from geometry_msgs.msg import PolygonStamped
from rclpy.lifecycle import TransitionCallbackReturn
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from ..imaging.box import Box
from ..imaging.messages import frame_from_message, stamp_of
from ..settings import parse_numbers
from ..targeting.messages import polygon_bounds, request_from_message
from ..targeting.pipeline import Pipeline
from ..targeting.saved import read_target, save_target
from ..targeting.settings import TargetingSettings
from ..tracking.settings import TrackerSettings
from .support.info import TrackerInfo
from .support.lean import LeanNode
from .support.lifecycle import ForgivingLifecycleNode
from .support.matching import MatchingSubscription
from .support.parameters import Parameters
from .support.running import run
from .support.settings import TrackerNodeSettings
from .tracker_topics.health import Fault, Health
from .tracker_topics.results import ResultPublishers
from .tracker_topics.targets import TargetInputs
from .tracker_topics.views import Views


class TrackerNode(LeanNode, ForgivingLifecycleNode):
    """It reads the camera only while active, and keeps its targets through every transition."""

    def __init__(self, node_name: str = "meanshift_tracker", **options: Any) -> None:
        super().__init__(node_name, **options)
        self._settings = Parameters(
            self,
            TrackerSettings,
            TargetingSettings,
            TrackerNodeSettings,
            on_change=self._reconfigure,
            read_only=["autostart"],
        )
        self._health = Health(self)
        self._pipeline = Pipeline(
            self._settings[TrackerSettings],
            self._settings[TargetingSettings],
            refuse=lambda reason: self._health.report(Fault.TARGET_REFUSED, reason),
        )
        self._results, self._views = ResultPublishers(self), Views(self)
        self._info = TrackerInfo(self)
        self._camera: MatchingSubscription | None = None
        self._applied = TrackerNodeSettings()
        self._in_use: set[str] = set()  # of initial_box and target_image, until a reset
        self._apply(self._settings[TrackerNodeSettings])
        inputs = TargetInputs(self, self._views.topics, partial(self._obey, self._request))
        for kind, topic, act in (
            (String, "~/select", lambda message: self._pipeline.select(message.data)),
            (String, "~/remove", lambda message: self._pipeline.remove(message.data)),
            (PolygonStamped, "~/wrong_box", self._reject),
        ):
            inputs.subscribe(kind, topic, partial(self._obey, act))
        inputs.serve("~/reset", self._on_reset)
        inputs.serve("~/save_target", self._on_save)
        if self._applied.autostart:
            self.trigger_configure()
            self.trigger_activate()
        else:
            self.get_logger().info("waiting for a lifecycle manager to configure and activate it")

    def on_activate(self, _state: Any) -> TransitionCallbackReturn:
        self._open_camera()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, _state: Any) -> TransitionCallbackReturn:
        self._close_camera()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_deactivate

    def destroy_node(self) -> None:
        if hasattr(self, "_views"):  # Kilted also destroys a node whose constructor failed
            self._views.close()
        super().destroy_node()

    def _on_image(self, message: Any) -> None:
        began = time.perf_counter()
        try:
            frame = frame_from_message(message)
        except ValueError as error:
            self._health.refuse_frame(str(error))
            return
        pipeline = self._pipeline
        result = pipeline.process(frame, stamp_of(message.header))
        self._info.see_image(self._camera.topic if self._camera else "image", message, frame)
        self._info.publish(pipeline.target_id, pipeline.target_clicked)
        self._results.publish(message.header, pipeline)
        self._health.count_frame(message, frame, result, time.perf_counter() - began)
        if pipeline.waiting_reason:
            self._health.warn(pipeline.waiting_reason)
        self._views.show(message.header, frame, pipeline)

    def _request(self, message: Any) -> None:
        self._pipeline.request(request_from_message(message))

    def _reject(self, message: PolygonStamped) -> None:
        self._pipeline.reject(polygon_bounds(message), stamp_of(message.header))

    def _obey(self, act: Callable[[Any], None], message: Any) -> None:
        try:
            act(message)
        except ValueError as error:
            self._health.report(Fault.TARGET_REFUSED, str(error))
        self._publish_state()

    def _on_reset(self) -> tuple[bool, str]:
        self._pipeline.reset()
        self._in_use.clear()
        self._publish_state()
        return True, "every target is forgotten"

    def _publish_state(self) -> None:
        self._info.publish(self._pipeline.target_id, self._pipeline.target_clicked)
        self._results.publish_state(self._pipeline.result.state)

    def _on_save(self) -> tuple[bool, str]:
        if not self._pipeline.target_id:
            return False, "no target is selected"
        try:
            parent = Path(self._applied.save_folder).expanduser().absolute()
            parent.mkdir(parents=True, exist_ok=True)
            folder = mkdtemp(prefix=time.strftime("%Y-%m-%d_%H-%M-%S_"), dir=parent)
            save_target(self._pipeline.tracker, folder)
        except (ValueError, OSError, RuntimeError) as error:  # the last is an unknown ~user
            return False, f"the target is not saved: {error}"
        return True, folder

    def _reconfigure(self) -> None:
        self._apply(self._settings[TrackerNodeSettings])  # first, as it alone may refuse
        self._pipeline.configure(self._settings[TrackerSettings], self._settings[TargetingSettings])

    def _apply(self, new: TrackerNodeSettings) -> None:
        """Act on what changed: reloading a parameter file must not move a running target."""
        old, again = self._applied, self._settings.last_set - self._in_use
        given = {
            name: value
            for name in ("initial_box", "target_image")
            if (value := getattr(new, name)) and (name in again or value != getattr(old, name))
        }
        if len(given) > self._settings[TargetingSettings].max_targets:
            raise ValueError("initial_box and target_image both name the target: give one")
        pictures = read_target(given["target_image"]) if "target_image" in given else []
        if box := given.get("initial_box"):
            self._pipeline.start_from_box(Box.checked(parse_numbers(box, "x,y,w,h of initial_box")))
        if pictures:
            self._pipeline.start_from_pictures(*pictures)
        self._in_use.update(given)
        self._applied = new
        if self._camera and new.image_transport != old.image_transport:
            self._close_camera()
            self._open_camera()
        self._publish_state()

    def _open_camera(self) -> None:
        topic, types = "image", [Image, CompressedImage]
        if self._applied.image_transport == "compressed":
            # A remapping of `image` does not reach `image/compressed` by itself.
            topic = self.resolve_topic_name(topic).removesuffix("/compressed") + "/compressed"
            types.reverse()
        self._camera = MatchingSubscription(
            self, types, topic, self._on_image, on_lost=self._health.count_lost
        )
        self._health.watch(self._camera)

    def _close_camera(self) -> None:
        if self._camera:
            self._camera.destroy()
        self._camera = None
        self._health.watch(None)
        self._pipeline.pause()


def main() -> int:
    return run(TrackerNode, publishes_images=True)


if __name__ == "__main__":
    sys.exit(main())
