"""An evaluation's figures, as rows of text and as JSON."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from .assessment import Assessment
from .failures import Spell, failures, longest, lost_spells
from .metrics import Scores, mean_scores

SPELLS_LISTED = TRUTHS_LISTED = 5


class Column(NamedTuple):
    field: str
    title: str
    style: str
    meaning: str


COLUMNS = (
    Column("auc", "AUC", ".3f", "area under the success plot: about the mean overlap"),
    Column("precision", "P@20px", ".3f", "share of frames with the centre within 20 pixels"),
    Column("long_term_precision", "LT prec", ".3f", "mean overlap while reported as tracking"),
    Column("long_term_recall", "LT recall", ".3f", "mean overlap while in view, lost being 0"),
    Column("f_score", "F-score", ".3f", "harmonic mean of long-term precision and recall"),
    Column("lost_share", "Lost", ".0%", "share of frames reported as lost"),
    Column("mean_confidence", "Confidence", ".2f", "mean Bhattacharyya coefficient"),
    Column("fps", "FPS", ".0f", "tracker updates in a second of one core, decoding aside"),
)


def overall(assessments: Sequence[Assessment]) -> dict[str, Scores]:
    """Each tracker's mean over the recordings."""
    names = dict.fromkeys(name for each in assessments for name in each.scores)
    return {
        name: mean_scores([each.scores[name] for each in assessments if name in each.scores])
        for name in names
    }


def known_columns(scores: Sequence[Scores]) -> list[Column]:
    return [each for each in COLUMNS if any(cells(one, [each]) != ["-"] for one in scores)]


def cells(scores: Scores, columns: Sequence[Column]) -> list[str]:
    values = ((getattr(scores, each.field), each.style) for each in columns)
    return ["-" if math.isnan(value) else format(value, style) for value, style in values]


def describe(spell: Spell, assessment: Assessment) -> str:
    first, last = assessment.times[spell.first], assessment.times[spell.last]
    if spell.first == spell.last:
        return f"frame {spell.first} ({first:.1f} s)"
    return f"frames {spell.first}-{spell.last} ({first:.1f}-{last:.1f} s)"


def trouble(assessment: Assessment, tracker: str) -> list[Spell]:
    """Its failures or, without ground truth, the spells in which it said it was lost."""
    trace = assessment.traces[tracker]
    return failures(trace, assessment.labels) if assessment.truth else lost_spells(trace)


def as_text(assessments: Sequence[Assessment]) -> str:
    """A table and, for a single recording, where each tracker had trouble."""
    scored = [(each.plan.name, each.scores) for each in assessments if each.scores]
    if len(scored) > 1:
        scored.append((f"mean of {len(scored)}", overall(assessments)))
    columns = known_columns([one for _, scores in scored for one in scores.values()])
    rows = [["Recording", "Tracker", *(each.title for each in columns)]]
    for recording, scores in scored:
        rows += [[recording, name, *cells(one, columns)] for name, one in scores.items()]
    truths = {
        each.truth.description if each.truth else "none" for each in assessments if each.scores
    }
    lines = [*_aligned(rows), "", f"Ground truth: {'; '.join(sorted(truths)[:TRUTHS_LISTED])}"]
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
        "ground_truth": assessment.truth and assessment.truth.description,
        "error": assessment.error and str(assessment.error),
        "notes": assessment.notes,
        "trackers": {
            name: {
                "settings": settings[name],
                "frames": len(trace),
                **_figures(assessment.scores[name]),
                "lost_intervals": [[each.first, each.last] for each in lost_spells(trace)],
                "failures": [each._asdict() for each in failures(trace, assessment.labels)],
            }
            for name, trace in assessment.traces.items()
        },
    }


def _figures(scores: Scores) -> dict[str, Any]:
    values = {each.field: float(getattr(scores, each.field)) for each in COLUMNS}
    figures: dict[str, Any] = {k: None if math.isnan(v) else v for k, v in values.items()}
    for curve in ("success_curve", "precision_curve"):
        figures[curve] = None if figures["auc"] is None else getattr(scores, curve).tolist()
    return figures
