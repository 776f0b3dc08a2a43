"""An evaluation's figures, as rows of text and as JSON."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .assessment import Assessment
from .failures import Spell, doubtful_spells, failures, longest, lost_spells
from .metrics import Scores, mean_scores

SPELLS_LISTED = TRUTHS_LISTED = 5


class Column(NamedTuple):
    """`best` is `max` or `min`, where one value is better than another."""

    field: str
    title: str
    style: str
    meaning: str
    best: Callable[..., float] | None = max

    def value(self, scores: Scores) -> float:
        return float(getattr(scores, self.field, math.nan))

    def cell(self, scores: Scores) -> str:
        return "-" if math.isnan(value := self.value(scores)) else format(value, self.style)

    def leaders(self, scores: Mapping[str, Scores]) -> list[str]:
        """The trackers with the best value, if it sets them apart."""
        known = {name: self.value(each) for name, each in scores.items() if self.cell(each) != "-"}
        if not self.best or len(set(known.values())) < 2:
            return []
        return [name for name, value in known.items() if value == self.best(known.values())]


COLUMNS = (
    Column("auc", "AUC", ".3f", "area under the success plot: about the mean overlap"),
    Column("precision", "P@20px", ".3f", "share of frames with the centre within 20 pixels"),
    Column("long_term_precision", "LT prec", ".3f", "mean overlap while reported as tracking"),
    Column("long_term_recall", "LT recall", ".3f", "mean overlap while in view, lost being 0"),
    Column("f_score", "F-score", ".3f", "harmonic mean of long-term precision and recall"),
    Column("idf1", "IDF1", ".3f", "share of true and reported boxes that match under one id"),
    Column("mota", "MOTA", ".3f", "1 less misses, false boxes and switches for each true box"),
    Column("switches", "Switches", ".5g", "times that an object changed its id", min),
    Column("held", "Held", ".1%", "share of the person's frames that are tracking and on them"),
    Column("wrong", "Wrong", ".1%", "share of frames that are tracking, but off the target", min),
    Column("missed", "Missed", ".1%", "share of frames with the target in view, but lost", min),
    Column("after", "After", ".1%", "share of frames still tracking after the person left", min),
    Column("auroc", "AUROC", ".2f", "chance that a right box has more confidence than a wrong one"),
    Column("trust", "Trust", ".2f", "confidence, and how alike the box's contents stay", None),
    Column("doubtful_share", "Doubtful", ".0%", "share of frames tracking with little trust", None),
    Column("lost_share", "Lost", ".0%", "share of frames reported as lost", None),
    Column("mean_confidence", "Confidence", ".2f", "the mean confidence", None),
    Column("fps", "FPS", ".0f", "tracker updates in a second of one core, decoding aside"),
)
_OF_PEOPLE = "held", "wrong", "after", "auc", "auroc", "fps"


def overall(assessments: Sequence[Assessment]) -> dict[str, Scores]:
    """Each tracker's mean over the recordings."""
    names = dict.fromkeys(name for each in assessments for name in each.scores)
    return {
        name: mean_scores([each.scores[name] for each in assessments if name in each.scores])
        for name in names
    }


def columns_of(assessments: Sequence[Assessment]) -> list[Column]:
    """Those that have a value. The first says which tracker is best."""
    scores = [one for each in assessments for one in each.scores.values()]
    scores += overall(assessments).values()
    known = {each.field: each for each in COLUMNS if any(each.cell(one) != "-" for one in scores)}
    if assessments[0].plan.people:
        return [known[name] for name in _OF_PEOPLE if name in known]
    guesses = ("trust", "doubtful_share") if all(e.truth for e in assessments if e.scores) else ()
    return [each for name, each in known.items() if name not in ("held", "after", *guesses)]


def ranked(assessments: Sequence[Assessment]) -> list[Assessment]:
    """Those with ground truth as they come, then the others from the most trusted down."""

    def place(each: Assessment) -> float:
        trust = next((one.trust for one in each.scores.values()), math.nan)
        return -math.inf if each.truth else 1 if math.isnan(trust) else -trust

    return sorted(assessments, key=place)


