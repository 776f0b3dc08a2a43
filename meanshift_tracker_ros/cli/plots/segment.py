"""The plot of `segment`: the image, its segments, and its colours with their modes."""

from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from ...imaging.frame import Frame
from ...meanshift.segmentation import Segmentation, to_bgr, to_luv
from .panels import add_colour_bar, show_image, shrunk

# The smaller segments' modes would hide the distribution.
MAX_MODES = 200
_LIGHTNESS = "L* (black to white)"
_AXES = _LIGHTNESS, "u* (green to red)", "v* (blue to yellow)"


def draw(frame: Frame, segments: Segmentation) -> Figure:
    figure: Any = Figure(figsize=(13, 9.5), constrained_layout=True)
    above, below = figure.subfigures(2, 1)
    original, painted = above.subplots(1, 2)
    bgr, count = shrunk(frame), len(segments.modes)
    show_image(original, bgr, frame, "Image")
    title = f"{count} segment{'s' * (count != 1)}, each in the colour of its mode"
    show_image(painted, shrunk(Frame.of(segments.bgr())), frame, title)

    sizes = np.bincount(segments.labels.ravel(), minlength=count) / segments.labels.size
    largest = np.argsort(-sizes)[:MAX_MODES]
    modes, pixels = segments.modes[largest], to_luv(bgr).reshape(-1, 3)
    marks = {"c": to_bgr(modes)[:, ::-1] / 255, "s": 15 + 600 * np.sqrt(sizes[largest])}
    marks |= {"edgecolors": "black", "linewidths": 0.6, "zorder": 3, "clip_on": False}
    which = f"the {MAX_MODES} largest segments" if count > MAX_MODES else "the segments"
    below.suptitle(f"Colour distribution. Circles are the modes of {which}, sized by area")
    if (bgr == bgr[..., :1]).all():
        _draw_intensities(below.subplots(), pixels[:, 0], modes[:, 0], marks)
    else:
        for axes, plane in zip(below.subplots(1, 2), ([1, 2], [0, 2]), strict=True):
            _draw_plane(axes, pixels[:, plane], modes[:, plane], marks)
            axes.set(xlabel=_AXES[plane[0]], ylabel=_AXES[plane[1]])
    return figure


def _draw_plane(axes: Any, pixels: np.ndarray, modes: np.ndarray, marks: dict[str, Any]) -> None:
    limits = np.column_stack([pixels.min(axis=0) - 5, pixels.max(axis=0) + 5])
    counts, xs, ys = np.histogram2d(pixels[:, 0], pixels[:, 1], 80, limits)
    # The scale overshoots both ways: one pixel shows, and no cell hides a dark circle.
    norm = LogNorm(20 / len(pixels), 1000 * counts.max() / len(pixels))
    mesh = axes.pcolormesh(xs, ys, 100 * counts.T / len(pixels), norm=norm, cmap="Greys")
    add_colour_bar(axes, mesh, "Share of pixels (%)")
    axes.scatter(*modes.T, **marks)


def _draw_intensities(
    axes: Any, lightness: np.ndarray, modes: np.ndarray, marks: dict[str, Any]
) -> None:
    # Bins hold whole grey levels, of which equal steps of L* would catch uneven numbers.
    greys = np.repeat(np.linspace(-0.5, 255.5, 65).clip(0, 255), 3).reshape(1, -1, 3)
    edges = to_luv(greys.astype(np.float32))[0, :, 0]
    shares = 100 * np.histogram(lightness.clip(edges[0], edges[-1]), edges, density=True)[0]
    axes.stairs(shares, edges, fill=True, color="#9ecae1")
    axes.scatter(modes, np.interp(modes, (edges[1:] + edges[:-1]) / 2, shares), **marks)
    axes.set(xlabel=_LIGHTNESS, ylabel="Share of pixels (% for each unit of L*)", xlim=(0, 100))
