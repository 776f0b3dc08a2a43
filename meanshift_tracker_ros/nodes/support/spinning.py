"""Serving one node's callbacks for less than rclpy's executor takes.

The executor sorts through every topic and service twice for each message, which costs half as
much as tracking.
"""

import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from rclpy.service import Service
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from .waiting import ServiceWatch, Waiter

# No subscription here queues more. A limit also keeps a busy camera from starving requests.
DEEPEST_QUEUE = 10


class Spinner:
    """Runs callbacks on the thread that spins: of topics, timers, and the services made so far.

    It serves no clients, actions or QoS events.
    """

    def __init__(self, node: Node) -> None:
        self._node, self._waiter = node, Waiter(node)
        self._services = ServiceWatch(node, self._waiter)

    def spin_once(self, timeout: float) -> None:
        if not self._services.pending:
            self._serve_topics_and_timers(timeout)
            return
        # Else a target that was sent before a reset would undo it.
        for _ in range(DEEPEST_QUEUE):
            if not self._serve_topics_and_timers(0):
                break
        for service in self._services.pending:
            self._survive(_answer, service)
        self._services.resume()

    def close(self) -> None:
        self._services.close()

    def _serve_topics_and_timers(self, timeout: float) -> bool:
        """Once for each that is ready; says whether any was."""
        node = self._node
        ready = self._waiter.wait(timeout, list(node.subscriptions), list(node.timers))
        for each in ready:
            self._survive(_tick if isinstance(each, Timer) else _deliver, each)
        return bool(ready)

    def _survive(self, serve: Callable[[Any], None], entity: Any) -> None:
        try:
            serve(entity)
        except Exception:
            # rclpy raises here for a message that it cannot take, such as one with broken text.
            self._node.get_logger().error(traceback.format_exc(), throttle_duration_sec=5.0)


def _deliver(subscription: Subscription) -> None:
    taken = None
    with suppress(InvalidHandle), subscription.handle:  # an earlier callback may have ended it
        taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
    if taken:
        subscription.callback(taken[0])


def _tick(timer: Timer) -> None:
    with timer.handle:
        timer.handle.call_timer()
    timer.callback()


def _answer(service: Service) -> None:
    request, header = service.handle.service_take_request(service.srv_type.Request)
    if header is not None:
        service.send_response(service.callback(request, service.srv_type.Response()), header)
