"""From the options of `add_tracking` to a running replay."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...evaluation.parameter_file import read_parameters
from ...evaluation.replay import OurRunner, Step, replay
from ...evaluation.target import (
    ROOM_FOR_DETECTIONS,
    NoTargetError,
    TargetChoice,
    named_target,
    target_to_score,
)
from ...imaging.box import Box
from ...nodes.support.process import tune_for_frames
from ...recordings.labels.boxes import as_labels
from ...recordings.labels.files import FileOptions
from ...recordings.labels.ground_truth import read_truth
from ...recordings.sources.recording import Recording
from ...settings import parse_numbers
from ...targeting.requests import BoxRequest, PointRequest
from ...targeting.saved import read_target
from .box_picker import ask_for_box
from .options import SETTINGS, given_settings, given_truth, warn


def start_replay(
    arguments: Namespace, recording: Recording, use_truth: bool = False
) -> tuple[OurRunner, Iterator[Step]]:
    """The targets are those of the flags, else of the parameters and the bag, else the user's.

    With `use_truth`, what `evaluate` would start on comes after the parameters.
    """
    tune_for_frames()
    parameters, given = chosen_parameters(arguments, arguments.params), given_target(arguments)
    all_settings(parameters)  # refuses a bad value before the user is asked for a box
    initial = TargetChoice() if given.own_count else initial_target(parameters)
    if use_truth and not (given.is_named or initial.is_named):
        truth, target = read_truth(recording, given_truth(arguments)), given
        with suppress(NoTargetError):
            labels = as_labels(truth.objects) if truth else {}
            target = target_to_score(recording, given, initial, labels)
    else:
        target = named_target(recording, given, initial)
    if not target.is_named:
        target = target._replace(requests=(BoxRequest(ask_for_box(recording, target.start)),))
    room = {"max_targets": target.own_count or (ROOM_FOR_DETECTIONS if target.detections else 1)}
    return OurRunner(room | parameters, target, recording), replay(recording, target)


def chosen_parameters(arguments: Namespace, file: Path | None) -> dict[str, Any]:
    """The file's parameters under the flags."""
    return (read_parameters(file, warn) if file else {}) | given_settings(arguments, *SETTINGS)


def all_settings(values: dict[str, Any]) -> dict[str, Any]:
    """With defaults for the rest; refuses a bad value."""
    groups = (asdict(group(**group.picked_from(values))) for group in SETTINGS)
    return {name: value for group in groups for name, value in group.items()}


def given_target(arguments: Namespace) -> TargetChoice:
    boxes = (BoxRequest(Box.checked(each)) for each in arguments.box)
    return TargetChoice(
        arguments.start,
        requests=(*boxes, *map(PointRequest, arguments.point)),
        pictures=tuple(map(read_target, arguments.target_image)),
        topics=tuple(arguments.target_topic),
        detections=arguments.detections,
        reading=FileOptions(arguments.origin),
    )


def initial_target(parameters: dict[str, Any]) -> TargetChoice:
    box, picture = parameters.get("initial_box"), parameters.get("target_image")
    if box and picture:
        raise ValueError("the parameter file has both initial_box and target_image: keep one")
    if box:
        return TargetChoice(requests=(BoxRequest(Box.checked(parse_numbers(str(box), "x,y,w,h"))),))
    return TargetChoice(pictures=(read_target(str(picture)),) if picture else ())
