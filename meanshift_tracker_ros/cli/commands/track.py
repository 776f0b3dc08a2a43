"""Track a target through a bag, a video or an image folder, and write its boxes."""

import argparse
import sys
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..support.options import add_tracking, open_source, warn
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
    add_tracking(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    from ...recordings.sources import video as video_files
    from ...recordings.writers import results
    from ..support.replaying import start_replay

    if arguments.output.suffix.lower() in video_files.SUFFIXES:
        raise ValueError(f"--output is a CSV file; for a video, give --video {arguments.output}")
    inputs = arguments.source, arguments.params, arguments.target_image
    check_outputs([arguments.output, arguments.video], inputs, arguments.force, arguments.bag)
    states: Counter[str] = Counter()
    with open_source(arguments) as recording:
        runner, steps = start_replay(arguments, recording)
        with Interruption() as interruption, ExitStack() as files:
            cut_short = partial(interruption.cut_short, recording)
            # All are staged before any is opened, so all are closed before any takes its place.
            csv, video, bag = (
                path and files.enter_context(staged(path, cut_short))
                for path in (arguments.output, arguments.video, arguments.bag)
            )
            outputs = [
                results.csv_writer(csv),
                video and results.video_writer(video, recording.frame_rate()),
                bag and results.bag_writer(bag),
            ]
            writes = [files.enter_context(each) for each in outputs if each]
            for step in interruption.frames(steps, recording.frame_count):
                result = runner.process(step)
                states[result.state] += 1
                for write in writes:
                    write(step.image, step.frame, result)
    if not states["tracking"]:
        warn("the target was never tracked")
    shares = ", ".join(f"{count} {state}" for state, count in states.most_common())
    lead = "interrupted after" if interruption.asked else f"{arguments.output}:"
    print(f"{lead} {states.total()} frames ({shares})", file=sys.stderr)
    return interruption.exit_code
