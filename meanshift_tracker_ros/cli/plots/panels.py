"""What the plots of `segment` and `explain` share."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from ...imaging.frame import Frame
from ..support.outputs import staged

# No panel is wider, and matplotlib takes seconds and gigabytes to shrink a large image.
_PANEL_PIXELS = 1280


def check_plot_type(path: Path) -> None:
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"{path} names no picture format: end it in .png, .jpg, .svg or .pdf")


def save(figure: Figure, path: Path) -> None:
    with staged(path) as draft:
        figure.savefig(draft, dpi=100)


def shrunk(frame: Frame) -> np.ndarray:
    """The frame as BGR, with no more pixels than a panel shows."""
    scale = min(_PANEL_PIXELS / max(frame.width, frame.height), 1)
    size = max(round(frame.width * scale), 1), max(round(frame.height * scale), 1)
    return frame.sample(frame.bounds, size)


def show_image(axes: Any, pixels: np.ndarray, frame: Frame, title: str, **style: Any) -> Any:
    """BGR pixels or a map of values, stretched over the frame's coordinates."""
    shown = pixels[..., ::-1] if pixels.ndim == 3 else pixels
    image = axes.imshow(shown, extent=(0, frame.width, frame.height, 0), **style)
    axes.autoscale(False)
    label_pixels(axes, title)
    return image


def label_pixels(axes: Any, title: str) -> None:
    axes.set(title=title, xlabel="x (pixels)", ylabel="y (pixels)")


def add_colour_bar(axes: Any, image: Any, label: str) -> None:
    axes.figure.colorbar(image, cax=axes.inset_axes([1.03, 0, 0.04, 1]), label=label)
