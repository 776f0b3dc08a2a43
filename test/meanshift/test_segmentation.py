import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support.clips import clip
from meanshift_tracker_ros import Density, find_modes, segment
from meanshift_tracker_ros.meanshift import segmentation
from meanshift_tracker_ros.meanshift.segmentation import to_luv

COLOURS = np.array([(200, 200, 200), (30, 30, 190), (90, 30, 10), (30, 30, 190)])


def shapes(grey=False):
    """A noisy picture of a wall, a blue bar and two red discs, and each pixel's shape."""
    truth = np.zeros((45, 61), np.uint8)
    cv2.circle(truth, (13, 14), 9, 1, -1)
    truth[29:41, 5:56] = 2
    cv2.circle(truth, (46, 13), 8, 3, -1)
    noise = np.random.default_rng(0).normal(0, 2, (*truth.shape, 3))
    image = (COLOURS[truth] + noise).clip(0, 255).astype(np.uint8)
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if grey else image, truth


def same_partition(first, second):
    pairs = set(zip(first.flat, second.flat, strict=True))
    return len(pairs) == len(np.unique(first)) == len(np.unique(second))


def exact_joint_modes(luv, spatial, bandwidth):
    """Every pixel climbs in floats, under a disc in position times a ball in colour."""
    positions = np.indices(luv.shape[:2]).reshape(2, -1).T
    points = np.hstack([positions / spatial, luv.reshape(-1, 3) / bandwidth])
    ends = points.copy()
    for end in ends:
        for _ in range(100):
            squares = (points - end) ** 2
            mean = points[(squares[:, :2].sum(1) <= 1) & (squares[:, 2:].sum(1) <= 1)].mean(0)
            if (mean == end).all():
                break
            end[:] = mean
    return bandwidth * ends[:, 2:].reshape(luv.shape)


@pytest.fixture(scope="module")
def courtyard():
    return next(clip(0, length=1)).bgr


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("spatial_bandwidth", [2, 5, 8])
def test_joint_segments_are_the_shapes_to_the_pixel(grey, spatial_bandwidth):
    image, truth = shapes(grey)
    assert same_partition(segment(image, spatial_bandwidth=spatial_bandwidth).labels, truth)


@pytest.mark.parametrize("grey", [False, True])
def test_by_colour_the_two_discs_are_one_segment(grey):
    image, truth = shapes(grey)
    assert same_partition(segment(image, space="colour").labels, np.where(truth == 3, 1, truth))


@pytest.mark.parametrize("space", ["joint", "colour"])
def test_modes_are_the_colours_without_the_noise(space):
    image, truth = shapes()
    assert np.abs(segment(image, space=space).bgr() - COLOURS[truth]).max() <= 3


@pytest.mark.parametrize(
    ("spatial", "as_if_large"), [(2, False), (2, True), (4, False), (8, False)]
)
def test_fast_path_is_near_the_exact_procedure(courtyard, monkeypatch, spatial, as_if_large):
    if as_if_large:
        monkeypatch.setattr(segmentation, "MANY_PIXELS", 0)
    image, bandwidth = courtyard[220:256, 200:236], 12
    exact = exact_joint_modes(to_luv(image), spatial, bandwidth)
    labels, modes = segment(image, spatial_bandwidth=spatial, range_bandwidth=bandwidth, min_size=1)
    errors = np.linalg.norm(modes[labels] - exact, axis=2) / bandwidth
    unfiltered = np.linalg.norm(to_luv(image) - exact, axis=2) / bandwidth
    assert np.median(errors) < min(0.25, np.median(unfiltered))
    assert (errors < 1).mean() > 0.9


@pytest.mark.parametrize("grey", [False, True])
def test_pooled_colours_climb_to_the_modes_of_all_pixels(courtyard, grey):
    image = courtyard[::12, ::12]
    image = image[..., [1, 1, 1]] if grey else image
    exact = find_modes(Density(to_luv(image).reshape(-1, 3), 10))
    labels, modes = segment(image, space="colour", range_bandwidth=10, min_size=1)
    errors = np.linalg.norm(modes[labels.ravel()] - exact.positions[exact.labels], axis=1)
    assert (errors < 2.5).mean() > 0.9


def test_a_small_region_joins_its_most_similar_neighbour():
    image = np.zeros((20, 40), np.uint8)
    image[:, 20:] = 250
    image[8:12, 17:21] = 180
    assert len(segment(image, spatial_bandwidth=2, min_size=16).modes) == 3
    labels, modes = segment(image, spatial_bandwidth=2, min_size=17)
    assert len(modes) == 2 and labels[9, 18] == labels[0, 39]


@given(
    st.tuples(st.integers(1, 24), st.integers(2, 24), st.sampled_from([1, 3])),
    st.sampled_from(["joint", "colour"]),
    st.floats(1, 40),
    st.floats(1, 100),
    st.integers(1, 60),
)
def test_any_image_splits_into_whole_segments(shape, space, spatial, bandwidth, min_size):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    labels, modes = segment(
        image, space=space, spatial_bandwidth=spatial, range_bandwidth=bandwidth, min_size=min_size
    )
    sizes = np.bincount(labels.ravel())
    assert labels.shape == shape[:2] and modes.shape == (len(sizes), 3)
    assert sizes.min() >= min(min_size, labels.size)
    for label in range(len(modes) if space == "joint" else 0):
        assert cv2.connectedComponents((labels == label).view(np.uint8), connectivity=4)[0] == 2


def test_a_bad_setting_is_refused():
    with pytest.raises(ValueError, match="range_bandwidth must be from"):
        segment(shapes()[0], range_bandwidth=0)
