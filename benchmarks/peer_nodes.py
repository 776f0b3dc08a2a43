"""What `node_cost` compares with: `-m benchmarks.peer_nodes floor`, or `recipe X Y W H`."""

import contextlib
import sys

import cv2
import numpy as np
import rclpy
from geometry_msgs.msg import Point32, PolygonStamped
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image

from meanshift_tracker_ros import Box
from meanshift_tracker_ros.evaluation.peers import Recipe
from meanshift_tracker_ros.nodes.support.conversions import image_message
from meanshift_tracker_ros.nodes.support.process import tune_for_frames


def recipe_callback(node, first_box):
    """The node that people write, but spared cv_bridge's copy and slow `data` assignment."""
    recipe, frames_seen = Recipe(), 0
    boxes = node.create_publisher(PolygonStamped, "meanshift_tracker/bbox", 10)
    weights = node.create_publisher(Image, "meanshift_tracker/back_projection", 1)

    def on_image(message):
        nonlocal frames_seen
        bgr = np.frombuffer(message.data, np.uint8).reshape(message.height, message.width, 3)
        if not frames_seen:
            recipe.init(bgr, first_box)
        frames_seen += 1
        box = PolygonStamped(header=message.header)
        corners = Box(*map(float, recipe.update(bgr)[1])).corners
        box.polygon.points = [Point32(x=x, y=y) for x, y in corners]
        boxes.publish(box)
        weights.publish(image_message(message.header, recipe.back_projection, "mono8"))

    return on_image


def main(kind, *first_box):
    cv2.setNumThreads(1)
    if kind == "floor":  # page faults would make it dearer than a node that works
        tune_for_frames()
    rclpy.init()
    node = rclpy.create_node(kind)
    callback = recipe_callback(node, tuple(map(int, first_box))) if kind == "recipe" else None
    node.create_subscription(Image, "image", callback or (lambda _message: None), 1)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main(*sys.argv[1:])
