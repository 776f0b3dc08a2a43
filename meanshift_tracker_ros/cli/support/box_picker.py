"""Asking the user for the target's box."""

import re
import sys
from pathlib import Path
from typing import Any

from ...imaging.box import Box
from ...recordings.sources.moment import Moment
from ...recordings.sources.recording import Recording
from .outputs import free_name

_SMALLEST_DRAG = 3  # pixels; less is a click


def ask_for_box(recording: Recording, start: Moment, advice: str = "") -> Box:
    """The box that the user drags. Without a display, the error names a picture to read it in."""
    from matplotlib import pyplot

    from ..plots.panels import show_image

    image, frame = next(recording.frames(start))
    figure, axes = pyplot.subplots(figsize=(10, 6.5), layout="constrained", num="meanshift-tracker")
    try:
        show_image(axes, frame.bgr(), frame, f"Frame {image.index}: x, y is the top left corner")
        if figure.canvas.required_interactive_framework:
            return _dragged_box(figure, axes)
        axes.minorticks_on()
        axes.grid(color="white", alpha=0.5, linewidth=0.5)
        picture = _picture_path(recording.path, image.index)
        figure.savefig(picture, bbox_inches="tight")
    finally:
        pyplot.close(figure)
    raise ValueError(f"no target given: read its box off {picture}, and add --box x,y,w,h{advice}")


def _dragged_box(figure: Any, axes: Any) -> Box:
    from matplotlib import pyplot
    from matplotlib.widgets import RectangleSelector

    chosen: list[Box] = []

    def confirm(event: Any) -> None:
        left, right, top, bottom = map(round, selector.extents)
        if event.key in ("enter", " ") and min(right - left, bottom - top) >= _SMALLEST_DRAG:
            chosen.append(Box(left, top, right - left, bottom - top))
        if chosen or event.key == "escape":
            pyplot.close(figure)

    style = {"edgecolor": "yellow", "linewidth": 2, "fill": False}
    selector = RectangleSelector(axes, lambda *_: None, useblit=True, interactive=True, props=style)
    axes.set_title("Drag a box around the target, then press Enter")
    figure.canvas.mpl_connect("key_press_event", confirm)
    pyplot.show()
    if not chosen:
        raise ValueError("no box was chosen: drag one and press Enter, or add --box x,y,w,h")
    box = chosen[0]
    print(f"To repeat this run, add --box {box.x},{box.y},{box.w},{box.h}", file=sys.stderr)
    return box


def _picture_path(source: Path, frame: int) -> Path:
    """In the working folder, unless the picture would become one of the source's frames."""
    source = source.resolve()
    folder = source.parent if Path.cwd().is_relative_to(source) else Path()
    stem = re.sub(r"[^\w-]", "_", source.stem)
    return free_name(folder / f"{stem}_frame.png", f"_{frame}")
