"""From the options of `add_tracking` to a running replay. Import it inside `run`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..evaluation.parameter_file import read_parameters
from ..evaluation.replay import OurRunner, Step, replay
from ..evaluation.target import Target, recorded_inputs
from ..imaging.box import Box
from ..imaging.pictures import read_picture
from ..nodes.support.process import tune_for_frames
from ..recordings.recording import Recording
from ..settings import parse_numbers
from ..targeting.requests import BoxRequest, PointRequest
from ..tracking.tracker import Tracker
from ._options import SETTINGS, given_settings, warn
from ._picking import ask_for_box


class Replay(NamedTuple):
    """`tracker` is in the state that each of the `steps` left it in."""

    tracker: Tracker
    steps: Iterator[Step]


def start_replay(arguments: argparse.Namespace, recording: Recording) -> Replay:
    """The target is that of the flags, else of the parameters and the bag, else the user's."""
    tune_for_frames()
    settings = chosen_settings(arguments, arguments.params)
    target = given_target(arguments)
    if target.is_named:
        target = target.found_in(recording)
    else:
        target = _initial_target(settings, target)._replace(topics=recorded_inputs(recording))
    if not target.is_named:
        target = target._replace(request=BoxRequest(ask_for_box(recording, target.start)))
    runner = OurRunner(settings, target, recording)
    return Replay(runner.tracker, replay(recording, target, [runner]))


def chosen_settings(arguments: argparse.Namespace, parameter_file: Path | None) -> dict[str, Any]:
    """The file's parameters under the flags; refuses a bad value."""
    settings = read_parameters(parameter_file, warn) if parameter_file else {}
    settings |= given_settings(arguments, *SETTINGS)
    for group in SETTINGS:
        group(**group.picked_from(settings))
    return settings


def given_target(arguments: argparse.Namespace) -> Target:
    target = Target(arguments.start, topics=tuple(arguments.target_topic or ()))
    if arguments.box:
        return target._replace(request=BoxRequest(Box.checked(arguments.box)))
    if arguments.point:
        return target._replace(request=PointRequest(arguments.point))
    if arguments.target_image:
        return target._replace(picture=read_picture(arguments.target_image))
    return target


def _initial_target(parameters: dict[str, Any], target: Target) -> Target:
    box, picture = parameters.get("initial_box"), parameters.get("target_image")
    if box and picture:
        raise ValueError("the parameter file has both initial_box and target_image: keep one")
    if box:
        return target._replace(request=BoxRequest(Box.checked(parse_numbers(str(box), "x,y,w,h"))))
    if picture:
        return target._replace(picture=read_picture(Path(str(picture)).expanduser()))
    return target
