"""Footage with everyone's boxes, and a detector made from those boxes."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from meanshift_tracker_ros import Box

MIN_HEIGHT, MIN_VISIBLE = 40, 0.25
JITTER, DROPPED = 0.03, 0.1


class Crowd(NamedTuple):
    name: str
    fps: float
    frames: list[np.ndarray]
    truth: list[dict[int, Box]]

    def detections(self, every: int, seed: int = 0) -> list[list[Box] | None]:
        """For each frame, the true boxes jittered and some dropped, or None if it did not run."""
        rng = np.random.default_rng(seed)

        def seen(boxes: list[Box]) -> list[Box]:
            noise = rng.normal(0, JITTER, (len(boxes), 4))
            moved = (np.add(b, n * (b.w, b.h, b.w, b.h)) for b, n in zip(boxes, noise, strict=True))
            return [Box(*each.tolist()) for each in moved if rng.random() >= DROPPED]

        return [None if i % every else seen([*each.values()]) for i, each in enumerate(self.truth)]


def find_crowds(folders: list[Path]) -> list[Path]:
    """The folders among and under these that have a `video.mp4` and MOTChallenge's `gt.txt`."""
    return [each.parent for folder in folders for each in sorted(Path(folder).rglob("gt.txt"))]


def load_crowd(folder: Path) -> Crowd:
    video, frames = cv2.VideoCapture(str(folder / "video.mp4")), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    truth: list[dict[int, Box]] = [{} for _ in frames]
    for frame, person, x, y, w, h, flag, *rest in np.loadtxt(folder / "gt.txt", delimiter=","):
        kind, visible = rest if len(rest) == 2 else (1, 1)  # older files have a 3D position here
        if flag and kind == 1 and visible >= MIN_VISIBLE and h >= MIN_HEIGHT:
            truth[int(frame) - 1][int(person)] = Box(*map(float, (x - 1, y - 1, w, h)))
    return Crowd(folder.name, video.get(cv2.CAP_PROP_FPS), frames, truth)
