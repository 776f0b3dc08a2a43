"""A subscription that takes on its publishers' quality of service and type."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from .lean import steady_timer, subscription_events

_SECONDS_BETWEEN_LOOKS = {"awaited": 0.1, "settled": 1.0}


class MatchingSubscription:
    """Reliable when every publisher is, else best effort; latched when every publisher is.

    Neither fixed choice works: a reliable subscriber hears nothing from a best-effort publisher,
    and a best-effort one loses the large frames of a reliable publisher. Of several message types,
    the first serves until a publisher offers another. `eager` looks often while nothing comes.
    """

    def __init__(
        self,
        node: Node,
        message_types: type | Sequence[type],
        topic: str,
        callback: Callable[[Any], None],
        depth: int = 1,
        *,
        eager: bool = True,
        on_lost: Callable[[int], None] | None = None,
    ) -> None:
        self._node, self._name, self._callback, self._depth = node, topic, callback, depth
        types = message_types if isinstance(message_types, Sequence) else [message_types]
        self._types = {
            f"{each.__module__.split('.')[0]}/msg/{each.__name__}": each for each in types
        }
        self._type, self._eager = types[0], eager
        self.topic = node.resolve_topic_name(topic)
        self._heard, self._on_lost = False, on_lost
        self._publishers: set[bytes] = set()
        self._subscribe(*self._match())
        # Simulated time may stand still until the very publisher that this waits for starts.
        self._timer = steady_timer(node, _SECONDS_BETWEEN_LOOKS["awaited"], self._look)

    @property
    def is_reliable(self) -> bool:
        return bool(self._qos.reliability == ReliabilityPolicy.RELIABLE)

    @property
    def _subscription(self) -> Any:
        """Looked up, because `run` replaces one that has failed."""
        return next((e for e in self._node.subscriptions if e.callback == self._receive), None)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        self._node.destroy_subscription(self._subscription)

    def _match(self) -> tuple[type, QoSProfile]:
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        ids = {bytes(each.endpoint_gid) for each in publishers}
        if self._publishers - ids:
            self._is_served = False
        self._publishers = ids
        offered = {each.topic_type for each in publishers}
        message_type = next(
            (self._types[name] for name in self._types if name in offered), self._type
        )
        offers = [each.qos_profile for each in publishers]
        qos = QoSProfile(depth=self._depth)
        if any(offer.reliability == ReliabilityPolicy.BEST_EFFORT for offer in offers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if {offer.durability for offer in offers} == {DurabilityPolicy.TRANSIENT_LOCAL}:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        return message_type, qos

    def _subscribe(self, message_type: type, qos: QoSProfile) -> None:
        self._type, self._qos = message_type, qos
        self._is_served = False  # whether it has had a message from the present publishers
        events = subscription_events(self._on_lost)
        self._made = self._node.create_subscription(
            message_type, self._name, self._receive, qos, event_callbacks=events
        )

    def _receive(self, message: Any) -> None:
        self._heard = self._is_served = True
        self._callback(message)

    def _suits(self, message_type: type, qos: QoSProfile) -> bool:
        # To become latched once messages have come would only bring the last of them again.
        lacks_latch = qos.durability != self._qos.durability == DurabilityPolicy.VOLATILE
        durability = qos.durability == self._qos.durability or (lacks_latch and self._is_served)
        return durability and (message_type, qos.reliability) == (self._type, self._qos.reliability)

    def _look(self) -> None:
        match = self._match()
        # One that `run` has put in its place does not count lost messages.
        is_deaf = self._on_lost and self._subscription is not self._made
        if not self._subscription or is_deaf or not self._suits(*match):
            self._node.destroy_subscription(self._subscription)
            # A process has one type for a topic, so another node in it may have to let go first.
            with suppress(RuntimeError):
                self._subscribe(*match)
        seconds = _SECONDS_BETWEEN_LOOKS[
            "awaited" if self._eager and not self._heard else "settled"
        ]
        self._timer.timer_period_ns = int(seconds * 1e9)
        self._heard = False
