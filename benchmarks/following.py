"""The closed loop over seeded walks, and the time to locate and to check for obstacles.

The scenes are synthetic, so no footage is needed. A run that fails prints what happened when.
"""

import argparse
import struct
import time
from array import array
from functools import partial
from itertools import count
from multiprocessing import Pool
from statistics import fmean, median
from types import SimpleNamespace

import cv2
import numpy as np

from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.following.cloud import sparse_cloud
from meanshift_tracker_ros.following.depth import depth_from_message
from meanshift_tracker_ros.following.lens import Lens
from meanshift_tracker_ros.following.locator import DepthFrame, Locator, SeenBox
from meanshift_tracker_ros.following.mount import Mount
from meanshift_tracker_ros.following.obstacles import Obstacles
from meanshift_tracker_ros.following.odometry import BasePose
from meanshift_tracker_ros.following.settings import FollowerSettings, LocatorSettings
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.simulation.camera import Camera
from meanshift_tracker_ros.simulation.robot import Robot
from meanshift_tracker_ros.simulation.scenarios import RIGS, Rig, scenario

from .support.closed_loop import RoughTruth, Run, follow
from .support.walks import KINDS, Walk, kind_of, walk

SEARCH_ANGLE = 2.0
FOLLOWER = FollowerSettings()
SIZES = (320, 240), (640, 480), (1280, 720), (1920, 1080), (3840, 2160)
STAMPS = count(10**9, 10**9 // 30)
ENCODINGS = "16UC1", "32FC1", "16UC1; compressedDepth", "32FC1; compressedDepth"


def run_of(rig: str, truth: bool, seed: int) -> Run:
    robot = Robot(walk(seed, RIGS[rig]).scenario)
    return follow(robot, RoughTruth(robot) if truth else Tracker(), search_angle=SEARCH_ANGLE)


def closed_loop(seeds: range, rig: str, truth: bool, verbose: bool) -> None:
    runs: dict[int, tuple[Walk, Run]] = {}
    with Pool(initializer=tune_for_frames) as pool:
        for seed, run in zip(seeds, pool.imap(partial(run_of, rig, truth), seeds), strict=True):
            runs[seed] = (planned := walk(seed, RIGS[rig])), run
            if verbose or failed(planned, run):
                late = f"{planned.scenario.latency:.2f} s late"
                print(f"Seed {seed}, {kind_of(seed).__name__}, {late}")
                print(run.outcome, *run.events, "", sep="\n", flush=True)
    print(
        f"| {rig.title()} camera, seeds {seeds[0]} to {seeds[-1]} | Runs | Touch anything "
        "| End on something else | End on the target, of those that can "
        "| Least gap to the target, m | Least gap to anything else, m | Mean IoU |\n"
        + "|---" * 8
        + "|"
    )
    for kind in KINDS:
        if chosen := [each for seed, each in runs.items() if kind_of(seed) is kind]:
            print_row(kind.__name__.replace("_", " ").capitalize(), chosen)
    print_row("All", list(runs.values()))
    print("\nSeeds that fail:", *[seed for seed, each in runs.items() if failed(*each)] or ["none"])


def failed(planned: Walk, run: Run) -> bool:
    unfinished = planned.can_end and not run.outcome.succeeded
    return unfinished or run.outcome.touched or run.ends_on_something_else


def print_row(name: str, runs: list[tuple[Walk, Run]]) -> None:
    outcomes = [run.outcome for _, run in runs]
    endings = [run.outcome.succeeded for planned, run in runs if planned.can_end]
    cells = (
        name,
        len(runs),
        sum(each.touched for each in outcomes),
        sum(run.ends_on_something_else for _, run in runs),
        f"{sum(endings)} of {len(endings)}",
        f"{min(each.target_clearance for each in outcomes):.2f}",
        f"{min(each.obstacle_clearance for each in outcomes):.2f}",
        f"{fmean(each.mean_iou for each in outcomes):.2f}",
    )
    print("| " + " | ".join(map(str, cells)) + " |")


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
    stamp = next(STAMPS)
    locator.add_depth(DepthFrame(stamp, "", lambda: depth_from_message(message)))
    locator.add_box(sighting._replace(stamp=stamp))
    assert locator.fix()


def box_median(sighting: SeenBox, millimetres: np.ndarray) -> float:
    """The usual way, on an image that is already decoded."""
    x, y, w, h = map(int, sighting.box)
    inside = millimetres[y : y + h, x : x + w]
    return np.median(inside[inside > 0])


def check_the_way(message: SimpleNamespace, lens: Lens, obstacles: Obstacles) -> float:
    """All that the locator and the follower do about obstacles, from a depth image to metres."""
    cloud = sparse_cloud(depth_from_message(message), lens)
    assert obstacles.see(cloud, Mount.from_settings(FOLLOWER), BasePose(), FOLLOWER)
    return obstacles.room(BasePose(), 0.1, 3.0, FOLLOWER)


def times() -> None:
    columns = [*(f"Locate, {each}" for each in ENCODINGS), "Median of the box", "Obstacle check"]
    print("\n| ms a frame | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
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
        message = depth_message(shot.millimetres, "16UC1")
        cells.append(milliseconds(check_the_way, message, lens, Obstacles()))
        print(f"| {size[0]}x{size[1]} | " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=48)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--rig", choices=RIGS, default="low")
    parser.add_argument("--truth", action="store_true", help="rough true boxes, and no tracker")
    parser.add_argument("--verbose", action="store_true", help="tell of every run")
    arguments = parser.parse_args()
    tune_for_frames()
    if seeds := range(arguments.first_seed, arguments.first_seed + arguments.runs):
        closed_loop(seeds, arguments.rig, arguments.truth, arguments.verbose)
    times()


if __name__ == "__main__":
    main()
