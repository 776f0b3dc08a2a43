"""Turn a recording into a ROS 2 bag with its labels, or into a video or pictures for CVAT."""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..support.options import add_source, add_truth, given_truth, open_source
from ..support.outputs import add_force, check_outputs, staged
from ..support.progress import Interruption


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_force(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="PATH",
        help="the folder of the bag or the pictures, or a video such as clip.mp4",
    )
    group.add_argument(
        "--frames", action="store_true", help="write a PNG for each frame, and no bag"
    )
    group.add_argument(
        "--image-topic",
        type=_topic,
        default="/image",
        metavar="TOPIC",
        help="where the images go (default: /image, which the node hears)",
    )
    group.add_argument(
        "--compressed",
        action="store_true",
        help="store JPEG or PNG on TOPIC/compressed; JPEG for --frames",
    )
    group.add_argument(
        "--storage",
        choices=("sqlite3", "mcap"),
        default="sqlite3",
        help="the file format (default: sqlite3, for which Humble needs no plugin)",
    )
    add_truth(parser)


def run(arguments: argparse.Namespace) -> int:
    from ...nodes.support.process import tune_for_frames
    from ...recordings.sources.video import is_video
    from ...recordings.writers.frames import picture_folder, plain_video

    output, inputs = arguments.output, [arguments.source, arguments.truth]
    is_bag = not (arguments.frames or is_video(output))
    check_outputs([] if is_bag else [output], inputs, arguments.force, output if is_bag else None)
    tune_for_frames()
    with open_source(arguments) as recording:
        if is_bag:
            writer, about = _bag_writer(arguments, recording)
        elif arguments.frames:
            suffix = ".jpg" if arguments.compressed else ".png"
            writer, about = partial(picture_folder, suffix=suffix), ""
        else:
            writer, about = partial(plain_video, fps=recording.frame_rate()), ""
        with (
            Interruption() as interruption,
            staged(output, partial(interruption.cut_short, recording)) as draft,
            writer(draft) as write,
        ):
            count = 0
            for image, frame in interruption.frames(recording.frames(), recording.frame_count):
                write(image, frame)
                count += 1
    lead = "interrupted after" if interruption.asked else f"{output}:"
    print(f"{lead} {count} frames{about}", file=sys.stderr)
    return interruption.exit_code


def _bag_writer(arguments: argparse.Namespace, recording: Any) -> tuple[Callable[[Path], Any], str]:
    """And where it puts what."""
    from ...recordings.labels.ground_truth import read_truth
    from ...recordings.message_types import importing_rosbags

    with importing_rosbags():
        from ...recordings.writers.conversion import TRUTH_TOPIC, image_bag

    topic = arguments.image_topic
    if arguments.compressed:
        topic = f"{topic.removesuffix('/compressed')}/compressed"
    if topic == TRUTH_TOPIC:
        raise ValueError(f"{topic} is kept for the ground truth: choose another --image-topic")
    truth = read_truth(recording, given_truth(arguments))
    labels = truth.objects if truth else {}
    about = f"{len(labels)} labels on {TRUTH_TOPIC} ({truth.description})" if truth else "no labels"
    return (
        lambda path: image_bag(path, arguments.storage, topic, arguments.compressed, labels),
        f" on {topic}, {about}",
    )


def _topic(text: str) -> str:
    topic = f"/{text.removeprefix('/')}"
    if not re.fullmatch(r"(/[A-Za-z_]\w*)+", topic, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is no topic name such as /camera/image_raw")
    return topic
