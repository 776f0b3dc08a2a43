"""The whole node's cost over DDS, beside nodes around OpenCV's trackers and one that idles.

Each node runs alone in its own process, held to one core. This process is the camera.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import rclpy
from geometry_msgs.msg import PolygonStamped
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from benchmarks.support.clips import clip
from meanshift_tracker_ros.imaging.messages import stamp_of
from meanshift_tracker_ros.nodes.support.conversions import header_at, image_message
from meanshift_tracker_ros.nodes.support.isolation import private_graph_environment
from meanshift_tracker_ros.nodes.support.process import tune_for_frames, use_large_frames_profile

STREAMS = {
    "480p": ((640, 480), 30),
    "720p": ((1280, 720), 30),
    "1080p": ((1920, 1080), 30),
    "1080p60": ((1920, 1080), 60),
    "4K": ((3840, 2160), 15),
}
SUBJECTS = "floor", "tutorial", "vit", "ours", "ours+views"
COLUMNS = {
    "CPU ms a frame": ".2f",
    "Answered": ".0%",
    "Latency ms, median": ".1f",
    "99%": ".1f",
    "Growth": "+.1f",
    "Resident MB": ".0f",
    "Start-up s": ".1f",
}
WARM_UP_SECONDS = 3.5  # fills the frame history


def footage(size):
    """A clip that plays to and fro without a jump, and its first box."""
    views = list(clip(seed=11, size=(640, 640 * size[1] // size[0]), length=30))
    images = [image_message(Header(), cv2.resize(each.bgr, size), "bgr8") for each in views]
    box = views[0].box.rescaled(size[0] / 640, size[0] / 640)
    return images + images[-2:0:-1], [str(round(value)) for value in box]


def command_of(subject, box, vit_weights):
    if subject.startswith("ours"):
        node = "meanshift_tracker_ros.nodes.tracker_node"
        return [sys.executable, "-m", node, "--ros-args", "-p", f"initial_box:={','.join(box)}"]
    return [sys.executable, "-m", "benchmarks.peer_nodes", subject, *box, str(vit_weights)]


def cpu_seconds(pid):
    """Of all the process's threads, to the nanosecond."""
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def resident_megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Camera:
    def __init__(self, images, rate, watches_views):
        self.node, self._images, self._rate = rclpy.create_node("camera"), images, rate
        self.publisher = self.node.create_publisher(Image, "image", 5)
        self.node.create_subscription(PolygonStamped, "meanshift_tracker/bbox", self._on_box, 100)
        for view in ("back_projection", "debug_image") if watches_views else ():
            topic = f"meanshift_tracker/{view}"
            self.node.create_subscription(Image, topic, lambda _data: None, 1, raw=True)
        self._sent = 0

    def stream(self, seconds):
        """Milliseconds from each frame's publication to its box's arrival."""
        self._latencies, due = [], time.monotonic()
        for _ in range(round(seconds * self._rate)):
            image = self._images[self._sent % len(self._images)]
            image.header = header_at(time.time_ns(), "camera")
            self.publisher.publish(image)
            self._sent, due = self._sent + 1, due + 1 / self._rate
            while (wait := due - time.monotonic()) > 0:
                rclpy.spin_once(self.node, timeout_sec=wait)
        return np.array(self._latencies)

    def _on_box(self, message):
        self._latencies.append((time.time_ns() - stamp_of(message.header)) / 1e6)


@contextmanager
def started(command, camera):
    """The node's process, held to one core, once it listens to the camera."""
    core = str(max(os.sched_getaffinity(0)))
    process = subprocess.Popen(["taskset", "-c", core, *command], stderr=subprocess.DEVNULL)
    try:
        while not camera.publisher.get_subscription_count():
            if process.poll() is not None:
                sys.exit(f"{' '.join(command)} did not start")
            time.sleep(0.01)
        yield process
    finally:
        process.terminate()
        process.wait()
        camera.node.destroy_node()


def measure(subject, command, images, rate, seconds):
    camera, began = Camera(images, rate, subject.endswith("views")), time.monotonic()
    with started(command, camera) as process:
        start_up = time.monotonic() - began
        camera.stream(WARM_UP_SECONDS)
        cpu = cpu_seconds(process.pid)
        latencies = camera.stream(seconds)
        cpu, frames = cpu_seconds(process.pid) - cpu, round(seconds * rate)
        timing = [np.nan] * 4
        if len(latencies):
            first, *_, last = map(np.median, np.array_split(latencies, 4))
            answered = min(len(latencies) / frames, 1)
            timing = answered, *np.percentile(latencies, [50, 99]), last - first
        cpu_a_frame = 1000 * cpu / (len(latencies) or frames)
        return cpu_a_frame, *timing, resident_megabytes(process.pid), start_up


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", nargs="+", choices=STREAMS, default=list(STREAMS))
    parser.add_argument("--nodes", nargs="+", choices=SUBJECTS, default=SUBJECTS)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--vit", type=Path, help="OpenCV Zoo's vittrack weights; else no vit node")
    arguments = parser.parse_args()
    subjects = [each for each in arguments.nodes if each != "vit" or arguments.vit]
    os.environ.update(private_graph_environment())
    use_large_frames_profile()
    tune_for_frames()
    rclpy.init()
    print("| Stream | Node |", " | ".join(COLUMNS), "|\n" + "|---" * (2 + len(COLUMNS)) + "|")
    for name in arguments.streams:
        size, rate = STREAMS[name]
        images, box = footage(size)
        # The nodes take turns, so that a busy spell of the machine slows them alike.
        rounds = [
            [
                measure(each, command_of(each, box, arguments.vit), images, rate, arguments.seconds)
                for each in subjects
            ]
            for _ in range(arguments.rounds)
        ]
        for subject, medians in zip(subjects, np.median(rounds, axis=0), strict=True):
            cells = (
                "" if np.isnan(value) else format(value, style)
                for value, style in zip(medians, COLUMNS.values(), strict=True)
            )
            print("|", " | ".join([name, subject, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
