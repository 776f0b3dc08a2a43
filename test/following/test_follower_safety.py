import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meanshift_tracker_ros.following.control import STOP, Command
from meanshift_tracker_ros.following.follower import Follower
from meanshift_tracker_ros.following.info import Info
from meanshift_tracker_ros.following.mount import Mount
from meanshift_tracker_ros.following.odometry import BasePose
from meanshift_tracker_ros.following.perception import IMPLAUSIBLE, Header
from meanshift_tracker_ros.following.settings import FollowerSettings
from meanshift_tracker_ros.simulation.scenarios import BRISK_LIMITS

TICK = 0.025
AHEAD_LEFT, LOST = (-1.0, 0.0, 4.0), (0.0, 0.0, 0.0)
CRUISE = pytest.approx(0.2, abs=0.01)


class Bench:
    """A follower, and a camera whose stamps are `offset` seconds from the robot's clock."""

    def __init__(self, offset=0.0, **settings):
        self.follower = Follower(FollowerSettings(**settings))
        self.now, self.offset, self.frame_id = 1e4, offset, "camera"

    def header(self, offset=0.0):
        stamp, mount = round(self.now + offset, 6), Mount.from_settings(self.follower.settings)
        return Header(stamp, self.now - stamp, mount, self.frame_id)

    def run(self, seconds, seen=AHEAD_LEFT, ranged=True, camera_rate=1.0):
        commands = []
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.offset += (camera_rate - 1) * TICK
            if seen:
                self.follower.see_bearing(seen, self.header(self.offset), self.now)
            if seen and ranged:
                self.follower.see_position(seen, self.header(self.offset), self.now)
            commands.append(self.follower.command(self.now))
        return commands


def driving(offset=0.0, **settings):
    bench = Bench(offset, **{"camera_has_own_clock": abs(offset) > 1} | settings)
    bench.follower.enable(bench.now)
    assert bench.run(1)[-1].speed > 0.19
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


@pytest.mark.parametrize("offset", [0, -5000.0])
@pytest.mark.parametrize("delay", [0.5, 60])
def test_data_that_turns_late_is_stale_though_its_stamps_advance(delay, offset):
    bench = driving(offset)
    bench.offset -= delay
    assert_stops_then_goes_quiet(bench.run(2))


@pytest.mark.parametrize(("offset", "seconds"), [(0, 6), (-5000.0, 3)])
def test_a_backlog_that_builds_up_slowly_is_stale(offset, seconds):
    bench = driving(offset)
    bench.run(seconds, camera_rate=0.9)
    assert bench.follower.status == "stopped: stale data"


def test_a_late_last_frame_does_not_put_off_the_stop():
    bench = driving(-5000.0)
    bench.now, bench.offset = bench.now + 0.15, bench.offset - 0.15
    assert_stops_then_goes_quiet(bench.run(TICK) + bench.run(1, None), within=0.3 - 0.15)


def test_clocks_may_drift_apart():
    assert STOP not in driving(-5000.0).run(600, camera_rate=0.9995)


def test_a_frozen_camera_never_starts_it():
    assert set(Bench(start_enabled=True).run(1, camera_rate=0.0)) == {None}


def test_after_a_short_loss_it_ramps_up_again():
    bench = driving()
    bench.run(2.8, LOST)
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
    bench.run(3.3)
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
        bench.follower.see_position(AHEAD_LEFT, bench.header(-0.4), bench.now)
        (command,) = bench.run(TICK, ranged=False)
    assert (command.speed, bench.follower.status) == (0, "turning: no range")


def test_a_late_pose_does_not_undo_a_loss():
    bench = driving()
    bench.follower.see_bearing(LOST, bench.header(0.02), bench.now)
    bench.follower.see_position(AHEAD_LEFT, bench.header(0.01), bench.now)
    bench.follower.command(bench.now)
    assert bench.follower.status == "braking: target lost"


