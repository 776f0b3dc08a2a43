"""A follower node's outputs, as a base and an operator see them."""

import time

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from std_msgs.msg import String
from std_srvs.srv import SetBool

from meanshift_tracker_ros.imaging.messages import stamp_of

from .graph import LATCHED

FOLLOWER = "meanshift_follower"
_NOISE = np.random.default_rng(0)


def noisy(pixels):
    """As from a live sensor: never the same twice."""
    return pixels + _NOISE.integers(0, 2, pixels.shape).astype(pixels.dtype)


class Base:
    """Hears TwistStamped commands. `feed` is called 20 times a second while it waits."""

    def __init__(self, graph, feed=None, topic="cmd_vel"):
        self.graph, self.feed = graph, feed
        self.commands = graph.listen(TwistStamped, topic)
        self._statuses = graph.listen(String, f"{FOLLOWER}/status", LATCHED)

    @property
    def status(self):
        return self._statuses[-1].data if self._statuses else ""

    def enable(self, wanted=True):
        assert self.graph.call(SetBool, f"{FOLLOWER}/enable", data=wanted).success

    def wait_for_status(self, text):
        self.graph.wait_for(lambda: self.status == text, repr(text), self.feed)

    def wait_until_driving(self):
        seen = len(self.commands)
        self.graph.wait_for(
            lambda: self.commands[seen:] and self.commands[-1].twist.linear.x > 0.1,
            "a command to drive",
            self.feed,
        )

    def assert_stops(self):
        """From now on: at most 0.3 s of motion, half a second of zeros at most, and silence.

        It counts commands, of which there are 40 a second, so that a busy machine cannot fail it.
        """
        began = time.time_ns()
        self.graph.wait_for(lambda: self.commands[-1].twist == Twist(), "a stop", self.feed)
        seen = None
        while seen != len(self.commands):
            seen = len(self.commands)
            self.graph.spin_for(0.6, self.feed)
        stopped = [each.twist == Twist() for each in self.commands if stamp_of(each.header) > began]
        assert stopped == sorted(stopped)
        assert stopped.count(False) <= 12
        assert stopped.count(True) <= 22
        return stopped.count(True)
