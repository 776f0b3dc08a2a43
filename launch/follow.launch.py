"""Tracker, locator and follower: from a camera to cmd_vel. The follower starts disabled.

It takes every argument of tracker.launch.py too.
"""

import posixpath

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource

from meanshift_tracker_ros.nodes.support.launching import (
    Override,
    declared,
    given,
    node,
    params_file,
    shared_file,
)

OVERRIDES = {
    "depth": Override(str, "a depth topic that is registered to the image", "depth_topic"),
    "target_height": Override(float, "metres; gives range when there is no depth"),
    "keep_size": Override(bool, "true keeps the target at the size that it had when enabled"),
    "robot_width": Override(float, "metres; the way must be this wide"),
    "enable": Override(bool, "true follows without a call to ~/enable", "start_enabled"),
    "stamped": Override(bool, "true sends TwistStamped, false Twist"),
    "distance": Override(float, "metres to keep from the target"),
    "max_speed": Override(float, "top speed in m/s"),
    "use_sim_time": Override(bool, "true takes the time from /clock"),
}


def locator_and_follower(context):
    arguments = context.launch_configurations
    camera = posixpath.dirname(arguments["image"].removesuffix("/compressed"))
    remappings = {
        "locator": {
            "camera_info": arguments["camera_info"] or posixpath.join(camera, "camera_info"),
            "meanshift_tracker/bbox": f"{arguments['name']}/bbox",
        },
        "follower": {"cmd_vel": arguments["cmd_vel"]},
    }
    return [
        node(
            role,
            name=f"meanshift_{role}",
            namespace=arguments["namespace"],
            parameters=[params_file(context), *given(context, OVERRIDES)],
            remappings=list(topics.items()),
        )
        for role, topics in remappings.items()
    ]


def generate_launch_description():
    plain = {
        "camera_info": ("", "the camera's calibration; by default the topic beside the image"),
        "cmd_vel": ("cmd_vel", "the base's command topic"),
        "params_file": (shared_file("config", "follow.yaml"), "a parameter file for all three"),
    }
    tracker = PythonLaunchDescriptionSource(shared_file("launch", "tracker.launch.py"))
    return LaunchDescription(
        [
            *declared(plain, OVERRIDES),
            IncludeLaunchDescription(tracker),
            OpaqueFunction(function=locator_and_follower),
        ]
    )
