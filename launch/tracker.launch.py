"""The tracker on a camera topic."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from meanshift_tracker_ros.nodes.support.launching import (
    Override,
    declared,
    given,
    node,
    params_file,
    shared_file,
)

OVERRIDES = {
    "use_sim_time": Override(bool, "true takes the time from /clock"),
    "autostart": Override(bool, "false waits for a lifecycle manager"),
    "image_transport": Override(str, "raw, or compressed to read <image>/compressed"),
    "initial_box": Override(str, "the target in the first frame, as x,y,w,h"),
    "target_image": Override(str, "a cropped picture of the target, or a saved target's folder"),
    "max_targets": Override(int, "how many targets there may be at once"),
    "target_class": Override(str, "the classes of detections to acquire, such as person"),
}
REFUSED_AT_START = 2


def stop_if_refused(event, _context):
    if event.returncode == REFUSED_AT_START:
        # Unlike a Shutdown action, this gives the launch an exit code that says so.
        raise RuntimeError("the tracker refused its parameters")


def tracker(context):
    arguments = context.launch_configurations
    topics = {"image": arguments["image"], "~/target_detections": arguments["detections"]}
    return [
        node(
            "tracker",
            name=arguments["name"],
            namespace=arguments["namespace"],
            parameters=[params_file(context), *given(context, OVERRIDES)],
            remappings=[(ours, theirs) for ours, theirs in topics.items() if theirs],
            on_exit=stop_if_refused,
        )
    ]


def generate_launch_description():
    plain = {
        "image": ("image", "the camera's topic"),
        "detections": ("", "a detector's topic, in place of ~/target_detections"),
        "name": ("meanshift_tracker", "the node's name"),
        "namespace": ("", "the node's namespace"),
        "params_file": (shared_file("config", "tracker.yaml"), "a parameter file"),
    }
    return LaunchDescription([*declared(plain, OVERRIDES), OpaqueFunction(function=tracker)])
