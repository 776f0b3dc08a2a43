"""The mathematics of the adaptive method's parts, on a known shift and a known zoom."""

import math

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros import Box, Frame
from meanshift_tracker_ros.tracking.adaptive.appearance.anchor import template_of
from meanshift_tracker_ros.tracking.adaptive.appearance.correlation_filter import CELLS
from meanshift_tracker_ros.tracking.adaptive.appearance.model import Model
from meanshift_tracker_ros.tracking.adaptive.appearance.part_histogram import PartHistogram
from meanshift_tracker_ros.tracking.adaptive.appearance.patch import BOX_SAMPLES
from meanshift_tracker_ros.tracking.adaptive.parameters import TUNED, Configuration
from meanshift_tracker_ros.tracking.settings import TrackerSettings

from support.scenes import BLUE, RED, picture

BOX = Box(130, 90, 60, 60)
IMAGE = picture((BOX, RED))
FRAME = Frame.of(IMAGE)
MODEL = Model.of(FRAME, BOX, Configuration(TrackerSettings(), TUNED))
CELL = BOX.w / MODEL.extent[0]


def peak(correlation, spectrum):
    response = correlation.response(spectrum)
    return np.subtract(cv2.minMaxLoc(response)[3], len(response) // 2).tolist()


def window_off_by(right, down, cells=CELLS):
    """One in which the target is so many cells from the centre."""
    return MODEL.read(FRAME, Box(BOX.x - right * CELL, BOX.y - down * CELL, BOX.w, BOX.h), cells)


@pytest.mark.parametrize("shift", [(0, 0), (3, 0), (-2, 5), (-6, -4)])
@pytest.mark.parametrize("cells", [CELLS, 2 * CELLS])
def test_the_correlation_filter_peaks_at_a_known_shift(shift, cells):
    assert peak(MODEL.filter, window_off_by(*shift, cells).spectrum) == list(shift)


def test_the_correlation_filter_learns_the_place_that_it_is_told():
    spectrum, correlation = window_off_by(0, 0).spectrum, MODEL.filter
    for _ in range(30):
        correlation = correlation.updated(spectrum, (2, -1), 0.2)
    assert peak(correlation, spectrum) == [2, -1]
    assert peak(MODEL.filter, spectrum) == [0, 0]


def patch_when_larger_by(wider, higher):
    box = Box.around(BOX.centre, BOX.w / wider, BOX.h / higher)
    return MODEL.patch(FRAME, box)


@pytest.mark.parametrize("zoom", [(1.06, 1.06), (0.94, 0.94), (1.08, 1.0), (1.0, 0.92)])
def test_the_scale_filter_closes_in_on_a_known_zoom(zoom):
    left = np.log(zoom)
    for _ in range(10):
        growth = MODEL.scale.growth(patch_when_larger_by(*np.exp(left)))
        assert abs(left - growth).sum() <= abs(left).sum() + 0.005
        left -= growth
    assert left == pytest.approx((0, 0), abs=1 / BOX_SAMPLES)


def test_the_scale_filter_has_no_bias_before_or_after_learning_a_zoomed_patch():
    same, zoomed = patch_when_larger_by(1, 1), patch_when_larger_by(1.08, 1.08)
    assert MODEL.scale.growth(same) == (0, 0)
    scale = MODEL.scale.updated(zoomed, MODEL.scale.growth(zoomed), 0.9)
    assert scale.growth(same) == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize("change", np.vstack([0.04 * np.eye(4), -0.04 * np.eye(4)]).tolist())
def test_the_anchor_gives_the_change_that_puts_a_box_back(change):
    (right, down, wider, higher), (x, y) = change, BOX.centre
    size = BOX.w / math.exp(wider), BOX.h / math.exp(higher)
    off = Box.around((x - right * BOX.w, y - down * BOX.h), *size)
    alignment = MODEL.anchor.alignment(template_of(MODEL.patch(FRAME, off)))
    assert alignment == pytest.approx(change, abs=0.02)


def histogram_at(image, box=BOX):
    return PartHistogram.of(MODEL.patch(Frame.of(image), box), TUNED.verification.edge_mass)


def test_the_part_histograms_match_is_a_bhattacharyya_coefficient():
    ours, theirs = histogram_at(IMAGE), histogram_at(picture((BOX, BLUE)))
    p = ours.weighted * ours.roots
    masses = np.divide(ours.weighted, ours.roots, np.zeros_like(p), where=ours.roots > 0)
    assert p.sum() == pytest.approx(1, abs=1e-3)
    expected = np.sqrt(p * masses * theirs.roots**2).sum()
    assert ours.coefficients(theirs.roots) == pytest.approx(expected, abs=1e-4)
    assert expected < 0.7


def test_the_part_histogram_minds_the_order_of_parts_more_than_the_exposure():
    top, bottom = Box(130, 90, 60, 30), Box(130, 120, 60, 30)
    upright = picture((top, RED), (bottom, BLUE))
    roots = histogram_at(upright).roots
    assert histogram_at(cv2.convertScaleAbs(upright, alpha=0.7)).coefficients(roots) > 0.9
    assert histogram_at(picture((top, BLUE), (bottom, RED))).coefficients(roots) < 0.7
