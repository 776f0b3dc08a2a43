"""What a patch looks like, cell by cell: edges, their direction, brightness and hue."""

import math

import cv2
import numpy as np

from ...imaging.box import Box
from ...imaging.frame import Frame

CHANNELS = 6
# The first channels are edges; with the next, brightness, they are all that a mono camera sees.
EDGE_CHANNELS, GREY_CHANNELS = 3, 4
# From the contrast across, down and along both diagonals, and from B, G and R, to the channels.
_MIX = np.array(
    [
        [0.5, 0.5, 0.4, 0.4, 0, 0, 0],  # any edge
        [1.3, -1.3, 0, 0, 0, 0, 0],  # upright against level
        [0, 0, 0.9, -0.9, 0, 0, 0],  # one diagonal against the other
        [0, 0, 0, 0, 1 / 3, 1 / 3, 1 / 3],  # brightness
        [0, 0, 0, 0, 0, -0.012, 0.012],  # red against green
        [0, 0, 0, 0, 0.01, -0.005, -0.005],  # blue against yellow
    ],
    np.float32,
)
BRIGHTNESS_SPREAD = 0.4
NEIGHBOURHOOD = 3


def halved(image: np.ndarray) -> np.ndarray:
    size = image.shape[1] // 2, image.shape[0] // 2
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def describe(patch: np.ndarray) -> np.ndarray:
    """Zero-mean planes with one value for each 2x2 pixels of a BGR patch."""
    height, width = patch.shape[:2]
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).ravel()
    contrasts = np.zeros((4, len(grey)), np.uint8)
    # Steps in the flat array: quicker, though the outer columns compare with the next row.
    for contrast, step in zip(contrasts, (1, width, width + 1, width - 1), strict=True):
        cv2.absdiff(grey[2 * step :], grey[: -2 * step], contrast[step:-step])
    cells = np.empty((7, len(grey) // 4), np.float32)
    cells[:4] = halved(contrasts.reshape(-1, width)).reshape(4, -1)
    cells[4:] = halved(patch).reshape(-1, 3).T
    planes = _MIX @ cells

    # Edges count relative to those nearby, so that shade and sun look the same.
    edges = planes[0].reshape(height // 2, width // 2)
    nearby = cv2.blur(edges, (NEIGHBOURHOOD, NEIGHBOURHOOD))
    nearby += 0.3 * cv2.mean(edges)[0] + 1
    planes[:EDGE_CHANNELS] /= nearby.ravel()
    planes[3] *= BRIGHTNESS_SPREAD / (cv2.meanStdDev(planes[3])[1].item() + 5)
    planes -= planes.sum(axis=1, keepdims=True) * (1 / edges.size)
    return planes.reshape(CHANNELS, *edges.shape)


def blank_outside(samples: np.ndarray, window: Box, frame: Frame, blank: int = 0) -> np.ndarray:
    """Overwrite those samples of `window` that lie beyond the image's edge."""
    x, y, w, h = window
    if x < 0 or y < 0 or x + w > frame.width or y + h > frame.height:
        rows, columns = samples.shape[-2:]
        left, right = (max(round((edge - x) * columns / w), 0) for edge in (0, frame.width))
        top, bottom = (max(round((edge - y) * rows / h), 0) for edge in (0, frame.height))
        samples[..., :left] = samples[..., right:] = blank
        samples[..., :top, :] = samples[..., bottom:, :] = blank
    return samples


def cells_under(box: Box, window: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns that `box` touches, of a grid of that `shape` over `window`."""
    across, down = shape[1] / max(window.w, 1), shape[0] / max(window.h, 1)
    x, y, w, h = box.relative_to(window).rescaled(across, down)
    top, bottom, left, right = (
        max(edge, 0) for edge in (int(y), math.ceil(y + h), int(x), math.ceil(x + w))
    )
    return slice(top, bottom), slice(left, right)


def is_mono(frame: Frame, target: Box) -> bool:
    """Judged without the target, whose leaving a grey scene is no change of camera."""
    coloured = np.ptp(frame.sample(frame.bounds, (64, 48)), axis=2) > 3
    coloured[cells_under(target, frame.bounds, coloured.shape)] = False
    return bool(coloured.mean() < 0.05)
