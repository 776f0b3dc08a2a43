"""The closed loop over seeded runs, and the locator's time for each depth encoding and size.

The scenes are synthetic, so no footage is needed.
"""

import argparse
import struct
import time
from array import array
from statistics import fmean, median
from types import SimpleNamespace

import cv2
import numpy as np

from benchmarks.support.closed_loop import follow
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.following.depth import depth_from_message
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import DepthFrame, Locator, SeenBox
from meanshift_tracker_ros.following.settings import LocatorSettings
from meanshift_tracker_ros.simulation.camera import Camera
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scenarios import RIGS, Rig, scenario
from meanshift_tracker_ros.simulation.scoring import TOLERANCE

SIZES = (320, 240), (640, 480), (1280, 720), (1920, 1080), (3840, 2160)
ENCODINGS = "16UC1", "32FC1", "16UC1; compressedDepth", "32FC1; compressedDepth"


def closed_loop(seeds: range, rig: str) -> None:
    runs = {seed: follow(Robot(scenario(seed, RIGS[rig])), Tracker()) for seed in seeds}
    failed = [seed for seed, outcome in runs.items() if not outcome.succeeded]
    outcomes = runs.values()
    rows = {
        f"End on the target, within {TOLERANCE} m": f"{len(runs) - len(failed)} of {len(runs)}",
        "Seeds that do not": ", ".join(map(str, failed)) or "none",
        "Touch the target": sum(each.touched for each in outcomes),
        "Touch the pillar or the look-alike": sum(o.obstacle_clearance <= 0 for o in outcomes),
        "Least gap to the target, m": f"{min(each.target_clearance for each in outcomes):.2f}",
        "Median final error, m": f"{median(abs(each.distance_error) for each in outcomes):.2f}",
        "Mean IoU": f"{fmean(each.mean_iou for each in outcomes):.2f}",
        "Frames with a box on something else": f"{fmean(o.wrong_boxes for o in outcomes):.1%}",
        "Shortest time hidden, s": f"{min(each.hidden_seconds for each in outcomes):.1f}",
    }
    print(f"| Closed loop, {rig} camera, seeds {seeds[0]} to {seeds[-1]} | |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")


def depth_message(millimetres: np.ndarray, encoding: str) -> SimpleNamespace:
    floats = encoding.startswith("32FC1")
    if ";" in encoding:
        inverse = np.where(millimetres, 1e7 / np.maximum(millimetres, 1), 0).astype(np.uint16)
        png = cv2.imencode(".png", inverse if floats else millimetres)[1]
        return SimpleNamespace(format=encoding, data=struct.pack("<iff", 0, 1e4, 0) + png.tobytes())
    pixels = millimetres / np.float32(1000) if floats else millimetres
    height, width = pixels.shape
    layout = {"width": width, "height": height, "step": pixels[0].nbytes, "is_bigendian": 0}
    return SimpleNamespace(encoding=encoding, data=array("B", pixels.tobytes()), **layout)


def milliseconds(job, *arguments) -> str:
    times = []
    while len(times) < 5 or sum(times) < 0.2:
        began = time.thread_time()
        job(*arguments)
        times.append(time.thread_time() - began)
    return f"{1e3 * median(times):.2f}"


def locate(sighting: SeenBox, message: SimpleNamespace, locator: Locator) -> None:
    locator.add_depth(DepthFrame(0, "", lambda: depth_from_message(message)))
    locator.add_box(sighting)
    assert locator.fix()


def box_median(sighting: SeenBox, millimetres: np.ndarray) -> float:
    """The usual recipe, on an image that is already decoded."""
    x, y, w, h = map(int, sighting.box)
    inside = millimetres[y : y + h, x : x + w]
    return np.median(inside[inside > 0])


def locator_times() -> None:
    print("\n| Locator, ms a box | " + " | ".join(ENCODINGS) + " | Median of the box, 16UC1 |")
    print("|---" * (len(ENCODINGS) + 2) + "|")
    for size in SIZES:
        camera = Camera(size)
        shot = Robot(scenario(0, Rig(camera, distance=2.0))).shot
        lens = Lens.from_field_of_view(size, camera.field_of_view)
        sighting = SeenBox(0, "", shot.view.box, lens)
        locator = Locator(LocatorSettings(depth_topic="depth"))
        cells = [
            milliseconds(locate, sighting, depth_message(shot.millimetres, encoding), locator)
            for encoding in ENCODINGS
        ]
        cells.append(milliseconds(box_median, sighting, shot.millimetres))
        print(f"| {size[0]}x{size[1]} | " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", nargs="?", help="ignored; the other benchmarks take it")
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--rig", choices=RIGS, default="low")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.runs:
        closed_loop(
            range(arguments.first_seed, arguments.first_seed + arguments.runs), arguments.rig
        )
    locator_times()


if __name__ == "__main__":
    main()
