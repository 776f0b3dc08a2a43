"""What the offline commands cost: `python -m benchmarks.offline [FOOTAGE] [--frames N]`.

FOOTAGE is a folder of annotated sequences; without it, the synthetic scene is used.
"""

import argparse
import contextlib
import io
import os
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
from rosbags.highlevel import AnyReader

from benchmarks.bit_depth import THERMAL
from benchmarks.support.clips import clip
from benchmarks.support.footage import load_sequence
from benchmarks.support.tables import print_table
from meanshift_tracker_ros import Box, Tracker
from meanshift_tracker_ros.cli.main import main as run_here
from meanshift_tracker_ros.evaluation.identity import identity_scores
from meanshift_tracker_ros.nodes.support.process import tune_for_frames
from meanshift_tracker_ros.recordings.labels import cvat, mot
from meanshift_tracker_ros.recordings.labels.boxes import by_id
from meanshift_tracker_ros.recordings.sources.opening import find_recordings
from meanshift_tracker_ros.recordings.writers import bag_writer
from meanshift_tracker_ros.recordings.writers.video_writer import VideoWriter

COMMAND = shutil.which("meanshift-tracker", path=Path(sys.executable).parent) or "meanshift-tracker"
SIZES = {"320x240": (320, 240), "720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
DISTINCT_FRAMES, PERIOD, ROUNDS = 20, 33_333_333, 3
# Linux counts a parent's memory in its child's peak, so a small process starts the command.
MEASURE = """import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)"""


class Footage:
    """A few frames at one size, played to and fro."""

    def __init__(self, frames, size):
        height, width = frames[0][0].shape[:2]
        scale = size[0] / width, size[1] / height
        self.frames = [(cv2.resize(bgr, size), box.rescaled(*scale)) for bgr, box in frames]
        self.box = self.frames[0][1]
        self.box_flag = f"--box={','.join(map(str, self.box))}"

    def play(self, length):
        return islice(cycle(chain(self.frames, self.frames[-2:0:-1])), length)

    def write_video(self, path, length):
        with VideoWriter(path, 30) as video:
            for bgr, _ in self.play(length):
                video.write(bgr)
        return path

    def write_detections(self, path, length):
        """Ten places, seen twice a second."""
        height, width = self.frames[0][0].shape[:2]
        boxes = [Box(n * width / 10, height / 3, width / 12, height / 3) for n in range(10)]
        rows = (mot.row(at, -1, box, 0.9) for at in range(0, length, 15) for box in boxes)
        path.write_text("".join(rows))
        return path

    def write_bag(self, path, length, storage="sqlite3", jpeg=False, thermal=False):
        with bag_writer.new_bag(path, storage) as write:
            for index, (bgr, box) in enumerate(self.play(length), 1):
                head = bag_writer.header(index * PERIOD)
                if jpeg:
                    image = bag_writer.compressed_message(head, cv2.imencode(".jpg", bgr)[1])
                elif thermal:
                    image = bag_writer.image_message(head, THERMAL(bgr, index), "mono16")
                else:
                    image = bag_writer.image_message(head, bgr)
                polygon = bag_writer.polygon_message(head, box)
                write("/image", index * PERIOD, image)
                write("/ground_truth", index * PERIOD, polygon)
                if index == 1:
                    write("/meanshift_tracker/target_polygon", PERIOD + 1, polygon)
        return path


def plain_frames(path):
    """As a script of one's own would read them, with rosbags or OpenCV alone."""
    if path.is_file():
        capture = cv2.VideoCapture(str(path))
        while (bgr := capture.read()[1]) is not None:
            yield bgr
        return
    with AnyReader([path]) as reader:
        images = [each for each in reader.connections if each.topic == "/image"]
        for connection, _, data in reader.messages(images):
            image = reader.deserialize(data, connection.msgtype)
            if hasattr(image, "format"):
                yield cv2.imdecode(image.data, cv2.IMREAD_COLOR)
            else:
                yield image.data.reshape(image.height, image.width, 3)


def plain_loop(path, box):
    tracker, frames = Tracker(), plain_frames(path)
    tracker.init(next(frames), box)
    for bgr in frames:
        tracker.update(bgr)


def track_here(path, footage):
    with contextlib.redirect_stderr(io.StringIO()):
        assert run_here(["track", str(path), footage.box_flag, "--force"]) == 0


def cpu_seconds(function, *arguments):
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def cost(*arguments):
    """The CPU seconds and peak resident megabytes of the command, start-up included."""
    command = [sys.executable, "-I", "-S", "-c", MEASURE, COMMAND, *map(str, arguments)]
    status, seconds, megabytes = map(float, subprocess.check_output(command).split())
    assert status == 0, arguments
    return seconds, megabytes


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def overhead(footage, length):
    for title, write in {
        "raw images, sqlite3": partial(footage.write_bag, Path("bag")),
        "raw images, MCAP": partial(footage.write_bag, Path("bag"), storage="mcap"),
        "JPEG, sqlite3": partial(footage.write_bag, Path("bag"), jpeg=True),
        "MP4": partial(footage.write_video, Path("clip.mp4")),
    }.items():
        path = write(length)
        track_here(path, footage)
        rounds = [
            (cpu_seconds(plain_loop, path, footage.box), cpu_seconds(track_here, path, footage))
            for _ in range(ROUNDS)
        ]
        plain, ours = (median(each) / length * 1000 for each in zip(*rounds, strict=True))
        yield title, f"{plain:.2f}", f"{ours:.2f}", f"{median(b / a for a, b in rounds):.2f}"
        remove(path)


def commands(footage, length):
    """Writes the inputs, and gives each command's arguments."""
    bag = footage.write_bag(Path("bag"), length)
    thermal = footage.write_bag(Path("thermal"), length, thermal=True)
    crowd = "--detections", footage.write_detections(Path("det.txt"), length)
    cv2.imwrite("picture.jpg", footage.frames[0][0])
    return {
        "`track`": ("track", bag),
        "`track`, mono16": ("track", thermal),
        "`track`, 10 detections, `--mot`, `--cvat`": (
            *("track", bag, *crowd, "--mot", "out.txt", "--cvat", "out.xml"),
        ),
        "`track --video`": ("track", bag, "--video", "out.mp4"),
        "`evaluate --html`": ("evaluate", bag, "--html", "out.html"),
        "`evaluate --bins 8,16,32`": ("evaluate", bag, "--bins", "8,16,32"),
        "`convert` to a bag": ("convert", bag, "-o", "out"),
        "`convert` to MP4": ("convert", bag, "-o", "out.mp4"),
        "`convert --frames`": ("convert", bag, "--frames", "-o", "frames"),
        "`explain`": ("explain", bag),
        "`segment`, one frame": ("segment", "picture.jpg"),
    }


def costs(footage, length):
    with TemporaryDirectory(dir=".") as folder:
        os.chdir(folder)
        measured = {
            name: cost(*each, "--force") for name, each in commands(footage, length).items()
        }
        os.chdir("..")
    return {name: f"{seconds:.1f} s, {mb:.0f} MB" for name, (seconds, mb) in measured.items()}


def scaling(frames, length):
    runs = {name: costs(Footage(frames, size), length) for name, size in SIZES.items()}
    small = Footage(frames, SIZES["320x240"])
    runs[f"320x240, {10 * length} frames"] = costs(small, 10 * length)
    rows = ([command, *(each[command] for each in runs.values())] for command in runs["4K"])
    print_table([f"CPU time and peak memory, {length} raw frames", *runs], rows)


def label_times():
    for length in 500, 5000:
        tracks = {n: dict.fromkeys(range(length), Box(50 * n, 0, 40, 90)) for n in range(20)}
        rows = (mot.row(at, name, box, 1) for name in tracks for at, box in tracks[name].items())
        elements = (cvat.track_element(name, "", tracks[name], length, 1) for name in tracks)
        text, xml = "".join(rows), cvat.OPENING + "".join(elements) + cvat.CLOSING
        frames = [(each, each) for each in by_id(mot.parse(text)).values()]
        identity_scores(frames[:1])  # loads SciPy
        jobs = (mot.parse, text), (cvat.parse, xml, length), (identity_scores, frames)
        yield str(length), *(f"{cpu_seconds(*each):.2f}" for each in jobs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="?")
    parser.add_argument("--frames", type=int, default=60, help="the length of each recording")
    arguments = parser.parse_args()
    tune_for_frames()
    if arguments.footage:
        sequence = load_sequence(find_recordings(arguments.footage)[0])
        frames = list(
            zip(sequence.frames[:DISTINCT_FRAMES], sequence.labels.values(), strict=False)
        )
    else:
        frames = [(view.bgr, view.box) for view in clip(length=DISTINCT_FRAMES)]
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        print(f"`--help` takes {cost('track', '--help')[0]:.2f} s.\n")
        titles = "Frames of 20 objects", "MOT text, s", "CVAT XML, s", "IDF1 and MOTA, s"
        print_table(titles, label_times())
        titles = "720p", "A plain loop over `Tracker`, ms", "`track`, ms", "Ratio"
        print_table(titles, overhead(Footage(frames, SIZES["720p"]), 5 * arguments.frames))
        scaling(frames, arguments.frames)


if __name__ == "__main__":
    main()
