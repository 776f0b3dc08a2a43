"""From `evaluate`'s options to its assessments."""

import math
import os
from argparse import Namespace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

from ...evaluation.assessment import Assessment, Plan
from ...evaluation.contenders import Contender, Kind
from ...evaluation.parameter_file import read_parameters
from ...evaluation.peers import PEER_NAMES, available_peers, make_peer
from ...evaluation.runs import assess
from ...evaluation.target import NoTargetError, TargetChoice
from ...recordings.sources.moment import BEGINNING
from ...recordings.sources.opening import find_recordings
from ...targeting.requests import BoxRequest
from ...tracking.settings import TrackerSettings
from .box_picker import ask_for_box
from .jobs import run_tasks
from .options import SETTINGS, given_settings, given_truth, warn
from .progress import Interruption
from .replaying import all_settings, given_target, initial_target

MAX_VARIANTS = 256


def make_plans(arguments: Namespace) -> list[Plan]:
    paths = [path for source in arguments.source for path in find_recordings(source)]
    paths = list({path.absolute(): path for path in paths}.values())
    boxes = arguments.truth, arguments.detections, *arguments.recorded
    files = [each for each in boxes if each and Path(each).is_file()]
    if files and len(paths) > 1:
        raise ValueError(f"{files[0]} fits one recording, but {len(paths)} are named")
    target = given_target(arguments)
    own = target.is_named, target.start != BEGINNING, arguments.recorded, arguments.truth_id
    if arguments.people and any(own):
        raise ValueError("--people finds each target itself: name none, and no --recorded boxes")
    named = zip(_short_names(arguments.params), arguments.params, strict=True)
    parameters = {name: read_parameters(path, warn) for name, path in named}
    initials = () if target.own_count else map(initial_target, parameters.values())
    initial = next((each for each in initials if each.is_named), TargetChoice())
    shared = _contenders(arguments, parameters), target, initial, given_truth(arguments)
    return [
        Plan(name, path, *shared, arguments.topic, arguments.fps, arguments.people)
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
            assessments += _joined(plan, begun)
    return assessments


def with_dragged_box(assessments: list[Assessment]) -> Plan | None:
    """If the only recording lacked a target, its plan with the one that the user picks."""
    if len(assessments) != 1 or not isinstance(assessments[0].error, NoTargetError):
        return None
    plan = assessments[0].plan
    with plan.open(warn) as recording:
        box = ask_for_box(recording, plan.target.start, ", or name its labels with --truth")
    return plan._replace(target=plan.target._replace(requests=(BoxRequest(box),)))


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


def _joined(plan: Plan, pieces: list[Any]) -> list[Assessment]:
    """What `_split` took apart. One piece that fails fails the whole."""
    if errors := [each for each in pieces if isinstance(each, Exception)]:
        return [Assessment(plan, error=errors[0])]
    joined = []
    for parts in zip(*pieces, strict=True):
        traces = {name: trace for each in parts for name, trace in each.traces.items()}
        run = {who.name: who for each in parts for who in each.plan.contenders}
        whole = max(parts, key=lambda each: len(each.times))
        contenders = [run.get(who.name, who) for who in plan.contenders]
        whole.plan = whole.plan._replace(contenders=contenders)
        whole.traces = {name: traces[name] for name, *_ in plan.contenders if name in traces}
        whole.identities = {name: one for each in parts for name, one in each.identities.items()}
        whole.notes = list(dict.fromkeys(note for each in parts for note in each.notes))
        joined.append(whole)
    return joined


def _contenders(arguments: Namespace, parameters: dict[str, dict[str, Any]]) -> list[Contender]:
    ours, weights = TrackerSettings.declared()["method"], arguments.weights
    if weights and available_peers(weights) == available_peers():
        raise ValueError(f"{weights} has the weights of no tracker of this OpenCV; see --help")
    methods: list[str] = []
    for name in (name.strip().lower() for each in arguments.methods for name in each.split(",")):
        methods += available_peers(weights) if name == "opencv" else [name]
    if not methods:
        methods = [] if arguments.params else [ours.default]
        methods += [name for name in available_peers(weights) if name not in available_peers()]
    contenders = []
    for name in dict.fromkeys(methods):
        if name in ours.choices:
            contenders += _variants(name, {"method": name}, arguments)
        elif name in PEER_NAMES:
            make_peer(name, weights)  # refuses one that this OpenCV lacks
            contenders.append(Contender(name, Kind.OPENCV, weights=weights))
        else:
            known = ", ".join([*ours.choices, *available_peers(weights), "opencv"])
            raise ValueError(f"there is no method {name!r}; choose from: {known}")
    for name, values in parameters.items():
        contenders += _variants(name, values, arguments)
    reading = given_truth(arguments).reading
    for each in arguments.recorded:
        contenders.append(Contender(each, Kind.RECORDED, source=each, reading=reading))
    if not (arguments.recorded or arguments.people):
        contenders.append(Contender("recorded", Kind.RECORDED))
    return list({each.name: each for each in contenders}.values())


def _variants(name: str, base: dict[str, Any], arguments: Namespace) -> list[Contender]:
    """Ours, for each combination of the flags' values. The name has those that vary."""
    flags = given_settings(arguments, *SETTINGS)
    choices = {key: each if isinstance(each, list) else [each] for key, each in flags.items()}
    if (count := math.prod(map(len, choices.values()))) > MAX_VARIANTS:
        raise ValueError(f"the settings make {count} combinations; the most is {MAX_VARIANTS}")
    variants = []
    for values in product(*choices.values()):
        chosen = dict(zip(choices, values, strict=True))
        words = [f"{key}={value}" for key, value in chosen.items() if len(choices[key]) > 1]
        variants.append(Contender(" ".join([name, *words]), Kind.OURS, all_settings(base | chosen)))
    return variants


def _short_names(paths: list[Path]) -> list[str]:
    """Without the folder that they share, and printable whatever bytes they hold."""
    whole = [Path(os.path.normpath(each.absolute())) for each in paths]
    shared = os.path.commonpath([each.parent for each in whole] or [Path()])
    return [os.fsencode(each.relative_to(shared)).decode(errors="replace") for each in whole]
