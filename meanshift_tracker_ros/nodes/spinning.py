"""Serving one node's callbacks for less than rclpy's executor takes.

The executor sorts through every topic and service twice for each message, which costs half as
much as tracking.
"""

from contextlib import suppress

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from rclpy.service import Service
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from .waiting import ServiceWatch, Waiter


class Spinner:
    """For a node whose work comes from subscriptions, timers and the services that it has now.

    Every callback runs on the thread that spins.
    """

    def __init__(self, node: Node) -> None:
        self._node, self._waiter = node, Waiter(node)
        self._services = ServiceWatch(node, self._waiter)

    def spin_once(self, timeout: float) -> None:
        """Serve one message of each topic that has any, the timers, then the requests."""
        # Read before the wait, so that a request never overtakes a message that came before it.
        called, node = self._services.called, self._node
        seconds = 0 if called else timeout
        for each in self._waiter.wait(seconds, list(node.subscriptions), list(node.timers)):
            with suppress(InvalidHandle):  # an earlier callback may have ended it
                if isinstance(each, Timer):
                    _tick(each)
                else:
                    _deliver(each)
        if called:
            try:
                for service in called:
                    _answer(service)
            finally:
                self._services.resume()

    def close(self) -> None:
        self._services.close()


def _deliver(subscription: Subscription) -> None:
    with subscription.handle:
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
