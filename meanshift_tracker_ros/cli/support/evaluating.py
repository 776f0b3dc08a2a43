"""From `evaluate`'s options to its assessments."""

import argparse
import os
from functools import partial
from itertools import islice
from pathlib import Path

from ...evaluation.assessment import Assessment, NoTargetError, Plan, assess
from ...evaluation.contenders import Contender, Kind
from ...evaluation.peers import PEER_NAMES, available_peers, make_peer
from ...recordings.sources.opening import find_recordings
from ...targeting.requests import BoxRequest
from ...tracking.settings import TrackerSettings
from .box_picker import ask_for_box
from .jobs import run_tasks
from .options import SETTINGS, given_settings, given_truth, warn
from .progress import Interruption
from .replaying import all_settings, chosen_parameters, given_target


def make_plans(arguments: argparse.Namespace) -> list[Plan]:
    paths = [path for source in arguments.source for path in find_recordings(source)]
    paths = list({path.absolute(): path for path in paths}.values())
    files = [
        each for each in (arguments.truth, *arguments.recorded) if each and Path(each).is_file()
    ]
    if files and len(paths) > 1:
        raise ValueError(f"{files[0]} fits one recording, but {len(paths)} are named")
    shared = _contenders(arguments), given_target(arguments), given_truth(arguments)
    return [
        Plan(name, path, *shared, arguments.topic, arguments.fps)
        for name, path in zip(_short_names(paths), paths, strict=True)
    ]


def assess_all(plans: list[Plan], jobs: int, interruption: Interruption) -> list[Assessment]:
    """With fewer recordings than jobs, each one's contenders are shared out too."""
    parts = max(jobs // len(plans), 1)
    splits = [_split(plan, parts) for plan in plans]
    tasks = [partial(assess, piece) for split in splits for piece in split]
    outcomes = iter(run_tasks(tasks, jobs, interruption, "Tracking"))
    assessments = []
    for plan, split in zip(plans, splits, strict=True):
        if begun := [each for each in islice(outcomes, len(split)) if each is not None]:
            assessments.append(_joined(plan, begun))
    return assessments


def with_dragged_box(assessments: list[Assessment]) -> Plan | None:
    """If the only recording lacked a target, its plan with the one that the user picks."""
    if len(assessments) != 1 or not isinstance(assessments[0].error, NoTargetError):
        return None
    plan = assessments[0].plan
    with plan.open(warn) as recording:
        box = ask_for_box(recording, plan.target.start, ", or name its labels with --truth")
    return plan._replace(target=plan.target._replace(request=BoxRequest(box)))


def draw_report(assessments: list[Assessment], jobs: int, interruption: Interruption) -> str:
    """A recording whose pictures fail, or are not begun before the interruption, has none."""
    from ...evaluation import report

    tasks = [partial(report.section, each) for each in assessments]
    sections = run_tasks(tasks, jobs, interruption, "Drawing")
    for assessment, section in zip(assessments, sections, strict=True):
        if isinstance(section, Exception):
            assessment.notes.append(f"no pictures: {section}")
            warn(f"{assessment.plan.name}: {assessment.notes[-1]}")
    return report.page(assessments, [each if isinstance(each, str) else "" for each in sections])


def _split(plan: Plan, parts: int) -> list[Plan]:
    """At most `parts` plans, each with some of the contenders and at least one that tracks."""
    parts = min(parts, sum(each.kind is not Kind.RECORDED for each in plan.contenders))
    return [plan._replace(contenders=plan.contenders[part::parts]) for part in range(parts)]


def _joined(plan: Plan, pieces: list[Assessment | Exception]) -> Assessment:
    """What `_split` took apart. One piece that fails fails the whole."""
    whole, traces = Assessment(plan), {}
    for piece in pieces:
        if isinstance(piece, Exception):
            return Assessment(plan, error=piece)
        traces.update(piece.traces)
        whole.truth, whole.times = piece.truth, max(whole.times, piece.times, key=len)
        whole.notes += [note for note in piece.notes if note not in whole.notes]
    whole.traces = {name: traces[name] for name, *_ in plan.contenders if name in traces}
    return whole


def _contenders(arguments: argparse.Namespace) -> list[Contender]:
    ours = TrackerSettings.declared()["method"]
    methods: list[str] = []
    for name in (name.strip().lower() for each in arguments.methods for name in each.split(",")):
        methods += available_peers() if name == "opencv" else [name]
    contenders = []
    for name in dict.fromkeys(methods or ([] if arguments.params else [ours.default])):
        if name in ours.choices:
            settings = all_settings(given_settings(arguments, *SETTINGS) | {"method": name})
            contenders.append(Contender(name, Kind.OURS, settings))
        elif name in PEER_NAMES:
            make_peer(name)  # refuses one that this OpenCV lacks
            contenders.append(Contender(name, Kind.OPENCV))
        else:
            known = ", ".join([*ours.choices, *available_peers(), "opencv"])
            raise ValueError(f"there is no method {name!r}; choose from: {known}")
    for name, path in zip(_short_names(arguments.params), arguments.params, strict=True):
        settings = all_settings(chosen_parameters(arguments, path))
        contenders.append(Contender(name, Kind.OURS, settings))
    contenders += [Contender(each, Kind.RECORDED, source=each) for each in arguments.recorded]
    if not arguments.recorded:
        contenders.append(Contender("recorded", Kind.RECORDED))
    return list({each.name: each for each in contenders}.values())


def _short_names(paths: list[Path]) -> list[str]:
    """Without the folder that they share, and printable whatever bytes they hold."""
    whole = [Path(os.path.normpath(each.absolute())) for each in paths]
    shared = os.path.commonpath([each.parent for each in whole] or [Path()])
    return [os.fsencode(each.relative_to(shared)).decode(errors="replace") for each in whole]
