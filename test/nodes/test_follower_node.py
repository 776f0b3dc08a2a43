import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped, Vector3, Vector3Stamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import String

from meanshift_tracker_ros.following.freshness import OTHER_CLOCK
from meanshift_tracker_ros.following.perception import IMPLAUSIBLE
from meanshift_tracker_ros.imaging.messages import stamp_of
from meanshift_tracker_ros.nodes.support.conversions import header_at

from support.driving import FOLLOWER, Base, noisy
from support.graph import LATCHED, Graph
from support.rig import image_of, text_of
from support.scenes import box_of, walk

HOUR = 3600 * 10**9
# So that a busy machine does not outwait the follower.
PATIENT = {"stamped": True, "give_up_after": 600}


class Locator:
    """Sees a target ahead and to the left."""

    def __init__(self, graph):
        self.bearings = graph.publisher(Vector3Stamped, "meanshift_locator/bearing")
        self.poses = graph.publisher(PoseStamped, "meanshift_locator/pose")
        self.clock, self.ahead, self.ranged = time.time_ns, 4.0, True

    def __call__(self):
        pose = PoseStamped(header=header_at(self.clock(), "camera"))
        at = pose.pose.position
        at.x, at.z = -self.ahead / 4, self.ahead
        self.bearings.publish(Vector3Stamped(header=pose.header, vector=Vector3(x=at.x, z=at.z)))
        if self.ranged and self.ahead:
            self.poses.publish(pose)


def test_by_default_it_is_silent_until_enabled_then_sends_slow_twists(graph):
    process, commands = graph.start("follower_node"), graph.listen(Twist, "cmd_vel")
    locator = Locator(graph)
    base = Base(graph, locator, topic="unused")
    base.wait_for_status("disabled: not enabled yet")
    graph.spin_for(0.5, locator)
    assert not commands
    assert f"ros2 service call {graph.namespace}/{FOLLOWER}/enable" in process.log
    base.enable()
    graph.wait_for(lambda: commands and commands[-1].linear.x > 0.19, meanwhile=locator)
    assert max(each.linear.x for each in commands) <= 0.2
    assert commands[-1].angular.z > 0
    base.feed = None
    base.wait_for_status("disabled: no target for 3 s")
    assert commands[-1] == Twist()


def test_it_stops_for_every_fault_and_says_why(graph):
    graph.start("follower_node", start_enabled=True, **PATIENT)
    locator = Locator(graph)
    base = Base(graph, locator)
    for fault, reason in (
        (lambda: {"ahead": 0.0}, "target lost"),
        (lambda: {"ahead": float("nan")}, "invalid data"),
        (lambda: {"clock": locator.clock().__int__}, "stale data"),
        (lambda: {"clock": lambda: time.time_ns() - 10**9}, "stale data"),
        (lambda: {"clock": lambda: time.time_ns() + HOUR}, OTHER_CLOCK),
    ):
        base.wait_until_driving()
        healthy = dict(vars(locator))
        vars(locator).update(fault())
        locator()
        base.assert_stops()
        base.wait_for_status(f"stopped: {reason}")
        vars(locator).update(healthy)

    locator.ranged = False
    base.wait_for_status("turning: no range")
    graph.wait_for(lambda: base.commands[-1].twist.angular.z > 0.3, meanwhile=locator)
    assert base.commands[-1].twist.linear.x == 0
    base.enable(False)
    base.assert_stops()
    base.wait_for_status("disabled: on request")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_it_stops_the_base_on_shutdown(graph, number):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    node = graph.start("follower_node", start_enabled=True, timeout=2, **PATIENT)
    signal.signal(signal.SIGHUP, inherited)
    base = Base(graph, Locator(graph))
    base.wait_until_driving()
    node.process.send_signal(number)
    assert base.assert_stops() > 1
    assert node.process.wait(60) == 0


def test_it_stops_and_exits_when_the_program_that_ran_it_is_killed(graph):
    program = "from meanshift_tracker_ros.nodes.executables import follower; follower()"
    options = f"-r __ns:={graph.namespace} -p start_enabled:=true -p stamped:=true -p timeout:=2.0"
    command = ["sh", "-c", '"$@" & wait', "sh", sys.executable, "-c", program, "--ros-args"]
    command += [*options.split(), "-p", "give_up_after:=60.0"]
    with subprocess.Popen(command, start_new_session=True) as parent:
        try:
            base = Base(graph, Locator(graph))
            base.wait_until_driving()
            parent.kill()
            assert base.assert_stops() > 1
            graph.wait_for(
                lambda: not graph.node.count_publishers(f"{graph.namespace}/cmd_vel"), "its exit"
            )
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGTERM)


