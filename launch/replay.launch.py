"""A recording or a webcam, played into the tracker. It takes tracker.launch.py's arguments too."""

from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
    TimerAction,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration

from meanshift_tracker_ros.nodes.support.launching import (
    Override,
    declared,
    given,
    node,
    shared_file,
)

BAG = Override(str, "a bag, a video, an image folder or a webcam's number", "source")
OVERRIDES = {
    "topic": Override(str, "the bag's image topic, if it has several"),
    "camera_info_topic": Override(str, "a CameraInfo topic of the bag, to play on camera_info"),
    "depth_topic": Override(str, "a depth topic of the bag, to play on depth"),
    "rate": Override(float, "the speed of play; 2 is twice as fast"),
    "loop": Override(bool, "true plays for ever"),
    "use_sim_time": Override(bool, "true runs on the images' stamps as /clock", "publish_clock"),
}


def stop_after_playing(event, _context):
    if event.returncode > 0:
        raise RuntimeError("the player failed")
    # The pause lets the tracker answer the last frame.
    return TimerAction(period=1.0, actions=[Shutdown(reason="the recording has ended")])


def player(context):
    return node(
        "player",
        namespace=LaunchConfiguration("namespace"),
        parameters=given(context, {"bag": BAG, **OVERRIDES}),
        remappings=[("image", LaunchConfiguration("image"))],
        on_exit=stop_after_playing,
    )


def generate_launch_description():
    tracker = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(shared_file("launch", "tracker.launch.py")),
        launch_arguments=[("image_transport", "raw")],  # all that the player publishes
    )
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description=BAG.about),
            *declared({}, OVERRIDES),
            tracker,
            OpaqueFunction(function=lambda context: [player(context)]),
        ]
    )
