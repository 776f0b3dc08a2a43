"""Turn a video, an image folder or a ROS 1 bag into a ROS 2 bag with its ground truth."""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

from ..support.options import add_source, add_truth, given_truth, open_source
from ..support.outputs import add_force, check_outputs, staged
from ..support.progress import Interruption


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_force(parser)
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the bag")
    group.add_argument(
        "--image-topic",
        type=_topic,
        default="/image",
        metavar="TOPIC",
        help="where the images go (default: /image, which the node hears)",
    )
    group.add_argument(
        "--compressed", action="store_true", help="store JPEG or PNG on TOPIC/compressed"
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
    from ...recordings.labels.ground_truth import read_truth
    from ...recordings.message_types import importing_rosbags

    with importing_rosbags():
        from ...recordings.writers.bag_writer import new_bag
        from ...recordings.writers.conversion import TRUTH_TOPIC, messages_for

    check_outputs([], [arguments.source, arguments.truth], arguments.force, arguments.output)
    topic = arguments.image_topic
    if arguments.compressed:
        topic = f"{topic.removesuffix('/compressed')}/compressed"
    if topic == TRUTH_TOPIC:
        raise ValueError(f"{topic} is kept for the ground truth: choose another --image-topic")
    tune_for_frames()
    frames = labelled = 0
    with open_source(arguments) as recording:
        truth = read_truth(recording, given_truth(arguments))
        labels = truth.labels if truth else {}
        with (
            Interruption() as interruption,
            staged(arguments.output, partial(interruption.cut_short, recording)) as draft,
            new_bag(draft, arguments.storage) as write,
        ):
            for image, frame in interruption.frames(recording.frames(), recording.frame_count):
                for each in messages_for(image, frame, labels, topic, arguments.compressed):
                    write(*each)
                frames, labelled = frames + 1, labelled + (image.index in labels)
    lead = "interrupted after" if interruption.asked else f"{arguments.output}:"
    boxes = f"{labelled} labels on {TRUTH_TOPIC} ({truth.description})" if truth else "no labels"
    print(f"{lead} {frames} frames on {topic}, {boxes}", file=sys.stderr)
    return interruption.exit_code


def _topic(text: str) -> str:
    topic = f"/{text.removeprefix('/')}"
    if not re.fullmatch(r"(/[A-Za-z_]\w*)+", topic, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is no topic name such as /camera/image_raw")
    return topic
