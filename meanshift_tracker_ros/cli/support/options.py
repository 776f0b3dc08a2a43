"""Options that several commands share. Nothing heavy is imported until a command runs."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...recordings.sources.moment import Moment
from ...settings import Settings, parse_numbers
from ...targeting.settings import TargetingSettings
from ...tracking.settings import TrackerSettings

if TYPE_CHECKING:
    from ...recordings.labels.ground_truth import TruthOptions
    from ...recordings.sources.recording import Recording

SETTINGS: tuple[type[Settings], ...] = (TrackerSettings, TargetingSettings)


def warn(text: str) -> None:
    from tqdm import tqdm

    tqdm.write(f"meanshift-tracker: warning: {text}", file=sys.stderr)


def add_source(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    """Adds `source`, `--topic` and `--fps`."""
    about = "a ROS 1 or ROS 2 bag, a video or an image folder"
    more = ", or a folder of them" if nargs else ""
    parser.add_argument("source", metavar="SOURCE", nargs=nargs, help=about + more)
    parser.add_argument("--topic", help="the image topic, if the bag has several")
    parser.add_argument(
        "--fps", type=float, help="frame rate of an image folder (default: 30) or a video"
    )


def open_source(arguments: argparse.Namespace) -> Recording:
    from ...recordings.sources.opening import open_recording

    return open_recording(arguments.source, arguments.topic, fps=arguments.fps, warn=warn)


def add_settings(
    parser: argparse.ArgumentParser,
    *classes: type[Settings],
    title: str = "settings",
    without: tuple[str, ...] = (),
    several: bool = False,
) -> None:
    """Adds a flag for each setting: `min_confidence` becomes `--min-confidence`.

    With `several`, a number or a choice takes a list with commas. Text has its own commas.
    """
    group = parser.add_argument_group(title)
    for each in classes:
        for name, declared in each.declared().items():
            if name in without:
                continue
            kind: dict[str, Any] = {"type": type(declared.default)}
            if isinstance(declared.default, bool):
                kind = {"action": argparse.BooleanOptionalAction}
            elif declared.choices:
                kind["choices"] = declared.choices
            else:
                kind["metavar"] = "TEXT" if isinstance(declared.default, str) else "N"
            if several and (declared.choices or kind.get("type") in (int, float)):
                names = "{" + ",".join(declared.choices) + "}" if declared.choices else "N"
                kind = {"type": _list_of(kind["type"]), "metavar": f"{names},..."}
            about = f"{declared.description} (default: {declared.default!r})"
            group.add_argument(f"--{name.replace('_', '-')}", help=about.replace("%", "%%"), **kind)


def add_tracking(parser: argparse.ArgumentParser) -> None:
    """Adds all that `start_replay` reads: the source, the target, `--params` and settings."""
    add_source(parser)
    add_target(parser)
    parser.add_argument(
        "--params", type=Path, metavar="FILE", help="the node's parameter file; flags override it"
    )
    add_settings(parser, *SETTINGS)


def given_settings(arguments: argparse.Namespace, *classes: type[Settings]) -> dict[str, Any]:
    """The settings whose flags were given, as keyword arguments."""
    values = {name: getattr(arguments, name, None) for each in classes for name in each.declared()}
    return {name: value for name, value in values.items() if value is not None}


def add_target(parser: argparse.ArgumentParser) -> None:
    """Adds all that `given_target` reads."""
    group = parser.add_argument_group("targets; each but --detections and --start may be repeated")
    box, point = (_argument_type(partial(parse_numbers, names=each)) for each in ("x,y,w,h", "x,y"))
    add = partial(group.add_argument, action="append", default=[])
    add("--box", type=box, metavar="X,Y,W,H", help="its box")
    add("--point", type=point, metavar="X,Y", help="a point on it")
    add("--target-image", type=Path, metavar="PATH", help="a picture of it, or a saved folder")
    add(
        "--target-topic",
        metavar="TOPIC",
        help="a topic of recorded targets or detections (default: the node's target topics)",
    )
    group.add_argument(
        "--detections", metavar="FILE", help="a detector's boxes, as MOTChallenge's text or a CSV"
    )
    group.add_argument(
        "--start",
        type=moment,
        default=Moment(),
        metavar="WHEN",
        help="a frame counted from 0, or a time since the first frame such as 2.5s or 1:30",
    )


def add_truth(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("ground truth")
    group.add_argument(
        "--truth",
        metavar="TOPIC|FILE",
        help="a topic, a CSV, or a file of CVAT, MOTChallenge, OTB or VOT (default: found by name)",
    )
    add_origin(group)
    group.add_argument(
        "--truth-start",
        type=number_from(int, 0),
        metavar="FRAME",
        help="the frame of an annotation file's first line, if it does not cover all",
    )
    group.add_argument(
        "--truth-id", default="", metavar="ID", help="the id or class, among several objects"
    )


def add_origin(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--origin",
        type=int,
        choices=(0, 1),
        help="what a file calls the first pixel; OTB's own use 1 (default: 0; MOTChallenge's: 1)",
    )


def given_truth(arguments: argparse.Namespace) -> TruthOptions:
    from ...recordings.labels.files import FileOptions
    from ...recordings.labels.ground_truth import TruthOptions

    reading = FileOptions(arguments.origin, arguments.truth_start)
    return TruthOptions(arguments.truth, reading, arguments.truth_id)


def number_from(kind: type, low: float, high: float = math.inf) -> Any:
    """An argument type for an int or a float within limits."""

    def number(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            limits = f"from {low} to {high}" if high < math.inf else f"{low} or more"
            raise argparse.ArgumentTypeError(f"expected {limits}, not {text}")
        return value

    return number


def _list_of(kind: type) -> Any:
    def values(text: str) -> list[Any]:
        return [kind(each.strip()) for each in text.split(",")]

    values.__name__ = kind.__name__  # for argparse's "invalid int value"
    return values


def _argument_type(parse: Callable[[str], Any]) -> Any:
    """Of a ValueError, argparse would not show the reason."""

    def parse_argument(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse_argument


# An argument type for a frame number or a time.
moment = _argument_type(Moment.parse)
