"""Waiting on a node's topics, timers and services, as rclpy's executor does underneath."""

from collections.abc import Sequence
from threading import Event, Thread
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.service import Service

_FOREVER = -1.0


class Waiter:
    """Waits until something is ready, or until another thread calls `wake`."""

    def __init__(self, node: Node) -> None:
        self._context = node.context
        self._bell = node.create_guard_condition(lambda: None)
        self._counts: tuple[int, ...] = ()
        self._wait_set: Any = None

    def wake(self) -> None:
        self._bell.trigger()

    def wait(
        self,
        seconds: float,
        topics: Sequence[Any] = (),
        timers: Sequence[Any] = (),
        services: Sequence[Any] = (),
    ) -> list[Any]:
        """Those that are ready, in the order given."""
        # Of subscriptions, guard conditions, timers, clients, services and events.
        counts = len(topics), 1, len(timers), 0, len(services), 0
        if counts != self._counts:
            self._counts = counts
            self._wait_set = rclpy_implementation.WaitSet(*counts, self._context.handle)
        wait_set = self._wait_set
        wait_set.clear_entities()
        wait_set.add_guard_condition(self._bell.handle)
        for each in topics:
            wait_set.add_subscription(each.handle)
        for each in timers:
            wait_set.add_timer(each.handle)
        for each in services:
            wait_set.add_service(each.handle)
        wait_set.wait(int(seconds * 1e9))
        ready = wait_set.get_ready_entities
        pointers = ready("subscription") + ready("timer") + ready("service")
        return [each for each in (*topics, *timers, *services) if each.handle.pointer in pointers]


class ServiceWatch:
    """Waits on the services in a thread, since each of the dozen would add to every frame's wait.

    It lists those with a request in `pending`, wakes `answerer`, and rests until `resume`.
    """

    def __init__(self, node: Node, answerer: Waiter) -> None:
        self.pending: list[Service] = []
        self._services, self._waiter, self._answerer = list(node.services), Waiter(node), answerer
        self._resumed, self._closed = Event(), False
        self._thread = Thread(target=self._watch, name="services", daemon=True)
        self._thread.start()

    def resume(self) -> None:
        self.pending = []
        self._resumed.set()

    def close(self) -> None:
        self._closed = True
        self._waiter.wake()
        self.resume()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed:
            if pending := self._waiter.wait(_FOREVER, services=self._services):
                self.pending = pending
                self._answerer.wake()
                self._resumed.wait()
                self._resumed.clear()
