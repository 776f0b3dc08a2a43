"""The topics of the simulated robot's camera, and its clock."""

from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image

from ...imaging.messages import NANOSECONDS
from ...simulation.camera import FRAME_RATE, Camera
from ...simulation.robot import Shot
from ...simulation.scenarios import LATENCY
from ..support.conversions import header_at, image_message

FRAME = "camera_optical_frame"


class SimulatedCamera:
    """`now` is the time, and `stamp` that of the last shot. Both are in nanoseconds."""

    def __init__(self, node: Node, camera: Camera) -> None:
        self.now, self.stamp = NANOSECONDS, 0
        self._clock = node.create_publisher(Clock, "/clock", 1)
        self._infos = node.create_publisher(CameraInfo, "camera/camera_info", 1)
        self._depths = node.create_publisher(Image, "camera/depth", 1)
        self._images = node.create_publisher(Image, "camera/image", 1)
        self.publishers = self._clock, self._infos, self._depths, self._images
        (width, height), focal = camera.size, camera.focal_length
        matrix = [focal, 0.0, (width - 1) / 2, 0.0, focal, (height - 1) / 2, 0.0, 0.0, 1.0]
        self._info = CameraInfo(width=width, height=height, distortion_model="plumb_bob", k=matrix)

    def advance(self) -> None:
        self.now += NANOSECONDS // FRAME_RATE
        self.publish_time()

    def publish(self, shot: Shot) -> None:
        self.stamp = self.now - round(LATENCY * NANOSECONDS)
        self._info.header = header = header_at(self.stamp, FRAME)
        self._infos.publish(self._info)
        self._depths.publish(image_message(header, shot.millimetres, "16UC1"))
        self._images.publish(image_message(header, shot.view.bgr, "bgr8"))

    def publish_time(self) -> None:
        self._clock.publish(Clock(clock=header_at(self.now, "").stamp))
