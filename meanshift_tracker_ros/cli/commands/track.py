"""Track targets through a bag, a video or an image folder, and write their boxes."""

import argparse
import sys
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..support.options import add_origin, add_tracking, number_from, open_source, warn
from ..support.outputs import add_force, check_outputs, output_path, staged
from ..support.progress import Interruption


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("outputs")
    group.add_argument(
        "-o",
        "--output",
        type=output_path,
        default="track.csv",
        metavar="CSV",
        help="a row for each frame; - is standard output (default: track.csv)",
    )
    group.add_argument("--video", type=Path, metavar="FILE", help="an annotated .mp4 or .avi")
    group.add_argument(
        "--bag", type=Path, metavar="FOLDER", help="a ROS 2 bag of bbox, confidence and state"
    )
    group.add_argument("--mot", type=output_path, metavar="FILE", help="MOTChallenge's text")
    group.add_argument("--cvat", type=output_path, metavar="FILE", help="XML for CVAT to import")
    group.add_argument(
        "--label",
        metavar="NAME",
        help="the label in the CVAT task (default: the detector's class, or target)",
    )
    group.add_argument(
        "--keyframe-every",
        type=number_from(int, 1),
        default=1,
        metavar="N",
        help="CVAT keeps every Nth box and interpolates, so there are fewer to mend (default: 1)",
    )
    add_tracking(parser)
    add_origin(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    from ...recordings.sources import video as video_files
    from ...recordings.writers import results
    from ..support.replaying import start_replay

    if arguments.output.suffix.lower() in video_files.SUFFIXES:
        raise ValueError(f"--output is a CSV file; for a video, give --video {arguments.output}")
    if arguments.output.suffix.lower() == ".xml":
        raise ValueError(f"--output is a CSV file; for CVAT, give --cvat {arguments.output}")
    inputs = arguments.source, arguments.params, arguments.detections, *arguments.target_image
    files = arguments.output, arguments.mot, arguments.cvat, arguments.video
    check_outputs(files, inputs, arguments.force, arguments.bag)
    states: Counter[str] = Counter()
    with open_source(arguments) as recording:
        runner, steps = start_replay(arguments, recording)
        with Interruption() as interruption, ExitStack() as stack:
            cut_short = partial(interruption.cut_short, recording)
            # All are staged before any is opened, so all are closed before any takes its place.
            csv, mot, cvat, video, bag = (
                path and stack.enter_context(staged(path, cut_short))
                for path in (*files, arguments.bag)
            )
            outputs = [
                results.csv_writer(csv, runner.has_several),
                mot and results.mot_writer(mot),
                cvat and results.cvat_writer(cvat, arguments.label, arguments.keyframe_every),
                video and results.video_writer(video, recording.frame_rate()),
                bag and results.bag_writer(bag, runner.has_several),
            ]
            writes = [stack.enter_context(each) for each in outputs if each]
            for step in interruption.frames(steps, recording.frame_count):
                result = runner.process(step)
                targets = runner.pipeline.targets if step.frame else []
                now = results.FrameResults(step.image, step.frame, result, targets)
                states["tracking" if now.tracking else "lost" if targets else "idle"] += 1
                for write in writes:
                    write(now)
    if not states["tracking"]:
        warn("the target was never tracked")
    shares = ", ".join(f"{count} {state}" for state, count in states.most_common())
    lead = "interrupted after" if interruption.asked else f"{arguments.output}:"
    print(f"{lead} {states.total()} frames ({shares})", file=sys.stderr)
    return interruption.exit_code