def test_it_stops_when_the_camera_stalls_and_when_the_tracker_dies(graph):
    tracker = graph.start("tracker_node", initial_box=text_of(box_of(0)))
    lens = {"image_width": 320, "image_height": 240, "field_of_view_degrees": 60}
    graph.start("locator_node", target_height=1.7, **lens)
    graph.start("follower_node", start_enabled=True, **PATIENT)
    camera = graph.publisher(Image, "image")

    def shoot():
        camera.publish(image_of(0, noisy(walk(0)), stamp=time.time_ns()))

    base = Base(graph, shoot)
    base.wait_until_driving()
    graph.spin_for(1, shoot)
    base.wait_until_driving()
    base.feed = None
    base.assert_stops()
    base.feed = shoot
    base.wait_until_driving()
    tracker.process.kill()
    base.assert_stops()
    base.wait_for_status("stopped: no data")


def test_it_keeps_simulated_time_and_stops_if_that_stands_still(graph):
    options = {"start_enabled": True, "stamped": True, "camera_has_own_clock": True}
    graph.start("follower_node", {"/clock": "clock"}, use_sim_time=True, **options)
    locator, clock, now = Locator(graph), graph.publisher(Clock, "clock"), 0

    def tick():
        nonlocal now
        now += 25_000_000
        clock.publish(Clock(clock=header_at(now, "").stamp))

    locator.clock = lambda: now + HOUR
    base = Base(graph, lambda: (tick(), locator()))
    base.wait_until_driving()
    assert 0 < stamp_of(base.commands[-1].header) <= now
    graph.wait_for(lambda: base.commands[-1].twist == Twist(), "a stop while the clock stands")

    stopped = len(base.commands)
    base.wait_until_driving()
    speeds = [each.twist.linear.x for each in base.commands[stopped:]]
    assert next(filter(None, speeds)) < 0.06
    base.feed, last_seen = tick, now
    base.wait_for_status("stopped: no data")
    assert now - last_seen > 0.15e9
    moving = [stamp_of(each.header) for each in base.commands if each.twist != Twist()]
    assert max(moving) - last_seen <= 0.3e9


def test_it_says_when_the_base_cannot_hear_it(graph):
    graph.start("follower_node", start_enabled=True, give_up_after=600)
    statuses, locator = graph.listen(String, f"{FOLLOWER}/status", LATCHED), Locator(graph)
    topic = f"{graph.namespace}/cmd_vel"

    def wait_for(text):
        graph.wait_for(lambda: statuses and statuses[-1].data == text, repr(text), locator)

    wait_for(f"stopped: nobody listens on {topic}")
    graph.listen(TwistStamped, "cmd_vel")
    mismatch = f"probe takes TwistStamped on {topic}: set stamped to true"
    wait_for(f"stopped: {mismatch}")
    with Graph(graph.namespace) as recorder:
        recorder.listen(Twist, "cmd_vel")
        wait_for(f"following, but {mismatch}")


def test_it_refuses_a_target_that_returns_further_away_than_it_could_have_got(graph):
    graph.start("follower_node", start_enabled=True, **PATIENT)
    locator = Locator(graph)
    base = Base(graph, locator)
    base.wait_until_driving()
    locator.ahead = 0.0
    base.wait_for_status("stopped: target lost")
    locator.ahead = 60.0
    base.wait_for_status(f"stopped: {IMPLAUSIBLE}")
    locator.ahead = 4.0
    base.wait_until_driving()


def test_it_brakes_through_a_short_loss_and_searches_after_a_long_one(graph):
    limits = {"max_speed": 1.0, "max_acceleration": 1.0, "timeout": 0.4, "search_angle": 0.5}
    graph.start("follower_node", start_enabled=True, **limits, **PATIENT)
    locator = Locator(graph)
    base = Base(graph, locator)
    graph.wait_for(
        lambda: base.commands and base.commands[-1].twist.linear.x > 0.8, "speed", locator
    )
    locator.ahead, seen = 0.0, len(base.commands)
    base.wait_for_status("searching: target lost")
    base.wait_for_status("stopped: target lost")
    twists = [each.twist for each in base.commands[seen:]]
    assert len({each.linear.x for each in twists if 0.3 < each.linear.x < 0.79}) > 1
    assert 0.3 < sum(each.angular.z for each in twists if not each.linear.x) / 40 < 0.6
