"""What is to be evaluated on one recording, and what came of it."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..recordings.labels.boxes import Labels
from ..recordings.labels.ground_truth import TruthOptions
from ..recordings.sources.opening import open_recording
from ..recordings.sources.recording import Recording, Warn
from ..targeting.settings import TargetingSettings
from .contenders import Contender
from .identity import IdentityScores
from .metrics import Scores, score
from .target import TargetChoice
from .trace import Trace

# Hears the share of a task that is done, and answers whether to go on.
Progress = Callable[[float], bool]
MAX_TARGETS = int((TargetingSettings.declared()["max_targets"].limits or (1, 1))[1])


class Plan(NamedTuple):
    """`name` is what reports call the recording. `people` asks for a run on each of its people.

    `target` is what the flags name, and `initial` what a parameter file does.
    """

    name: str
    path: Path
    contenders: list[Contender]
    target: TargetChoice = TargetChoice()
    initial: TargetChoice = TargetChoice()
    truth: TruthOptions = TruthOptions()
    topic: str | None = None
    fps: float | None = None
    people: bool = False

    @property
    def expects_several(self) -> bool:
        roomy = any((each.settings or {}).get("max_targets", 1) > 1 for each in self.contenders)
        return roomy or self.target.own_count > 1 or bool(self.target.detections)

    def with_room_for(self, targets: int) -> "Plan":
        """Those of ours that are set for one target get that `max_targets`."""
        room = {"max_targets": min(targets, MAX_TARGETS)}
        contenders = [
            each._replace(settings=each.settings | room)
            if each.settings and each.settings["max_targets"] == 1
            else each
            for each in self.contenders
        ]
        return self._replace(contenders=contenders)

    def open(self, warn: Warn) -> Recording:
        return open_recording(self.path, self.topic, fps=self.fps, warn=warn)


@dataclass
class Assessment:
    """`times` gives each frame's seconds since the first. An `error` leaves it without traces.

    `truth` says where the labels came from, and is empty without any. With several targets there
    are `identities`, and the traces hold only the CPU times.
    """

    plan: Plan
    truth: str = ""
    labels: Labels = field(default_factory=dict)
    traces: dict[str, Trace] = field(default_factory=dict)
    identities: dict[str, IdentityScores] = field(default_factory=dict)
    times: array = field(default_factory=lambda: array("d"))
    notes: list[str] = field(default_factory=list)
    error: Exception | None = None

    @cached_property
    def scores(self) -> dict[str, Scores]:
        scores = {name: score(trace, self.labels) for name, trace in self.traces.items()}
        for name, figures in self.identities.items():
            scores[name] = scores[name]._replace(**figures._asdict())
        return scores
