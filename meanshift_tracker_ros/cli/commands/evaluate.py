"""Score trackers on a recording, or a folder of them, and show where they fail."""

from __future__ import annotations

import argparse
import math
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..support.options import (
    SETTINGS,
    add_settings,
    add_source,
    add_target,
    add_truth,
    number_from,
    warn,
)
from ..support.outputs import (
    STANDARD_OUTPUT,
    add_force,
    check_outputs,
    discard_standard_output,
    output_path,
    staged,
)
from ..support.progress import Interruption

if TYPE_CHECKING:
    from ...evaluation.assessment import Assessment

BELOW_MINIMUM, RECORDING_FAILED = 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser, nargs="+")
    add_force(parser)
    parser.add_argument(
        "-j", "--jobs", type=number_from(int, 0), default=1, metavar="N", help="cores; 0 is all"
    )
    parser.add_argument(
        "--people",
        action="store_true",
        help="follow each person of a gt.txt alone, and score staying on them and letting go",
    )
    outputs = parser.add_argument_group("outputs, besides the table")
    outputs.add_argument("--html", type=output_path, metavar="FILE", help="plots and pictures")
    outputs.add_argument("--json", type=output_path, metavar="FILE", help="all the figures")
    outputs.add_argument(
        "--min-auc",
        type=number_from(float, 0, 1),
        metavar="AUC",
        help="exit with 1 if the mean AUC of one of our trackers, or of --recorded, is lower",
    )
    trackers = parser.add_argument_group("trackers to set side by side; each may be repeated")
    add = partial(trackers.add_argument, action="append", default=[])
    add(
        "--method",
        dest="methods",
        metavar="NAME,...",
        help="ours, such as classic; OpenCV's, such as csrt; or opencv for all that it has",
    )
    add("--params", type=Path, metavar="FILE", help="a parameter file of the node")
    add(
        "--recorded",
        metavar="TOPIC|FILE",
        help="boxes from an earlier run (default: the node's bbox topic, if the bag has it)",
    )
    trackers.add_argument(
        "--weights",
        type=Path,
        metavar="FOLDER",
        help="adds OpenCV's vit (*vit*.onnx) and nano (*nano*backbone*.onnx, *nano*head*.onnx)",
    )
    add_truth(parser)
    add_target(parser)
    title = "settings; several values, such as --bins 8,16,32, are compared"
    add_settings(parser, *SETTINGS, title=title, without=("method",), several=True)


def run(arguments: argparse.Namespace) -> int:
    from ...evaluation import summary
    from ..support.evaluating import assess_all, draw_report, make_plans, with_dragged_box

    plans, jobs = make_plans(arguments), arguments.jobs or os.cpu_count() or 1
    inputs = [arguments.truth, arguments.detections, *arguments.params, *arguments.recorded]
    inputs += [*arguments.target_image, *(each.path for each in plans)]
    check_outputs([arguments.html, arguments.json], inputs, arguments.force)
    with Interruption() as interruption:
        assessments = assess_all(plans, jobs, interruption)
    if not interruption.asked and (plan := with_dragged_box(assessments)):
        with interruption:
            assessments = assess_all([plan], jobs, interruption)
    if len(plans) == 1 and assessments and assessments[0].error:
        raise assessments[0].error
    for each in assessments:
        for note in each.notes:
            warn(f"{each.plan.name}: {note}")
        if each.error:
            print(f"meanshift-tracker: {each.plan.name}: {each.error}", file=sys.stderr)
    if any(each.scores for each in assessments):
        piped = STANDARD_OUTPUT in (arguments.json, arguments.html)
        table = summary.as_text(assessments)
        try:
            print(table, file=sys.stderr if piped else sys.stdout, flush=True)
        except BrokenPipeError:  # the files and the verdict are still due
            discard_standard_output()
        if arguments.json:
            _write(arguments.json, summary.as_json(assessments), interruption.asked)
        if arguments.html:
            # What was tracked before an interruption is still drawn, until the next one.
            with Interruption() as drawing:
                page = draw_report(assessments, jobs, drawing)
            interruption.asked |= drawing.asked
            _write(arguments.html, page, interruption.asked)
    if interruption.asked:
        return interruption.exit_code
    if not any(each.scores for each in assessments):
        return RECORDING_FAILED
    verdict = _verdict(assessments, arguments.min_auc)
    return RECORDING_FAILED if any(each.error for each in assessments) else verdict


def _write(output: Path, text: str, is_partial: bool) -> None:
    # Appending keeps what standard output, sent to a file, holds already.
    with (
        staged(output, lambda: is_partial) as draft,
        draft.open("a", encoding="utf-8", errors="replace") as file,
    ):
        file.write(text)


def _verdict(assessments: list[Assessment], minimum: float | None) -> int:
    from ...evaluation.contenders import Kind
    from ...evaluation.summary import overall

    if minimum is None:
        return 0
    means = overall(assessments)
    contenders = assessments[0].plan.contenders
    ours = [each.name for each in contenders if each.kind is Kind.OURS or each.source]
    verdict = 0
    for name in ours or means:  # with none of ours, judging nobody would always pass
        if math.isnan(auc := means[name].auc):
            raise ValueError(f"--min-auc needs ground truth after the start, and {name} had none")
        if auc < minimum:
            print(f"meanshift-tracker: {name}: AUC {auc:.4f} is below {minimum:g}", file=sys.stderr)
            verdict = BELOW_MINIMUM
    return verdict
