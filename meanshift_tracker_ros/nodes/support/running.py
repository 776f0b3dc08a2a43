"""The life of a node's process."""

import signal
import sys
from collections.abc import Callable
from contextlib import closing

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from .process import tune_for_frames, use_large_frames_profile
from .spinning import Spinner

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
        try:
            with closing(Spinner(node)) as spinner:
                while not signals:
                    spinner.spin_once(_SIGNAL_LATENCY)
        finally:
            node.destroy_node()
        return 0
    finally:
        # `ros2 launch` repeats the signal, and Python drops its handlers as it exits.
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        rclpy.try_shutdown()
