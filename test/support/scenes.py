"""Small, quick scenes with known boxes: textured patches on a mottled wall."""

import cv2
import numpy as np

from meanshift_tracker_ros import Box, Tracker

RED, BLUE, GREEN = (40, 40, 210), (210, 90, 30), (40, 190, 60)
PERIOD = 1_000_000_000 // 30


def _mottled(seed, size, cells, spread):
    noise = np.random.default_rng(seed).normal(0, spread, (*cells, 1)).astype(np.float32)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)[..., None]


def picture(*things, size=(320, 240)):
    """A BGR image of (box, colour) pairs. Each colour has a pattern of its own."""
    image = np.array([120, 125, 115]) + _mottled(0, size, (18, 24), 14)
    for box, colour in things:
        x, y, w, h = map(round, box)
        patch = np.array(colour) + _mottled(colour[0] + colour[1], (w, h), (6, 5), 22)
        left, top = max(x, 0), max(y, 0)
        visible = image[top : y + h, left : x + w]
        visible[:] = patch[top - y :, left - x :][: visible.shape[0], : visible.shape[1]]
    return np.clip(image, 0, 255).astype(np.uint8)


def box_of(index):
    """Where the target is in frame `index` of a walk to and fro."""
    return Box(round(130 - 100 * np.cos(index / 30)), round(90 + 30 * np.sin(index / 17)), 40, 50)


def walk(index, *others):
    """Frame `index` of that walk, with other (box, colour) pairs behind the target."""
    return picture(*others, (box_of(index), RED))


def stamp_at(index):
    return 100_000_000_000 + index * PERIOD


def follow(frames, box):
    """The results for all frames but the first."""
    frames, tracker = iter(frames), Tracker()
    tracker.init(next(frames), box)
    return [tracker.update(frame) for frame in frames]
