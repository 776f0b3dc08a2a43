"""What `node_cost` compares with: `floor`, `tutorial X Y W H` or `vit X Y W H WEIGHTS`."""

import contextlib
import sys

import cv2
import numpy as np
import rclpy
from geometry_msgs.msg import PolygonStamped
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.evaluation.peers import Recipe
from meanshift_tracker_ros.nodes.support.conversions import image_message, polygon_message
from meanshift_tracker_ros.nodes.support.process import tune_for_frames, use_large_frames_profile


def vit(weights):
    parameters = cv2.TrackerVit_Params()
    parameters.net = weights
    return cv2.TrackerVit_create(parameters)


def tracking_callback(node, tracker, first_box):
    """The node that people write, but spared cv_bridge's copy and slow `data` assignment."""
    boxes = node.create_publisher(PolygonStamped, "meanshift_tracker/bbox", 10)
    weights = node.create_publisher(Image, "meanshift_tracker/back_projection", 1)

    def on_image(message):
        nonlocal first_box
        bgr = np.frombuffer(message.data, np.uint8).reshape(message.height, message.width, 3)
        if first_box:
            tracker.init(bgr, first_box)
            first_box = None
        boxes.publish(polygon_message(message.header, Box(*tracker.update(bgr)[1])))
        if isinstance(tracker, Recipe):
            weights.publish(image_message(message.header, tracker.back_projection, "mono8"))

    return on_image


def main(kind, *arguments):
    tune_for_frames()  # the allocator settings that our node has
    use_large_frames_profile()
    rclpy.init()
    node, callback = rclpy.create_node(kind), lambda _message: None
    if kind != "floor":
        tracker = vit(arguments[4]) if kind == "vit" else Recipe()
        callback = tracking_callback(node, tracker, tuple(map(int, arguments[:4])))
    node.create_subscription(Image, "image", callback, 1)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main(*sys.argv[1:])
