"""Draws the picture of `explain` in segmentation.md: `python -m docs.images.draw_explain`."""

from pathlib import Path

from PIL import Image

from benchmarks.support.clips import clip
from meanshift_tracker_ros import Frame, Tracker
from meanshift_tracker_ros.cli.plots.explain import draw
from meanshift_tracker_ros.cli.plots.panels import save

SHOWN = 12


def main():
    first, *later = clip(seed=5, length=SHOWN + 1, occluder=True)
    tracker, path = Tracker(), Path(__file__).with_name("explain.png")
    tracker.init(first.bgr, first.box)
    for view in later:
        tracker.update(view.bgr)
    save(draw(tracker, Frame.of(later[-1].bgr), f"Frame {SHOWN}"), path)
    Image.open(path).quantize(dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"--box {','.join(f'{each:.0f}' for each in first.box)}")


if __name__ == "__main__":
    main()
