import numpy as np
import pytest

from meanshift_tracker_ros import Density, find_modes
from meanshift_tracker_ros.meanshift.modes import group_by_cell


def blobs(count, dimensions):
    """Points, and their blob among three of falling size whose centres are 8 apart on each axis."""
    rng = np.random.default_rng(0)
    blob = rng.choice(3, count, p=[0.5, 0.3, 0.2])
    return 8.0 * blob[:, None] + rng.normal(0, 1, (count, dimensions)), blob


@pytest.mark.parametrize(("kernel", "bandwidth"), [("epanechnikov", 4), ("normal", 1.5)])
@pytest.mark.parametrize(("count", "dimensions"), [(600, 1), (600, 5), (20_000, 3)])
def test_modes_are_the_blobs_densest_first(kernel, bandwidth, count, dimensions):
    points, blob = blobs(count, dimensions)
    positions, labels = find_modes(Density(points, bandwidth, kernel))
    np.testing.assert_allclose(positions, [[8 * each] * dimensions for each in range(3)], atol=0.3)
    assert (labels == blob).mean() > 0.995


@pytest.mark.parametrize(("dimensions", "bandwidth"), [(1, 0.5), (2, 1.0), (3, 2.5), (5, 2.5)])
def test_modes_are_scikit_learns(dimensions, bandwidth):
    cluster = pytest.importorskip("sklearn.cluster", reason="scikit-learn is not installed")
    points, _ = blobs(150, dimensions)
    theirs = cluster.MeanShift(bandwidth=bandwidth).fit(points).cluster_centers_
    ours = find_modes(Density(points, bandwidth)).positions
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_modes_of_many_points_are_scikit_learns():
    cluster = pytest.importorskip("sklearn.cluster", reason="scikit-learn is not installed")
    points, _ = blobs(20_000, 3)
    theirs = cluster.MeanShift(bandwidth=3, bin_seeding=True).fit(points).cluster_centers_
    np.testing.assert_allclose(find_modes(Density(points, 3)).positions, theirs, atol=0.03)


def test_very_many_points_give_modes_of_their_exact_density():
    points, blob = blobs(60_000, 2)
    density = Density(points, 2)
    positions, labels = find_modes(density)
    np.testing.assert_allclose(positions, [[0, 0], [8, 8], [16, 16]], atol=0.1)
    np.testing.assert_allclose(density.shift(positions)[0], positions, atol=0.002)
    assert (labels == blob).mean() > 0.995


def test_each_dimension_has_its_own_bandwidth():
    corners = [[0, 0], [0, 100], [1, 0], [1, 100]]
    assert sorted(find_modes(Density(corners, (3, 3))).positions.tolist()) == [[0.5, 0], [0.5, 100]]
    assert sorted(find_modes(Density(corners, (0.5, 200))).positions.tolist()) == [[0, 50], [1, 50]]


def test_a_weight_counts_a_point_that_many_times():
    points, _ = blobs(60, 2)
    weights = np.arange(60) % 4 + 1
    weighted = find_modes(Density(points, 1.5, weights=weights)).positions
    repeated = find_modes(Density(points.repeat(weights, axis=0), 1.5)).positions
    np.testing.assert_allclose(weighted, repeated)


def test_cells_stay_apart_when_the_grid_has_more_than_a_float_counts():
    points = np.array([[1e9] * 4, [1e9, 1e9, 1e9, 1e9 + 1], [0] * 4, [0.5] * 4])
    assert group_by_cell(points, 1)[1].tolist() == [1, 2, 0, 0]
