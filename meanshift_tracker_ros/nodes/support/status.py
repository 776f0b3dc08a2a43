"""A node's `~/status`: what it is doing and why, in words. The same goes to /diagnostics."""

from collections.abc import Callable, Mapping

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from .complaints import Complaints
from .lean import steady_timer

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
REPORT_SECONDS = 1.0


def diagnostics_message(
    node: Node, task: str, level: bytes, summary: str, hardware: str, values: Mapping[str, object]
) -> DiagnosticArray:
    status = DiagnosticStatus(
        level=level,
        name=f"{node.get_fully_qualified_name()[1:]}: {task}",
        message=summary,
        hardware_id=hardware,
        values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
    )
    report = DiagnosticArray(status=[status])
    report.header.stamp = node.get_clock().now().to_msg()
    return report


class Status:
    """Latched, and published on change. `values` is called for each diagnostic report."""

    def __init__(
        self, node: Node, task: str, hardware: str, values: Callable[[], Mapping[str, object]]
    ) -> None:
        self._node, self._task, self._hardware, self._values = node, task, hardware, values
        self._publisher = node.create_publisher(String, "~/status", LATCHED)
        self._reports = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._complaints = Complaints(node.get_logger())
        self._text, self._level = "", DiagnosticStatus.OK
        steady_timer(node, REPORT_SECONDS, self._report)

    def set(self, text: str, warn: bool = False) -> None:
        if text != self._text:
            self._text, self._level = text, DiagnosticStatus.WARN if warn else DiagnosticStatus.OK
            self._publisher.publish(String(data=text))
            if warn:
                self._complaints.say(text)

    def _report(self) -> None:
        values = self._values()
        self._reports.publish(
            diagnostics_message(
                self._node, self._task, self._level, self._text, self._hardware, values
            )
        )
