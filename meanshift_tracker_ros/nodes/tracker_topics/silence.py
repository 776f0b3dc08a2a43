"""Why a camera topic is silent, and the cure."""

import re

from rclpy.node import Node

from ..support.matching import MatchingSubscription
from ..support.process import LARGE_FRAMES_PROFILE

_IMAGE_TYPES = {"sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"}
_TOPICS_NAMED = 5
# By convention these hold depth, video that we cannot decode, or a tracker's own pictures.
_NOT_TO_TRACK = re.compile(
    r"/(\w*_)?(depth|disparity)(_(?!cam|sensor)\w+)?(/|$)|/stereo/image_raw"
    r"|/(compressedDepth|zstd|ffmpeg|h26[45])$|/(debug_image|back_projection)(/compressed)?$"
)
LOSS_CURE = (
    "For large frames on Fast DDS, start the camera with FASTRTPS_DEFAULT_PROFILES_FILE="
    f"{LARGE_FRAMES_PROFILE}; over a network, use image_transport:=compressed"
)


def could_track(topic: str) -> bool:
    return not _NOT_TO_TRACK.search(topic)


def explain_silence(node: Node, camera: MatchingSubscription) -> str:
    topic = camera.topic
    if publishers := node.get_publishers_info_by_topic(topic):
        if not any(each.topic_type in _IMAGE_TYPES for each in publishers):
            return f"{topic} carries {publishers[0].topic_type}, not images: remap image"
        lost = "its frames are lost in transport"
        stalled = "the camera has stalled"
        first, second = (stalled, lost) if camera.is_reliable else (lost, stalled)
        return f"{topic} has a publisher, but no frames come: {first}, or {second}. {LOSS_CURE}"
    if node.count_publishers(f"{topic}/compressed"):
        return f"only {topic}/compressed is published: set image_transport:=compressed"
    raw = topic.removesuffix("/compressed")
    if node.count_publishers(raw):
        return f"only {raw} is published: set image_transport:=raw"
    others = [
        name
        for name, types in node.get_topic_names_and_types()
        if _IMAGE_TYPES.intersection(types) and could_track(name) and node.count_publishers(name)
    ]
    cure = f"one of {', '.join(others[:_TOPICS_NAMED])}" if others else "the camera's topic"
    return f"no publisher on {topic}: start the camera, or remap image to {cure}"
