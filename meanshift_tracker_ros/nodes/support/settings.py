"""The settings that only the tracker's and the player's nodes have."""

from dataclasses import dataclass

from ...settings import Settings, setting


@dataclass(frozen=True)
class TrackerNodeSettings(Settings):
    autostart: bool = setting(
        True, "Configure and activate at start. False waits for a lifecycle manager."
    )
    image_transport: str = setting(
        "raw",
        "compressed reads JPEG or PNG from <image>/compressed.",
        choices=("raw", "compressed"),
    )
    initial_box: str = setting(
        "", "The target as x,y,w,h in the first frame or, when changed, in the latest."
    )
    target_image: str = setting(
        "", "A cropped picture of the target, or a folder from ~/save_target, to search for."
    )
    save_folder: str = setting(
        "~/.ros/meanshift_targets", "Where ~/save_target makes a new folder for each target."
    )


@dataclass(frozen=True)
class PlayerSettings(Settings):
    source: str = setting("", "A bag, a video, an image folder, or a webcam's number or device.")
    topic: str = setting("", "The bag's image topic. Empty takes its only one.")
    camera_info_topic: str = setting("", "A CameraInfo topic of the bag, to play on camera_info.")
    depth_topic: str = setting(
        "", "A depth topic of the bag, to play on depth or, if compressed, depth/compressedDepth."
    )
    fps: float = setting(
        0.0,
        "Frames a second of a folder, video or webcam. 0 takes the source's own, or 30.",
        limits=(0.0, 1000.0),
    )
    rate: float = setting(1.0, "Speed of play. 2 is twice as fast.", limits=(0.01, 1000.0))
    loop: bool = setting(False, "Start again at the end instead of exiting.")
    frame_id: str = setting("camera", "The frame of images that come without a header.")
    wait_for_subscribers: int = setting(
        1,
        "Subscribers to wait for, so that they see a recording's first frame.",
        limits=(0, 100),
    )
    publish_clock: bool = setting(False, "Publish the images' stamps on /clock, for sim time.")
