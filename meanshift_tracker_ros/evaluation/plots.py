"""The report's plots, as SVG. The page holds the legend, so no user's text reaches matplotlib."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from ..recordings.labels.boxes import Labels
from ..tracking.result import State
from .metrics import (
    DISTANCE_THRESHOLDS,
    OVERLAP_THRESHOLDS,
    PRECISION_PIXELS,
    Scores,
    compare,
    doubtful,
)
from .trace import Trace

# Okabe and Ito's, which colour-blind readers can tell apart, then some of Tol's.
PALETTE = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000"),
    *("#999933", "#882255", "#332288", "#888888"),
]
# No screen shows more, and a plot of an hour's frames must stay small.
MAX_POINTS = 1200
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "svg.fonttype": "none",
    "svg.hashsalt": "",
}
_SHARE_LIMITS = -0.02, 1.03


@matplotlib.rc_context(_STYLE)
def curves(scores: Mapping[str, Scores], colours: Mapping[str, str]) -> bytes:
    """The success and precision plots."""
    figure = Figure(figsize=(11, 3.6))
    figure.subplots_adjust(0.06, 0.14, 0.99, 0.91, wspace=0.17)
    success, precision = figure.subplots(1, 2)
    for name, each in scores.items():
        success.plot(OVERLAP_THRESHOLDS, each.success_curve, color=colours[name])
        precision.plot(DISTANCE_THRESHOLDS, each.precision_curve, color=colours[name])
    success.set(title="Success", xlabel="Overlap above", xlim=(0, 1))
    precision.set(title="Precision", xlabel="Centre within (pixels)", xlim=(0, 50))
    precision.axvline(PRECISION_PIXELS, color="grey", linestyle=":")
    for axes in (success, precision):
        axes.set(ylabel="Share of frames", ylim=_SHARE_LIMITS)
    return _svg(figure)


@matplotlib.rc_context(_STYLE)
def timeline(traces: Mapping[str, Trace], labels: Labels, colours: Mapping[str, str]) -> bytes:
    """Overlap or else trust, confidence, and a bar for each tracker while it is lost."""
    heights = [1.3, 1.3, 0.12 * len(traces) + 0.15]
    figure = Figure(figsize=(11, sum(heights) + 0.8))
    figure.subplots_adjust(0.06, 0.5 / figure.get_figheight(), 0.99, 0.98, hspace=0.15)
    plots = figure.subplots(len(heights), sharex=True, gridspec_kw={"height_ratios": heights})
    confidence, lost = plots[-2:]
    for row, (name, trace) in enumerate(traces.items()):
        frames, colour = trace.frames, colours[name]
        if labels:
            overlap, _, absent = compare(trace, labels)
            labelled = absent | ~np.isnan(overlap)
            marker = "." if labelled.sum() <= min(len(trace) / 2, MAX_POINTS / 4) else None
            _line(plots[0], frames[labelled], overlap[labelled], color=colour, marker=marker)
            if row == 0:
                _band(plots[0], frames, absent, _SHARE_LIMITS, "#dddddd")
        else:
            _line(plots[0], frames, trace.trust, color=colour)
            span = row + 0.1, row + 0.9
            _band(lost, frames, doubtful(trace), span, colour, hatch="/////", facecolor="white")
        known = np.where(trace.in_state(State.IDLE), np.nan, trace.confidences)
        _line(confidence, frames, known, color=colour)
        _band(lost, frames, trace.in_state(State.LOST), (row + 0.1, row + 0.9), colour)
    titles = "Confidence", "Overlap" if labels else "Trust"
    for axes, title in zip(plots[-2::-1], titles, strict=False):
        axes.set(ylabel=title, ylim=_SHARE_LIMITS, yticks=(0, 0.5, 1))
    ends = np.concatenate([each.frames for each in traces.values()])
    lost.set(ylabel="Lost", yticks=[], ylim=(len(traces), 0), xlabel="Frame")
    lost.set_xlim(ends.min() - 0.5, ends.max() + 0.5)
    return _svg(figure)


def _line(axes: Any, frames: np.ndarray, values: np.ndarray, **style: Any) -> None:
    """Thinned to the lowest and highest of each stretch, so that no dip goes missing."""
    if len(frames) > MAX_POINTS:
        starts = np.linspace(0, len(frames), MAX_POINTS // 2, endpoint=False, dtype=int)
        extremes = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        frames, values = frames[starts].repeat(2), np.column_stack(extremes).ravel()
    axes.plot(frames, values, linewidth=1.2, **style)


def _band(
    axes: Any,
    frames: np.ndarray,
    flags: np.ndarray,
    span: tuple[float, float],
    colour: str,
    **style: Any,
) -> None:
    if not flags.any():
        return
    width = max((frames[-1] - frames[0]) / MAX_POINTS, 1)
    filled = np.unique(frames[flags] // width)
    runs = np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)
    bars = [(run[0] * width - 0.5, len(run) * width) for run in runs]
    style = {"facecolor": colour, "edgecolor": colour, "linewidth": 0, "zorder": 1.8, **style}
    axes.broken_barh(bars, (span[0], span[1] - span[0]), **style)


def _svg(figure: Figure) -> bytes:
    picture = BytesIO()
    figure.savefig(picture, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type")))
    return picture.getvalue()
