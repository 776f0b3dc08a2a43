# The parameters of locator_node and follower_node, at their defaults.
# follow.launch.py gives this file to the tracker too, so its parameters may be added here.
/**:
  ros__parameters:
    # ---- locator_node ----

    # A depth image registered to the colour image; end it in /compressedDepth for that transport.
    # Empty means no depth.
    depth_topic: ""

    # Seconds that a depth image's stamp may differ from the box's. More suits unsynchronised
    # cameras, but may measure beside a fast target.
    depth_tolerance: 0.02

    # The height of what the box holds, in metres, which gives range when there is no depth_topic. 0
    # means unknown.
    target_height: 0.0

    # The TF frame to broadcast the target as. Empty broadcasts none.
    target_frame: "meanshift_target"

    # Whether the tracker's image is rectified, so that no distortion is left to undo.
    rectified: false

    # The angle from side to side of a camera without a calibration. 0 means unknown.
    field_of_view_degrees: 0.0

    # The image's width in pixels, for another tracker's boxes without camera_info.
    image_width: 0

    # The image's height in pixels, likewise.
    image_height: 0

    # ---- follower_node ----

    # Whether to follow the first target without a call to ~/enable.
    start_enabled: false

    # Whether cmd_vel is a TwistStamped and not a Twist.
    stamped: false

    # The base's frame, in TF and in a TwistStamped.
    base_frame: "base_link"

    # Metres to keep from the base's origin to the target.
    distance: 1.2

    # Keep the target at the size that it had when enabled, which needs no range. Set distance to
    # about how far away it is then.
    keep_size: false

    # Metres across the robot, which is taken to be round.
    robot_width: 0.5

    # Metres above the floor up to which a thing is an obstacle.
    robot_height: 1.5

    # Top speed in m/s. 0 only turns.
    max_speed: 0.2

    # Limit on speeding up and slowing down, in m/s^2.
    max_acceleration: 0.5

    # Top turning rate in rad/s.
    max_turn_rate: 0.8

    # Limit on changes of the turning rate, in rad/s^2.
    max_turn_acceleration: 2.0

    # m/s for each metre too far. More trails a moving target closer, but may overshoot.
    speed_gain: 1.5

    # rad/s for each radian off course. More centres the target sooner, but may oscillate.
    turn_gain: 2.0

    # Seconds without fresh data before it stops. Longer suits slower cameras, but drives blind for
    # longer.
    timeout: 0.2

    # Real seconds that simulated time may stand still before it stops. Longer suits a slow
    # simulator.
    clock_timeout: 0.2

    # Seconds without its target before it disables itself.
    give_up_after: 3.0

    # Radians to turn on the spot toward the side where the target left the view. 0 stays.
    search_angle: 0.0

    # Accept stamps that are 0 or on another clock than the robot's. A delay that is there from the
    # start then goes unnoticed.
    camera_has_own_clock: false

    # Metres from the base forward to the camera.
    camera_x: 0.0

    # Metres from the base left to the camera.
    camera_y: 0.0

    # The camera's roll in radians, as in URDF.
    camera_roll: 0.0

    # Radians that the camera looks down.
    camera_pitch: 0.0

    # Radians that the camera looks left.
    camera_yaw: 0.0
