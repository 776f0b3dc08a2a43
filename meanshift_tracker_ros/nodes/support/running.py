"""The life of a node's process."""

import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ...imaging.memory import OUT_OF_MEMORY, is_out_of_memory
from .process import tune_for_frames, use_large_frames_profile

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
# Python handles a signal only once the wait for messages returns.
_SIGNAL_LATENCY = 0.1


def run(make_node: Callable[[], Node], *, publishes_images: bool = False) -> int:
    """Spin a node until Ctrl-C, SIGTERM, a hang-up or its `SystemExit`; give the exit code.

    The node's `destroy_node` runs while it can still publish. What `make_node` refuses becomes
    one line and exit code 2.
    """
    signals: list[int] = []
    for number in _STOP_SIGNALS:
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # as nohup sets
            signal.signal(number, lambda received, _frame: signals.append(received))
    tune_for_frames()
    if publishes_images:
        use_large_frames_profile()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        try:
            node = make_node()
        except (ValueError, OSError, RuntimeError) as error:  # the last are rcl's bad names
            print(f"error: {error}", file=sys.stderr)
            return 2
        except MemoryError:
            print(f"error: {OUT_OF_MEMORY}", file=sys.stderr)
            return 2
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while not signals:
                try:
                    executor.spin_once(_SIGNAL_LATENCY)
                except Exception as error:
                    text = OUT_OF_MEMORY if is_out_of_memory(error) else traceback.format_exc()
                    node.get_logger().error(text, throttle_duration_sec=5.0)
                    _resubscribe(node)
        finally:
            node.destroy_node()
        return 0
    finally:
        # `ros2 launch` repeats the signal, and Python drops its handlers as it exits.
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        rclpy.try_shutdown()


def _resubscribe(node: Node) -> None:
    """rclpy never again serves a subscription whose message it failed to take, nor its group."""
    for each in list(node.subscriptions):
        with suppress(AssertionError):  # another one holds the group, or none
            each.callback_group.ending_execution(each)
    for each in list(node.subscriptions):
        if not node.executor.can_execute(each):
            topic = each.topic_name
            node.destroy_subscription(each)
            node.create_subscription(each.msg_type, topic, each.callback, each.qos_profile)
