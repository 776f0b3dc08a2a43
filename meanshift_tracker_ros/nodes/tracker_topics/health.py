"""The tracker's report on /diagnostics and in the log: rates, faults, and why nothing comes."""

import time
from enum import Enum
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node

from ...imaging.frame import Frame
from ...imaging.messages import NANOSECONDS, stamp_of
from ...tracking.result import IDLE, Result
from ..support.complaints import MAX_LENGTH, Complaints
from ..support.lean import steady_timer
from ..support.matching import MatchingSubscription
from ..support.status import REPORT_SECONDS, diagnostics_message
from .silence import LOSS_CURE, explain_silence

# Discovery may take this long, and so may a slow camera's next frame.
SILENT_SECONDS = 2.5
# Any network drops a frame now and then. More than this many in a period is worth a warning.
LOSSES_FORGIVEN = 1


class Fault(Enum):
    """The name of its count in the report, and the start of its line in the log."""

    FRAME_REFUSED = "frames refused", "frame refused"
    TARGET_REFUSED = "targets refused", "target refused"
    STAMP = "bad stamps", "bad stamp"
    FORMAT = "format changes", "the camera changed"
    QOS = "QoS changes", "the camera restarted"


class Health:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._complaints = Complaints(node.get_logger())
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._counts = dict.fromkeys(Fault, 0)
        self._frames = self._lost = self._sources = 0
        self._result = IDLE
        self.watch(None)
        self._begin_period()
        # Sim time stands still when the bag does, which is when the report is wanted.
        steady_timer(node, REPORT_SECONDS, self._publish)

    def watch(self, camera: MatchingSubscription | None) -> None:
        self._camera = camera
        self._heard_at = time.monotonic()
        self._previous: tuple[int, str, bool] | None = None

    def report(self, fault: Fault, reason: str) -> None:
        self._counts[fault] += 1
        self.warn(f"{fault.value[1]}: {reason}")

    def warn(self, text: str) -> None:
        self._trouble = text[:MAX_LENGTH]
        self._complaints.say(self._trouble)

    def refuse_frame(self, reason: str) -> None:
        self._heard_at = time.monotonic()
        self.report(Fault.FRAME_REFUSED, reason)

    def count_lost(self, count: int) -> None:
        self._lost += count
        self._period_lost += count

    def count_frame(self, message: Any, frame: Frame, result: Result, seconds: float) -> None:
        stamp = stamp_of(message.header)
        self._heard_at, self._result = time.monotonic(), result
        self._frames += 1
        self._period_frames += 1
        self._period_work += seconds
        if stamp:
            self._period_age = (self._node.get_clock().now().nanoseconds - stamp) / NANOSECONDS
        layout = f"{frame.width}x{frame.height} {getattr(message, 'encoding', 'compressed')}"
        if self._previous is None and self._camera:
            self._node.get_logger().info(f"receiving {layout} on {self._camera.topic}")
        self._note_changes(stamp, layout, bool(self._camera and self._camera.is_reliable))

    def _note_changes(self, stamp: int, layout: str, reliable: bool) -> None:
        old_stamp, old_layout, was_reliable = self._previous or (stamp - 1, layout, reliable)
        self._previous = stamp, layout, reliable
        if stamp == 0:
            self.report(Fault.STAMP, "it is zero, so targets cannot name a past frame")
        elif stamp == old_stamp:
            self.report(Fault.STAMP, "it is repeated, so it names only the newer frame")
        elif stamp < old_stamp:
            jump = (old_stamp - stamp) / NANOSECONDS
            self.report(Fault.STAMP, f"it jumped backward by {jump:.3f} s; the history is dropped")
        if layout != old_layout:
            self.report(Fault.FORMAT, f"from {old_layout} to {layout}")
        if reliable != was_reliable:
            self.report(Fault.QOS, f"its QoS is now {'reliable' if reliable else 'best effort'}")

    def _begin_period(self) -> None:
        self._period_start, self._period_frames = time.monotonic(), 0
        self._period_work, self._period_age = 0.0, float("nan")
        self._trouble, self._period_lost = "", 0

    def _publish(self) -> None:
        level, summary = self._verdict()
        frames = self._period_frames
        values = {
            "state": self._result.state.value,
            "confidence": f"{self._result.confidence:.2f}",
            "rate (Hz)": f"{frames / (time.monotonic() - self._period_start):.1f}",
            "image age (ms)": f"{1000 * self._period_age:.1f}",
            "time per frame (ms)": f"{1000 * self._period_work / max(frames, 1):.2f}",
            "frames processed": self._frames,
            "frames lost": self._lost,
            **{fault.value[0]: count for fault, count in self._counts.items()},
        }
        hardware = self._camera.topic if self._camera else "none"
        self._publisher.publish(
            diagnostics_message(self._node, "tracking", level, summary, hardware, values)
        )
        self._begin_period()

    def _verdict(self) -> tuple[bytes, str]:
        if self._camera is None:
            return DiagnosticStatus.OK, "inactive"
        sources = self._node.count_publishers(self._camera.topic)
        if sources and not self._sources:
            self._heard_at = time.monotonic()  # a camera that has just started gets its time too
        self._sources = sources
        if time.monotonic() - self._heard_at > SILENT_SECONDS:
            cause = explain_silence(self._node, self._camera)
            self._complaints.say(cause)
            return DiagnosticStatus.WARN, cause
        if (lost := self._period_lost) > LOSSES_FORGIVEN:
            cause = f"{lost} frames were lost on the way in the last second. {LOSS_CURE}"
            self._complaints.say(cause)
            return DiagnosticStatus.WARN, cause
        if self._trouble:
            return DiagnosticStatus.WARN, self._trouble
        return DiagnosticStatus.OK, self._result.state.value
