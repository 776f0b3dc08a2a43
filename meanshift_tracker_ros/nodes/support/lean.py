"""Publishers, subscriptions and timers as these nodes need them."""

from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

try:
    from rclpy import event_handler as events
except ImportError:  # Humble
    from rclpy import qos_event as events


def steady_timer(node: Node, seconds: float, callback: Callable[[], None]) -> Any:
    """A timer that runs on while simulated time stands still."""
    return node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def subscription_events(on_lost: Callable[[int], None] | None = None) -> Any:
    """`on_lost` hears how many messages the middleware has found missing."""
    lost = (lambda event: on_lost(event.total_count_change)) if on_lost else None
    return events.SubscriptionEventCallbacks(message_lost=lost, use_default_callbacks=False)


class LeanNode(Node):
    """Leaves out rclpy's warnings of mismatched QoS, which the other end also gives.

    Under an executor, two of them are polled for each topic at every message: more work than
    tracking.
    """

    def __init__(self, node_name: str, **options: Any) -> None:
        # The only public way to learn which parameters were given, misspelt ones too.
        options["automatically_declare_parameters_from_overrides"] = True
        super().__init__(node_name, **options)

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault(
            "event_callbacks", events.PublisherEventCallbacks(use_default_callbacks=False)
        )
        return super().create_publisher(*arguments, **options)

    def create_subscription(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("event_callbacks", subscription_events())
        return super().create_subscription(*arguments, **options)
