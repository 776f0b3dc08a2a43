"""One HTML page that needs no other file and runs no script."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import cycle
from pathlib import Path
from string import Template

from ..imaging.drawing import STATE_COLOURS, TRUTH_COLOUR
from . import plots
from .assessment import Assessment, Progress
from .failures import longest
from .metrics import Scores
from .summary import Column, columns_of, describe, overall, ranked, trouble
from .thumbnails import thumbnails

SPELLS_LISTED = 50
_PAGE = Path(__file__).with_name("report.html")


def page(assessments: Sequence[Assessment], sections: Sequence[str]) -> str:
    """`sections` holds the `section` of each assessment."""
    means, colours = overall(assessments), _colours(assessments[0])
    columns = columns_of(assessments)
    parts = [_table(means, columns, colours)] if means else []
    if any(each.field == "auc" for each in columns):
        parts.append(_image(plots.curves(means, colours), "Success and precision plots"))
    if several := len(assessments) > 1:
        parts.append(_index(assessments, list(means), columns))
    for number, (each, content) in enumerate(zip(assessments, sections, strict=True)):
        table = _table(each.scores, columns, colours) if several and each.scores else ""
        parts.append(f'<section id="r{number}">{_heading(each)}{table}{content}</section>')
    box_colours = {**STATE_COLOURS, "truth": TRUTH_COLOUR}
    return Template(_PAGE.read_text(encoding="utf-8")).substitute(
        {name: f"rgb({r}, {g}, {b})" for name, (b, g, r) in box_colours.items()},
        title=escape(
            assessments[0].plan.name if len(assessments) == 1 else f"{len(assessments)} recordings"
        ),
        body="\n".join(parts),
        meanings="".join(f"<dt>{each.title}</dt><dd>{each.meaning}</dd>" for each in columns),
    )


def section(assessment: Assessment, _: Progress) -> str:
    """A recording's plots and pictures: the slow part of the page."""
    if assessment.identities or not any(assessment.traces.values()):
        return ""
    colours, pictures = _colours(assessment), thumbnails(assessment)
    timeline = plots.timeline(assessment.traces, assessment.labels, colours)
    parts = [_image(timeline, "Overlap, confidence and lost spells over time"), _key(assessment)]
    for name in assessment.traces:
        shown = "".join(
            f"<figure>{_image(each.jpeg, each.what, 'jpeg')}"
            f"<figcaption><b>{each.what}</b> {each.when}</figcaption></figure>"
            for each in pictures
            if each.tracker == name
        )
        parts.append(f'<h3>{_tracker(name, colours)}</h3><div class="pictures">{shown}</div>')
        parts.append(_spells(assessment, name))
    return "\n".join(parts)


def _heading(assessment: Assessment) -> str:
    html = f"<h2>{escape(assessment.plan.name)}</h2>"
    if assessment.error:
        return f'{html}<p class="problem">{escape(str(assessment.error))}</p>'
    facts = f"{len(assessment.times)} frames, {max(assessment.times, default=0):.1f} s. "
    if assessment.identities:
        facts += f"Several targets, with {assessment.truth or 'no ground truth'}."
    elif assessment.truth:
        facts += f"{len(assessment.labels)} labelled, by {assessment.truth}."
    else:
        facts += "No ground truth: trust and doubtful spells are estimates."
    notes = "".join(f'<p class="problem">{escape(each)}</p>' for each in assessment.notes)
    return f"{html}<p>{escape(facts)}</p>{notes}"


def _key(assessment: Assessment) -> str:
    boxes = {"tracking": "tracking", "lost": "lost, at the last box"}
    if assessment.truth:
        boxes["truth"] = "ground truth"
    if None in assessment.labels.values():
        boxes["absent"] = "target absent, in the plot"
    if not assessment.truth:
        boxes["doubtful"] = "doubtful, in the plot"
    items = "".join(f'<span><i class="{kind}"></i>{text}</span>' for kind, text in boxes.items())
    return f'<p class="key">{items}</p>'


def _spells(assessment: Assessment, tracker: str) -> str:
    if not (spells := trouble(assessment, tracker)):
        return ""
    listed = longest(spells, SPELLS_LISTED)
    items = "".join(f"<li>{each.what}: {describe(each, assessment)}</li>" for each in listed)
    title = f"{'Failures' if assessment.truth else 'Lost and doubtful spells'}: {len(spells)}"
    title += f", the {len(listed)} longest listed" if len(listed) < len(spells) else ""
    shown = "" if assessment.truth else " open"
    return f"<details{shown}><summary>{title}</summary><ul>{items}</ul></details>"


def _table(scores: Mapping[str, Scores], columns: list[Column], colours: Mapping[str, str]) -> str:
    cells = [_cells(scores, each) for each in columns]
    rows = ([_tracker(name, colours), *(each[name] for each in cells)] for name in scores)
    return _rows(["Tracker", *(each.title for each in columns)], rows)


def _index(assessments: Sequence[Assessment], trackers: list[str], columns: list[Column]) -> str:
    """For each recording, the first figure that it has."""
    numbers = {id(each): number for number, each in enumerate(assessments)}
    rows = []
    for each in ranked(assessments):
        known = (one for one in columns if set(_cells(each.scores, one).values()) - {"-"})
        column, missing = next(known, None), "failed" if each.error else "-"
        cells = _cells(each.scores, column) if column else {}
        link = f'<a href="#r{numbers[id(each)]}">{escape(each.plan.name)}</a>'
        title = column.title if column else "-"
        rows.append([link, title, *(cells.get(name, missing) for name in trackers)])
    return "<h2>By recording</h2>" + _rows(["Recording", "Figure", *map(escape, trackers)], rows)


def _cells(scores: Mapping[str, Scores], column: Column) -> dict[str, str]:
    """By tracker, with the best marked."""
    cells = {name: column.cell(each) for name, each in scores.items()}
    return cells | {name: f"<mark>{cells[name]}</mark>" for name in column.leaders(scores)}


def _rows(titles: list[str], rows: Iterable[list[str]]) -> str:
    head = "".join(f"<th>{each}</th>" for each in titles)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _colours(assessment: Assessment) -> dict[str, str]:
    return dict(zip((each.name for each in assessment.plan.contenders), cycle(plots.PALETTE)))


def _tracker(name: str, colours: Mapping[str, str]) -> str:
    return f'<i class="swatch" style="background:{colours[name]}"></i>{escape(name)}'


def _image(content: bytes, about: str, kind: str = "svg+xml") -> str:
    return f'<img alt="{about}" src="data:image/{kind};base64,{b64encode(content).decode()}">'
