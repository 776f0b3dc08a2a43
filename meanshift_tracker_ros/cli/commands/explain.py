"""Draw why the tracker did what it did in one frame: histograms, weights and its climb."""

import argparse

from ..support.options import add_tracking, add_truth, moment, open_source
from ..support.outputs import add_force, add_plot, check_outputs
from ..support.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--frame",
        type=moment,
        metavar="WHEN",
        help="the frame to draw, counted from 0, or its time such as 2.5s "
        "(default: the one after the target is chosen)",
    )
    add_plot(parser, "explain.png")
    add_tracking(parser)
    add_truth(parser)
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..plots.explain import draw
    from ..plots.panels import check_plot_type, save
    from ..support.replaying import start_replay

    inputs = arguments.source, arguments.params, arguments.truth, arguments.detections
    check_outputs([arguments.output], [*inputs, *arguments.target_image], arguments.force)
    check_plot_type(arguments.output)
    wanted, first, had_target = arguments.frame, None, False
    with open_source(arguments) as recording:
        runner, steps = start_replay(arguments, recording, use_truth=True)
        for step in progress_bar(iterable=steps, unit=" frames"):
            image, (box, confidence, state) = step.image, runner.process(step)
            first = first or image
            if wanted.reached(image.index, image.since(first)) if wanted else had_target:
                break
            had_target = state != "idle"
        else:
            missing = wanted or "frame after a target is chosen"
            raise ValueError(f"the recording ends at frame {image.index}: there is no {missing}")
        if step.frame is None or state == "idle":
            raise ValueError(f"there is no target yet at frame {image.index}: choose a later one")
        save(draw(runner.pipeline.tracker, step.frame, f"Frame {image.index}"), arguments.output)
    where = ",".join(f"{value:.1f}" for value in box)
    print(
        f"{arguments.output}: frame {image.index}, {state} at {where}, confidence {confidence:.2f}"
    )
    return 0
