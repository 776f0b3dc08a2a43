"""The plot of `explain`: what the tracker saw in one frame, and where it climbed."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke

from ...imaging.box import Box, Point
from ...imaging.frame import Frame
from ...meanshift.surface import Surface, similarity_surface
from ...tracking.tracker import Tracker
from .panels import add_colour_bar, label_pixels, show_image, shrunk

SHOWN_BINS = 24
POSITIONS_PER_SIDE = 40
# Less than these is not drawn as if it were much.
FAINT_WEIGHT, EMPTY_BIN = 0.2, 1e-4
_BLUE, _ORANGE, _VERMILION = "#0072b2", "#e69f00", "#d55e00"
_OUTLINED = [withStroke(linewidth=3.5, foreground="black")]
_WHAT_CLIMBS = {
    "adaptive": "Method adaptive climbs the sum above, so it may stop beside the peak",
    "classic": "Method classic climbs it, and stops at the nearest peak",
    "ratio": "Method ratio climbs the back-projection, so it may stop beside the peak",
}


def draw(tracker: Tracker, frame: Frame, name: str) -> Figure:
    """`frame` is the one that the tracker saw last."""
    box, confidence, state = tracker.result
    method, path = tracker.settings.method, tracker.iterates
    figure: Any = Figure(figsize=(14, 15.5), constrained_layout=True)
    figure.suptitle(f"{name}: {state}, confidence {confidence:.2f}, method {method}", size=16)
    rows = figure.subfigures(4, 1, height_ratios=(4, 3.8, 2.4, 4.6))
    images, cues, histograms, surfaces = rows

    seen, weights = images.subplots(1, 2)
    bgr = shrunk(frame)
    show_image(seen, bgr, frame, "Frame" if state == "tracking" else "Frame, and the last estimate")
    projection = tracker.back_projection(bgr) / 255
    image = show_image(weights, projection, frame, "Back-projection", cmap="gray", vmin=0, vmax=1)
    add_colour_bar(weights, image, "Weight of the pixel's colour")
    for axes in (seen, weights, *_draw_cues(cues, *tracker.weight_maps(frame), path)):
        outline = Rectangle(box[:2], box.w, box.h, fill=False, path_effects=_OUTLINED)
        outline.set(color="#f0e442", linewidth=1.5, linestyle="-" if state == "tracking" else "--")
        axes.add_patch(outline)

    _draw_histograms(histograms.subplots(), *tracker.histograms(frame), tracker.settings.bins)

    surfaces.suptitle(f"Similarity with the box centred on each position. {_WHAT_CLIMBS[method]}")
    wide, close, key = surfaces.subplots(1, 3, gridspec_kw={"width_ratios": [5, 5, 2]})
    side, similarity = max(box.w, box.h), partial(tracker.confidence_at, frame)
    for axes, title, region in (
        (wide, "Around the box", _square([*path, box.centre], side).intersection(frame.bounds)),
        (close, "Around the climb", _square(path or [box.centre], max(side / 12, 4))),
    ):
        _draw_surface(axes, similarity_surface(similarity, box, region, POSITIONS_PER_SIDE), title)
        _draw_path(axes, path)
        axes.plot(*box.centre, "kx", markersize=6, label="Centre of the box")
    key.axis("off")
    key.legend(*wide.get_legend_handles_labels(), loc="center", labelspacing=1.2)
    return figure


def _square(points: list[Point], margin: float) -> Box:
    bounds = Box.bounding(points)
    side = max(bounds.w, bounds.h) + 2 * margin
    return Box.around(bounds.centre, side, side)


def _draw_cues(row: Any, window: Box, maps: dict[str, np.ndarray], path: list[Point]) -> Any:
    """A panel for each map. The last is the one that mean shift climbs, so it has the steps."""
    row.suptitle("Weights around the box, as the tracker has them after this frame")
    panels = row.subplots(1, len(maps), squeeze=False)[0]
    extent = window.x, window.x + window.w, window.y + window.h, window.y
    for axes, (name, values) in zip(panels, maps.items(), strict=True):
        top = max(values.max(), FAINT_WEIGHT)
        image = axes.imshow(values, extent=extent, cmap="magma", vmin=0, vmax=top)
        add_colour_bar(axes, image, "Weight")
        axes.autoscale(False)
        label_pixels(axes, name.capitalize())
    _draw_path(panels[-1], path)
    return panels


def _draw_histograms(axes: Any, target: np.ndarray, candidate: np.ndarray, bins: int) -> None:
    """The bins that weigh most in either, each above a patch of its colour."""
    fullest = np.argsort(-np.maximum(target, candidate), kind="stable")[:SHOWN_BINS]
    fullest = fullest[target[fullest] + candidate[fullest] > EMPTY_BIN]
    fullest = fullest[np.argsort(-target[fullest], kind="stable")]
    places = np.arange(len(fullest))
    for shares, shift, colour, name in (
        (target, -0.2, _BLUE, "Target"),
        (candidate, 0.2, _ORANGE, "Candidate in the box"),
    ):
        label = f"{name} ({shares[fullest].sum():.0%} of it is shown)"
        axes.bar(places + shift, 100 * shares[fullest], 0.4, color=colour, label=label)
    rgb = (np.column_stack(np.unravel_index(fullest, (bins,) * 3))[:, ::-1] + 0.5) / bins
    top = axes.get_ylim()[1]
    axes.bar(places, -0.12 * top, 0.8, -0.03 * top, color=rgb, edgecolor="black", linewidth=0.5)
    axes.set_yticks([tick for tick in axes.get_yticks() if 0 <= tick <= top])
    axes.set(
        title="Colour histograms", xlabel="The fullest colour bins", ylabel="Share (%)", xticks=[]
    )
    axes.set_ylim(-0.18 * top, top)
    axes.legend()


def _draw_surface(axes: Any, surface: Surface, title: str) -> None:
    mesh = axes.pcolormesh(*surface, shading="nearest", cmap="viridis")
    add_colour_bar(axes, mesh, "Bhattacharyya coefficient")
    axes.set_aspect("equal")
    axes.invert_yaxis()
    axes.autoscale(False)
    label_pixels(axes, title)
    if np.ptp(surface.values) > 0:
        axes.contour(*surface, levels=8, colors="black", linewidths=0.4, alpha=0.4)
        axes.plot(*surface.peak, "k+", markersize=18, markeredgewidth=2, label="Highest similarity")


def _draw_path(axes: Any, path: list[Point]) -> None:
    if not path:
        return
    steps = f"{len(path) - 1} mean-shift step{'s' * (len(path) != 2)}"
    axes.plot(*zip(*path, strict=True), "w.-", path_effects=_OUTLINED, label=steps)
    axes.plot(*path[0], "ws", markersize=8, markeredgecolor="black", label="Start")
    axes.plot(*path[-1], "o", color=_VERMILION, markersize=10, markeredgecolor="white", label="End")
