"""The locator's and the follower's settings. Units are SI unless the name says otherwise."""

import math
from dataclasses import dataclass

from ..imaging.frame import MAX_SIDE
from ..settings import Settings, setting

_ANGLE = -math.tau, math.tau


@dataclass(frozen=True)
class LocatorSettings(Settings):
    depth_topic: str = setting(
        "",
        "A depth image registered to the colour image; end it in /compressedDepth for that "
        "transport. Empty means no depth.",
    )
    depth_tolerance: float = setting(
        0.02,
        "Seconds that a depth image's stamp may differ from the box's. "
        "More suits unsynchronised cameras, but may measure beside a fast target.",
        limits=(0.0, 0.5),
    )
    target_height: float = setting(
        0.0,
        "The height of what the box holds, in metres, which gives range when there is no "
        "depth_topic. 0 means unknown.",
        limits=(0.0, 1000.0),
    )
    target_frame: str = setting(
        "meanshift_target", "The TF frame to broadcast the target as. Empty broadcasts none."
    )
    rectified: bool = setting(
        False, "Whether the tracker's image is rectified, so that no distortion is left to undo."
    )
    field_of_view_degrees: float = setting(
        0.0,
        "The angle from side to side of a camera without a calibration. 0 means unknown.",
        limits=(0.0, 170.0),
    )
    image_width: int = setting(
        0,
        "The image's width in pixels, for another tracker's boxes without camera_info.",
        limits=(0, MAX_SIDE),
    )
    image_height: int = setting(0, "The image's height in pixels, likewise.", limits=(0, MAX_SIDE))


@dataclass(frozen=True)
class FollowerSettings(Settings):
    start_enabled: bool = setting(
        False, "Whether to follow the first target without a call to ~/enable."
    )
    stamped: bool = setting(False, "Whether cmd_vel is a TwistStamped and not a Twist.")
    base_frame: str = setting("base_link", "The base's frame, in TF and in a TwistStamped.")
    distance: float = setting(
        1.2, "Metres to keep from the base's origin to the target.", limits=(0.1, 100.0)
    )
    keep_size: bool = setting(
        False,
        "Keep the target at the size that it had when enabled, which needs no range. "
        "Set distance to about how far away it is then.",
    )
    robot_width: float = setting(
        0.5, "Metres across the robot, which is taken to be round.", limits=(0.01, 10.0)
    )
    robot_height: float = setting(
        1.5, "Metres above the floor up to which a thing is an obstacle.", limits=(0.05, 10.0)
    )
    max_speed: float = setting(0.2, "Top speed in m/s. 0 only turns.", limits=(0.0, 10.0))
    max_acceleration: float = setting(
        0.5, "Limit on speeding up and slowing down, in m/s^2.", limits=(0.01, 20.0)
    )
    max_turn_rate: float = setting(0.8, "Top turning rate in rad/s.", limits=(0.0, 10.0))
    max_turn_acceleration: float = setting(
        2.0, "Limit on changes of the turning rate, in rad/s^2.", limits=(0.01, 50.0)
    )
    speed_gain: float = setting(
        1.5,
        "m/s for each metre too far. More trails a moving target closer, but may overshoot.",
        limits=(0.01, 10.0),
    )
    turn_gain: float = setting(
        2.0,
        "rad/s for each radian off course. More centres the target sooner, but may oscillate.",
        limits=(0.01, 10.0),
    )
    timeout: float = setting(
        0.2,
        "Seconds without fresh data before it stops. Longer suits slower cameras, "
        "but drives blind for longer.",
        limits=(0.02, 2.0),
    )
    clock_timeout: float = setting(
        0.2,
        "Real seconds that simulated time may stand still before it stops. "
        "Longer suits a slow simulator.",
        limits=(0.05, 3600.0),
    )
    give_up_after: float = setting(
        3.0, "Seconds without its target before it disables itself.", limits=(0.1, 600.0)
    )
    search_angle: float = setting(
        0.0,
        "Radians to turn on the spot toward the side where the target left the view. 0 stays.",
        limits=(0.0, math.tau),
    )
    camera_has_own_clock: bool = setting(
        False,
        "Accept stamps that are 0 or on another clock than the robot's. "
        "A delay that is there from the start then goes unnoticed.",
    )
    camera_x: float = setting(0.0, "Metres from the base forward to the camera.", limits=(-10, 10))
    camera_y: float = setting(0.0, "Metres from the base left to the camera.", limits=(-10, 10))
    camera_roll: float = setting(0.0, "The camera's roll in radians, as in URDF.", limits=_ANGLE)
    camera_pitch: float = setting(0.0, "Radians that the camera looks down.", limits=_ANGLE)
    camera_yaw: float = setting(0.0, "Radians that the camera looks left.", limits=_ANGLE)
