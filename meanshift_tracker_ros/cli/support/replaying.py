"""From the options of `add_tracking` to a running replay."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...evaluation.parameter_file import read_parameters
from ...evaluation.replay import OurRunner, Step, replay
from ...evaluation.target import NoTargetError, TargetChoice, choose_target, recorded_inputs
from ...imaging.box import Box
from ...imaging.pictures import read_picture
from ...nodes.support.process import tune_for_frames
from ...recordings.labels.boxes import as_labels
from ...recordings.labels.ground_truth import read_truth
from ...recordings.sources.recording import Recording
from ...settings import parse_numbers
from ...targeting.requests import BoxRequest, PointRequest
from .box_picker import ask_for_box
from .options import SETTINGS, given_settings, given_truth, warn


def start_replay(
    arguments: Namespace, recording: Recording, use_truth: bool = False
) -> tuple[OurRunner, Iterator[Step]]:
    """The target is that of the flags, else of the parameters and the bag, else the user's.

    With `use_truth`, what `evaluate` would start on comes after the parameters.
    """
    tune_for_frames()
    parameters = chosen_parameters(arguments, arguments.params)
    settings, target = all_settings(parameters), given_target(arguments)
    if target.is_named:
        target = target.found_in(recording)
    elif (target := _initial_target(parameters, target)).is_named or not use_truth:
        target = target._replace(topics=recorded_inputs(recording))
    else:
        truth = read_truth(recording, given_truth(arguments))
        with suppress(NoTargetError):
            target = choose_target(recording, target, as_labels(truth.objects) if truth else {})
    if not target.is_named:
        target = target._replace(request=BoxRequest(ask_for_box(recording, target.start)))
    return OurRunner(settings, target, recording), replay(recording, target)


def chosen_parameters(arguments: Namespace, file: Path | None) -> dict[str, Any]:
    """The file's parameters under the flags."""
    return (read_parameters(file, warn) if file else {}) | given_settings(arguments, *SETTINGS)


def all_settings(values: dict[str, Any]) -> dict[str, Any]:
    """With defaults for the rest; refuses a bad value."""
    groups = (asdict(group(**group.picked_from(values))) for group in SETTINGS)
    return {name: value for group in groups for name, value in group.items()}


def given_target(arguments: Namespace) -> TargetChoice:
    target = TargetChoice(arguments.start, topics=tuple(arguments.target_topic or ()))
    if arguments.box:
        return target._replace(request=BoxRequest(Box.checked(arguments.box)))
    if arguments.point:
        return target._replace(request=PointRequest(arguments.point))
    if arguments.target_image:
        return target._replace(picture=read_picture(arguments.target_image))
    return target


def _initial_target(parameters: dict[str, Any], target: TargetChoice) -> TargetChoice:
    box, picture = parameters.get("initial_box"), parameters.get("target_image")
    if box and picture:
        raise ValueError("the parameter file has both initial_box and target_image: keep one")
    if box:
        return target._replace(request=BoxRequest(Box.checked(parse_numbers(str(box), "x,y,w,h"))))
    if picture:
        return target._replace(picture=read_picture(Path(str(picture)).expanduser()))
    return target
