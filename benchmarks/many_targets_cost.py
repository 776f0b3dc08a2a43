"""What several targets cost at 720p: one node beside one node each, and the growth up to 100."""

import os
import sys
import time
from itertools import product

import cv2
import numpy as np
import rclpy
from sensor_msgs.msg import RegionOfInterest
from std_msgs.msg import Header

from benchmarks.node_cost import WARM_UP_SECONDS, Camera, cpu_seconds, resident_megabytes, started
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Box, MultiTracker
from meanshift_tracker_ros.nodes.support.conversions import image_message
from meanshift_tracker_ros.nodes.support.isolation import private_graph_environment
from meanshift_tracker_ros.nodes.support.process import tune_for_frames, use_large_frames_profile

SIZE, RATE, LENGTH, SECONDS = (1280, 720), 30, 60, 5
WIDTH, HEIGHT = 40, 64


def boxes_at(index, count):
    """Objects that circle around the points of a grid, in a loop of `LENGTH` frames."""
    turn = 2 * np.pi * index / LENGTH
    places = ((37 * each % 105, each) for each in range(count))
    return [
        Box(
            round(25 + cell % 15 * 84 + 18 * np.cos(turn + phase)),
            round(25 + cell // 15 * 98 + 14 * np.sin(turn + phase)),
            WIDTH,
            HEIGHT,
        )
        for cell, phase in places
    ]


def footage(count):
    def texture(seed, size, cells, spread):
        rng = np.random.default_rng(seed)
        coarse = rng.normal(rng.uniform(60, 200, 3), spread, (*cells, 3)).clip(0, 255)
        return cv2.resize(coarse.astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)

    frames = [texture(0, SIZE, (45, 80), 12) for _ in range(LENGTH)]
    for index, frame in enumerate(frames):
        for seed, (x, y, w, h) in enumerate(boxes_at(index, count), 1):
            frame[y : y + h, x : x + w] = texture(seed, (w, h), (6, 4), 45)
    return frames


def in_process(count, lost, detect):
    """Mean and worst milliseconds a frame, and how many are tracking at the end."""
    tracker, first, frames = MultiTracker(count), footage(count)[0], footage(count - lost)
    for box in boxes_at(0, count):
        tracker.add(first, box)
    tracker.update(first, boxes_at(0, count) if detect else None)
    times = []
    for index in range(1, LENGTH):
        found = boxes_at(index, count - lost) if detect and index % (RATE // 2) == 0 else None
        began = time.process_time()
        results = tracker.update(frames[index], found)
        times.append(1000 * (time.process_time() - began))
    return np.mean(times), max(times), sum(each.state == "tracking" for each in results.values())


def in_node(count, lost):
    """The node's milliseconds a frame, its megabytes, and the share of frames that it answers."""
    whole, rest = (
        [image_message(Header(), each, "bgr8") for each in footage(shown)]
        for shown in (count, count - lost)
    )
    camera = Camera(whole, RATE, watches_views=False)
    targets = camera.node.create_publisher(RegionOfInterest, "meanshift_tracker/target", 100)
    node = "meanshift_tracker_ros.nodes.tracker_node"
    command = [sys.executable, "-m", node, "--ros-args", "-p", f"max_targets:={count}"]
    with started(command, camera) as process:
        time.sleep(1)
        for x, y, w, h in boxes_at(0, count):
            targets.publish(RegionOfInterest(x_offset=x, y_offset=y, width=w, height=h))
        time.sleep(1)
        camera.stream(LENGTH / RATE)
        whole[:] = rest
        camera.stream(WARM_UP_SECONDS)
        cpu = cpu_seconds(process.pid)
        answers = len(camera.stream(SECONDS))
        cpu = 1000 * (cpu_seconds(process.pid) - cpu) / answers
        return cpu, resident_megabytes(process.pid), min(answers / (SECONDS * RATE), 1)


def node_rows():
    rows = {each: in_node(*each) for each in ((1, 0), (10, 0), (20, 5))}
    for (count, lost), (cpu, megabytes, answered) in rows.items():
        share = cpu / (count * rows[1, 0][0])
        yield (
            f"{count} ({lost})",
            f"{cpu:.1f}",
            f"{share:.0%}",
            f"{megabytes:.0f}",
            f"{answered:.0%}",
        )


def growth_rows():
    for (count, lost), detector in product([(1, 0), (10, 0), (20, 5), (100, 0)], ["none", "2 Hz"]):
        mean, worst, tracking = in_process(count, lost, detector != "none")
        times = f"{mean:.1f}", f"{worst:.1f}", f"{mean / count:.2f}"
        yield f"{count} ({lost})", detector, str(tracking), *times


def main():
    os.environ.update(private_graph_environment())
    use_large_frames_profile()
    tune_for_frames()
    rclpy.init()
    titles = "Targets in a node (lost)", "CPU ms a frame", "Of a node each", "MB", "Answered"
    print_table(titles, node_rows())
    titles = "MultiTracker (lost)", "Detector", "Tracking", "ms a frame", "Worst", "ms a target"
    print_table(titles, growth_rows())


if __name__ == "__main__":
    main()