def describe(spell: Spell, assessment: Assessment) -> str:
    first, last = assessment.times[spell.first], assessment.times[spell.last]
    if spell.first == spell.last:
        return f"frame {spell.first} ({first:.1f} s)"
    return f"frames {spell.first}-{spell.last} ({first:.1f}-{last:.1f} s)"


def trouble(assessment: Assessment, tracker: str) -> list[Spell]:
    """Its failures or, without ground truth, the spells that are lost or doubtful."""
    trace = assessment.traces[tracker]
    if assessment.truth:
        return failures(trace, assessment.labels)
    return sorted(lost_spells(trace) + doubtful_spells(trace))


def as_text(assessments: Sequence[Assessment]) -> str:
    """A table and, for a single recording, where each tracker had trouble."""
    scored = [(each.plan.name, each.scores) for each in ranked(assessments) if each.scores]
    if len(scored) > 1:
        scored.append((f"mean of {len(scored)}", overall(assessments)))
    columns = columns_of(assessments)
    rows = [["Recording", "Tracker", *(each.title for each in columns)]]
    for recording, scores in scored:
        for name, one in scores.items():
            rows.append([recording, name, *(each.cell(one) for each in columns)])
    truths = {each.truth or "none" for each in assessments if each.scores}
    lines = [*_aligned(rows), "", f"Ground truth: {'; '.join(sorted(truths)[:TRUTHS_LISTED])}"]
    if columns and (leaders := columns[0].leaders(overall(assessments))):
        lines.append(f"Best by {columns[0].title}: {', '.join(leaders)}")
    if len(assessments) == 1:
        lines += _trouble_lines(assessments[0])
    return "\n".join(lines)


def as_json(assessments: Sequence[Assessment]) -> str:
    """What is unknown is null."""
    content = {
        "mean": {name: _figures(scores) for name, scores in overall(assessments).items()},
        "recordings": [_recording(each) for each in assessments],
    }
    return json.dumps(content, indent=2, allow_nan=False) + "\n"


def _aligned(rows: list[list[str]]) -> list[str]:
    """The two names left, and the figures right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    styles = [f"{'<' if number < 2 else '>'}{width}" for number, width in enumerate(widths)]
    return ["  ".join(map(format, row, styles)) for row in rows]


def _trouble_lines(assessment: Assessment) -> list[str]:
    lines = []
    for name in assessment.traces:
        spells = trouble(assessment, name)
        for spell in longest(spells, SPELLS_LISTED):
            lines.append(f"{name}: {spell.what}, {describe(spell, assessment)}")
        if len(spells) > SPELLS_LISTED:
            lines.append(f"{name}: and {len(spells) - SPELLS_LISTED} shorter spells")
    return lines


def _recording(assessment: Assessment) -> dict[str, Any]:
    settings = {each.name: each.settings for each in assessment.plan.contenders}
    return {
        "name": assessment.plan.name,
        "path": str(assessment.plan.path),
        "ground_truth": assessment.truth or None,
        "error": assessment.error and str(assessment.error),
        "notes": assessment.notes,
        "trackers": {
            name: {
                "settings": settings[name],
                "frames": len(trace),
                **_figures(assessment.scores[name]),
                "lost_intervals": [[each.first, each.last] for each in lost_spells(trace)],
                "doubtful_intervals": [[each.first, each.last] for each in doubtful_spells(trace)],
                "failures": [each._asdict() for each in failures(trace, assessment.labels)],
            }
            for name, trace in assessment.traces.items()
        },
    }


def _figures(scores: Scores) -> dict[str, Any]:
    values = {each.field: each.value(scores) for each in COLUMNS}
    figures: dict[str, Any] = {k: None if math.isnan(v) else v for k, v in values.items()}
    for curve in ("success_curve", "precision_curve"):
        figures[curve] = None if figures["auc"] is None else getattr(scores, curve).tolist()
    return figures
