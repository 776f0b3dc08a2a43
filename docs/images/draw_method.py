"""Draws the pictures of method.md from a synthetic scene: `python -m docs.images.draw_method`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.support.clips import clip
from benchmarks.support.runs import run_tracker
from meanshift_tracker_ros import Tracker
from meanshift_tracker_ros.imaging.drawing import annotate
from meanshift_tracker_ros.imaging.frame import Frame
from meanshift_tracker_ros.tracking.result import State

HERE = Path(__file__).parent


def draw_weights(earlier, view):
    tracker = Tracker()
    tracker.init(earlier.bgr, earlier.box)
    window, maps = tracker.weight_maps(view.bgr)
    x, y, w, h = window
    panels = {
        "Window": Frame.of(view.bgr).sample(window, (round(w), round(h)))[..., ::-1],
        "Colour": maps["colour"],
        "Correlation filter": maps["correlation filter"].clip(0),
        "Both, and mean shift": maps["sum"].clip(0),
    }
    figure, axes = plt.subplots(1, 4, figsize=(9, 3), layout="constrained")
    for panel, (title, image) in zip(axes, panels.items(), strict=True):
        panel.imshow(image, extent=(x, x + w, y + h, y), cmap="magma")
        panel.set(title=title, xticks=[], yticks=[])
    tracker.update(view.bgr)
    path = np.array(tracker.iterates)
    axes[-1].plot(*path.T, ".-", color="tab:blue")
    figure.savefig(HERE / "method_weights.png", dpi=90)


def draw_loss(views, shown=(15, 38, 60, 100)):
    trace = run_tracker(Tracker(), [view.bgr for view in views], views[0].box)
    layout = [shown, ["plot"] * len(shown)]
    figure, axes = plt.subplot_mosaic(layout, figsize=(9, 3.6), layout="constrained")
    for index in shown:
        box, confidence, state = trace[index]
        axes[index].imshow(annotate(views[index].bgr, box, state.value, confidence)[..., ::-1])
        axes[index].set(title=f"Frame {index}", xticks=[], yticks=[])
    plot, lost = axes["plot"], trace.in_state(State.LOST)
    plot.plot(trace.confidences, label="confidence")
    plot.plot([view.visible for view in views], ":", color="black", label="share in view")
    plot.fill_between(trace.frames, 0, 1, where=lost, color="0.88", label="lost")
    plot.set(xlabel="Frame", xlim=(0, len(views) - 1))
    plot.legend(loc="lower right", frameon=False)
    figure.savefig(HERE / "method_loss.png", dpi=90)


if __name__ == "__main__":
    scene = list(clip(0, (400, 300), 122, occluder=True, look_alike=True))
    draw_weights(scene[118], scene[121])
    draw_loss(scene[:110])