@pytest.mark.parametrize(
    ("offset", "reason"),
    [(-0.49, "data"), (-1, "data"), (-3600, "own_clock"), (1, "own_clock"), (-1e4, "own_clock")],
)
def test_late_data_or_another_clock_never_starts_it(offset, reason):
    bench = Bench(offset, start_enabled=True)
    assert set(bench.run(1, camera_rate=offset != -1e4)) == {None}  # the last are stamps of 0
    assert bench.follower.status.startswith("stopped: stale data")
    assert bench.follower.status.endswith(reason)


@pytest.mark.parametrize("motor_lag", [0.03, 0.25])
@pytest.mark.parametrize(("delay", "period"), [(0, 1), (0.2, 1), (0.45, 1), (0.375, 4)])
def test_at_any_delay_that_it_accepts_it_settles_without_swinging(delay, period, motor_lag):
    bench, target = Bench(-delay, start_enabled=True, **BRISK_LIMITS), 6 + 3j
    poses, velocity = [BasePose()] * (round(delay / TICK) + 1), np.zeros(2)
    for tick in range(500):
        seen = poses[tick].to_base(target)
        (command,) = bench.run(TICK, None if tick % period else (-seen.imag, 0, seen.real))
        velocity += ((command or STOP) - velocity) * TICK / motor_lag
        poses.append(poses[-1].after(Command(*velocity), TICK))
    places = np.array([pose.to_base(target) for pose in poses])
    assert np.angle(places).min() > -0.06
    assert np.abs(places).min() == pytest.approx(1.2, abs=0.1)


def test_stamps_of_zero_serve_a_camera_with_its_own_clock():
    bench = Bench(-1e4, start_enabled=True, camera_has_own_clock=True)
    assert bench.run(1, camera_rate=0)[-1].speed == CRUISE


def test_it_never_moves_on_data_that_is_half_a_second_old():
    assert_stops_then_goes_quiet(driving(-0.4).run(2, None), within=0.1 + TICK)


def test_one_lost_frame_only_brakes_it_and_a_longer_loss_stops_it():
    bench = driving(max_speed=1.5, max_acceleration=3.0)
    speeds = [each.speed for each in bench.run(TICK) + bench.run(TICK, LOST) + bench.run(TICK)]
    assert np.diff(speeds) == pytest.approx([-3 * TICK, 3 * TICK], abs=0.002)
    commands = bench.run(1, LOST)
    assert commands.index(STOP) * TICK == pytest.approx(0.2, abs=1.1 * TICK)
    assert commands[6].speed == pytest.approx(speeds[0] - 7 * 3 * TICK, abs=0.002)
    assert (commands[-1], bench.follower.status) == (None, "stopped: target lost")


@pytest.mark.parametrize(("x", "angle", "turned"), [(-2, 1, 1), (2, 1, -1), (0, 1, 0), (2, 0, 0)])
def test_on_request_it_turns_toward_the_side_where_the_target_left(x, angle, turned):
    bench = Bench(start_enabled=True, search_angle=angle)
    bench.run(1, (x, 0, 4))
    bench.run(0.2, LOST)
    commands = list(filter(None, bench.run(2.7, LOST)))[1:]
    assert not any(each.speed for each in commands)
    assert sum(each.turn_rate for each in commands) * TICK == pytest.approx(turned, abs=0.06)


def test_it_searches_on_the_side_where_depth_last_showed_the_target():
    bench = Bench(start_enabled=True, search_angle=1)
    bench.run(1, (0, 0, 4))
    bench.follower.hear(Info(side=1))
    assert bench.run(0.8, LOST)[-1].turn_rate < -0.5


def test_it_does_not_search_blind():
    bench = driving(search_angle=3)
    bench.run(0.5, LOST)
    assert bench.run(0.3, None)[-1] == STOP


def test_it_never_resumes_on_a_box_where_the_target_cannot_have_got():
    bench = driving()
    bench.run(0.3, LOST)
    assert not any(each and each != STOP for each in bench.run(2.5, (3, 0, 4)))
    assert bench.follower.status == "stopped: the target cannot have got to where the box is"
    assert bench.run(1)[-1].speed == CRUISE
    bench.run(2, LOST)
    assert bench.run(1, (3, 0, 4))[-1].speed > 0.1


