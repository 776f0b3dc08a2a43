"""Segment a picture by mean shift, and draw the segments and the colours with their modes."""

import argparse
from pathlib import Path

from ...meanshift.settings import SegmentationSettings
from ..support.options import add_settings, given_settings
from ..support.outputs import add_force, add_plot, check_outputs, staged


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE", type=Path, help="a colour or grey picture")
    group = parser.add_argument_group("outputs")
    add_plot(group, "segments.png")
    group.add_argument(
        "--painted",
        type=Path,
        metavar="FILE",
        help="the picture at full size, with each segment in its mode's colour",
    )
    group.add_argument(
        "--arrays", type=Path, metavar="NPZ", help="the labels and modes, for numpy.load"
    )
    add_settings(parser, SegmentationSettings)
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    import cv2
    import numpy as np

    from ...imaging.pictures import read_picture
    from ...meanshift.segmentation import segment
    from ..plots.panels import check_plot_type, save
    from ..plots.segment import draw

    output, painted, arrays = arguments.output, arguments.painted, arguments.arrays
    check_outputs([output, painted, arrays], [arguments.image], arguments.force)
    check_plot_type(output)
    if painted and not (painted.suffix.isascii() and cv2.haveImageWriter(painted.suffix)):
        raise ValueError(f"{painted} names no picture format: end it in .png")
    frame = read_picture(arguments.image)
    segments = segment(frame, **given_settings(arguments, SegmentationSettings))
    save(draw(frame, segments), output)
    if painted:
        with staged(painted) as draft:
            draft.write_bytes(cv2.imencode(painted.suffix, segments.bgr())[1].tobytes())
    if arrays:
        with staged(arrays) as draft, draft.open("wb") as file:
            np.savez_compressed(file, labels=segments.labels, modes=segments.modes)
    count = len(segments.modes)
    print(f"{output}: {count} segment{'s' * (count != 1)}")
    return 0
