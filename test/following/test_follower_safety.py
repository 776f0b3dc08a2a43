import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.control import STOP
from meanshift_tracker_ros.following.follower import Follower
from meanshift_tracker_ros.following.settings import FollowerSettings

TICK = 0.025
AHEAD_LEFT, LOST = (-1.0, 0.0, 4.0), (0.0, 0.0, 0.0)
CRUISE = pytest.approx(0.2, abs=0.01)


class Bench:
    """A follower, and a camera whose clock is `offset` seconds from the robot's."""

    def __init__(self, offset=0.0, **settings):
        self.follower = Follower(FollowerSettings(**settings))
        self.now, self.offset = 1e4, offset

    def run(self, seconds, seen=AHEAD_LEFT, ranged=True, camera_rate=1.0):
        commands = []
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.offset += (camera_rate - 1) * TICK
            stamp = round(self.now + self.offset, 6)
            if seen:
                self.follower.see_bearing(seen, stamp, self.now)
            if seen and ranged:
                self.follower.see_position(seen, stamp, self.now)
            commands.append(self.follower.command(self.now))
        return commands


def driving(offset=0.0):
    bench = Bench(offset)
    bench.follower.enable(bench.now)
    assert bench.run(1)[-1].speed == CRUISE
    return bench


def assert_stops_then_goes_quiet(commands, within=0.3):
    first, quiet = commands.index(STOP), commands.index(None)
    assert (first + 1) * TICK <= within
    assert all(command.speed == CRUISE for command in commands[:first]), "a stop has no ramp"
    assert set(commands[first:quiet]) == {STOP}
    assert (quiet - first) * TICK == pytest.approx(0.5, abs=1.1 * TICK)
    assert set(commands[quiet:]) == {None}


def test_it_starts_disabled_and_silent():
    bench = Bench()
    assert set(bench.run(1)) == {None}
    assert bench.follower.status == "disabled: not enabled yet"


@pytest.mark.parametrize("offset", [0, -5000.0, 1e9])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"seen": LOST}, "target lost"),
        ({"seen": None}, "no data"),
        ({"camera_rate": 0.0}, "stale data"),
        ({"seen": (math.nan, 0, 1)}, "invalid data"),
        ({"seen": (0, 0, math.inf)}, "invalid data"),
    ],
)
def test_it_stops_for_each_fault_whatever_the_cameras_clock_says(fault, reason, offset):
    bench = driving(offset)
    assert_stops_then_goes_quiet(bench.run(2, **fault))
    assert bench.follower.status == f"stopped: {reason}"


@pytest.mark.parametrize("delay", [0.5, 60])
def test_data_that_turns_late_is_stale_though_its_stamps_advance(delay):
    bench = driving()
    bench.offset -= delay
    assert_stops_then_goes_quiet(bench.run(2))


def test_a_backlog_that_builds_up_slowly_is_stale():
    bench = driving()
    bench.run(5, camera_rate=0.9)
    assert bench.follower.status == "stopped: stale data"


def test_a_late_last_frame_does_not_put_off_the_stop():
    bench = driving()
    bench.now, bench.offset = bench.now + 0.15, -0.15
    assert_stops_then_goes_quiet(bench.run(TICK) + bench.run(1, None), within=0.3 - 0.15)


def test_clocks_may_drift_apart():
    assert STOP not in driving().run(600, camera_rate=0.9995)


def test_a_frozen_camera_never_starts_it():
    assert set(Bench(start_enabled=True).run(1, camera_rate=0.0)) == {None}


def test_after_a_short_loss_it_ramps_up_again():
    bench = driving()
    bench.run(2.9, LOST)
    assert bench.run(0.1)[0].speed == pytest.approx(0.5 * TICK)


@pytest.mark.parametrize("seen", [LOST, None])
def test_after_three_seconds_without_its_target_only_enabling_moves_it(seen):
    bench = driving()
    bench.run(3.1, seen)
    assert set(bench.run(1)) == {None}
    assert bench.follower.status == "disabled: no target for 3 s"
    bench.follower.enable(bench.now)
    assert bench.run(1)[-1].speed == CRUISE


def test_it_names_stale_data_when_that_is_why_it_gives_up():
    bench = driving()
    bench.offset -= 0.5
    bench.run(3.1)
    assert bench.follower.status == "disabled: only stale data for 3 s"


def test_enabling_lapses_if_no_target_comes():
    bench = Bench()
    bench.follower.enable(bench.now)
    assert set(bench.run(3.1, LOST) + bench.run(1)) == {None}


def test_it_may_be_enabled_before_simulated_time_begins():
    bench = Bench()
    bench.follower.enable(0.0)
    assert bench.run(1)[-1].speed == CRUISE


def test_enabled_from_the_start_it_waits_for_its_first_target():
    bench = Bench(start_enabled=True)
    assert set(bench.run(10, LOST)) == {None}
    assert bench.run(1)[-1].speed == CRUISE


def test_disabling_stops_it_at_once():
    bench = driving()
    bench.follower.disable("on request")
    assert_stops_then_goes_quiet(bench.run(1), within=TICK)


def test_a_clock_that_jumps_back_disables_it():
    bench = driving()
    bench.now -= 100
    assert_stops_then_goes_quiet(bench.run(1), within=TICK)
    assert bench.follower.status == "disabled: the clock jumped back"


def test_when_range_ends_it_only_turns():
    bench = driving()
    late = bench.run(5, ranged=False)[round(0.25 / TICK) :]
    assert all(command.speed == 0 and command.turn_rate > 0 for command in late)
    assert bench.follower.status == "turning: no range"


def test_a_range_that_is_always_far_behind_the_bearing_is_no_range():
    bench = Bench(start_enabled=True)
    for _ in range(40):
        bench.follower.see_position(AHEAD_LEFT, bench.now - 0.4, bench.now)
        (command,) = bench.run(TICK, ranged=False)
    assert (command.speed, bench.follower.status) == (0, "turning: no range")


def test_a_late_pose_does_not_undo_a_loss():
    bench = driving()
    bench.follower.see_bearing(LOST, bench.now + 0.02, bench.now)
    bench.follower.see_position(AHEAD_LEFT, bench.now + 0.01, bench.now)
    assert bench.follower.command(bench.now) == STOP


@given(st.lists(st.tuples(st.tuples(*[st.floats()] * 3), st.booleans())))
def test_no_input_gives_a_non_finite_or_reversing_command(sightings):
    bench = driving()
    for seen, ranged in sightings:
        for command in filter(None, bench.run(2 * TICK, seen, ranged)):
            assert 0 <= command.speed <= 0.2
            assert abs(command.turn_rate) <= 0.8