@pytest.mark.parametrize(
    ("lost_for", "seen"), [(0, (3, 0, 4)), (0.3, (-2, 0, 8)), (0.3, (-0.3, 0, 1.2))]
)
def test_it_refuses_a_box_that_leaps_aside_or_returns_at_another_range(lost_for, seen):
    bench = driving(max_turn_rate=0)
    bench.run(lost_for, LOST)
    assert not any(each and each.speed for each in bench.run(2.5, seen)[10:])
    assert bench.follower.status == f"stopped: {IMPLAUSIBLE}"
    bench.run(1, seen)
    assert bench.follower.status == f"disabled: {IMPLAUSIBLE}"


def test_someone_may_pass_in_front_of_the_target_and_hide_it_briefly():
    bench = driving(max_turn_rate=0)
    bench.run(0.5, (-0.3, 0, 1.2))
    bench.run(0.1, LOST)
    assert bench.run(1)[-1].speed == CRUISE


def test_a_box_that_returns_without_range_is_not_followed_for_long():
    bench = driving()
    bench.run(0.3, LOST)
    assert not any(each and each.speed for each in bench.run(2.8, ranged=False))
    assert bench.follower.status == "disabled: no target for 3 s"


def test_a_wrong_box_does_not_turn_the_search_round():
    bench = driving(search_angle=2.5)
    bench.run(1, LOST)
    bench.run(0.2, (3, 0, 12))
    assert bench.run(0.7, LOST)[-1].turn_rate == 0.8


@pytest.mark.parametrize(("before", "enabled"), [("", True), ("a", False)])
def test_enabling_holds_for_the_present_target_or_else_the_next(before, enabled):
    bench = driving()
    bench.follower.hear(Info(before))
    bench.follower.hear(Info("b"))
    bench.run(1)
    assert bench.follower.status == ("following" if enabled else "disabled: the target changed")


def test_a_frozen_camera_is_noticed_even_at_a_crawl():
    bench = Bench(start_enabled=True)
    bench.follower.hear(Info(repeated=1))
    assert bench.run(2, (0, 0, 1.1))[-1] == STOP
    assert bench.follower.status == "following"
    assert sum(each.speed for each in bench.run(2, (0, 0, 1.21)) if each) * TICK < 0.02
    assert "frozen" in bench.follower.status


@pytest.mark.parametrize("other", [{"frame_id": "rear"}, {"offset": -0.1}])
def test_frames_that_take_turns_between_two_cameras_disable_it(other):
    bench = driving()
    for fields in (other, {"frame_id": "camera", "offset": 0.0}) * 4:
        vars(bench).update(fields)
        bench.run(TICK)
    assert bench.follower.status == "disabled: two cameras publish on the image's topic"


def test_a_dead_cameras_publisher_or_a_flickering_target_alone_does_not_disable_it():
    for cameras, seen in (2, AHEAD_LEFT), (1, LOST):
        bench = driving()
        bench.follower.hear(Info(cameras=cameras))
        for _ in range(10):
            bench.run(TICK, seen)
            bench.run(TICK)
        assert bench.follower.status == "following"


def test_with_a_depth_camera_it_drives_only_while_that_shows_the_way():
    bench = driving()
    bench.follower.expects_points = True
    assert (bench.run(TICK)[0].speed, bench.follower.status) == (0, "turning: no range")


@given(st.lists(st.tuples(st.tuples(*[st.floats()] * 3), st.booleans())))
def test_no_input_gives_a_non_finite_or_reversing_command(sightings):
    bench = driving()
    for seen, ranged in sightings:
        for command in filter(None, bench.run(2 * TICK, seen, ranged)):
            assert 0 <= command.speed <= 0.2
            assert abs(command.turn_rate) <= 0.8
