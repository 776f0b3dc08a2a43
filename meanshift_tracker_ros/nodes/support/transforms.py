"""The locator's and the follower's use of TF. Without tf2_ros they do without it."""

from geometry_msgs.msg import PoseStamped, Transform, TransformStamped, Vector3
from rclpy.node import Node
from rclpy.time import Time

from ...following.mount import Mount
from ...following.settings import FollowerSettings

try:
    import tf2_ros
except ImportError:
    tf2_ros = None


class PoseBroadcaster:
    def __init__(self, node: Node) -> None:
        self._broadcaster = tf2_ros and tf2_ros.TransformBroadcaster(node)

    def send(self, pose: PoseStamped, frame: str) -> None:
        if self._broadcaster and frame and pose.header.frame_id:
            at = pose.pose.position
            shift = Vector3(x=at.x, y=at.y, z=at.z)
            transform = Transform(translation=shift, rotation=pose.pose.orientation)
            self._broadcaster.sendTransform(
                TransformStamped(header=pose.header, child_frame_id=frame, transform=transform)
            )


class Mounts:
    """Where the camera sits: by TF if that connects it to the base, else by the parameters."""

    def __init__(self, node: Node) -> None:
        self.source = "parameters"
        self._buffer = tf2_ros and tf2_ros.Buffer(node=node)  # which clears it when time goes back
        self._listener = tf2_ros and tf2_ros.TransformListener(self._buffer, node)

    def at(self, frame_id: str, stamp: int, settings: FollowerSettings) -> Mount | None:
        """None if TF knows the camera, but not at this stamp, which is in nanoseconds."""
        self.source = "parameters"
        if not tf2_ros:
            return Mount.from_settings(settings)
        frames = settings.base_frame.lstrip("/"), frame_id.lstrip("/")
        try:
            found = self._buffer.lookup_transform_core(*frames, Time(nanoseconds=stamp)).transform
        except tf2_ros.ExtrapolationException:
            self.source = "TF"
            return None
        except tf2_ros.TransformException:
            return Mount.from_settings(settings)
        self.source, at, turn = "TF", found.translation, found.rotation
        return Mount.from_transform(complex(at.x, at.y), (turn.x, turn.y, turn.z, turn.w))
