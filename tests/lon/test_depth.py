import numpy as np
import pytest
from scipy import ndimage

from gpl_dashboard.lon.depth import optimum_depths
from gpl_dashboard.lon.relief import Relief
from tests.optima import find_optima


def grid_depths(grid):
    return Relief(grid).depths()


def depths_by_flooding(grid):
    """Straight from the definition: raise the water in each pit until it touches lower ground."""
    touching = np.ones((3,) * grid.ndim)
    pits = grid == ndimage.minimum_filter(grid, footprint=touching, mode="nearest")
    depths = []
    for pit in map(tuple, np.argwhere(pits)):
        for level in np.sort(grid[grid >= grid[pit]]):
            pools, _ = ndimage.label(grid <= level, touching)
            if grid[pools == pools[pit]].min() < grid[pit]:
                break
        depths.append(level - grid[pit])
    return sorted(depths, reverse=True)


@pytest.mark.parametrize("shape", [(60,), (13, 17), (20, 9)])
@pytest.mark.parametrize("seed", range(3))
def test_grid_depths_follow_the_definition(shape, seed):
    grid = np.random.default_rng(seed).normal(size=shape)
    np.testing.assert_allclose(grid_depths(grid), depths_by_flooding(grid))


@pytest.mark.parametrize("shape", [(60,), (13, 17), (20, 9)])
@pytest.mark.parametrize("seed", range(5))
def test_optima_spill_as_if_they_were_written_into_the_grid(shape, seed):
    """Some share a cell or touch, some lie above their cell's value, and some beside a hole."""
    random = np.random.default_rng(seed)
    grid = np.where(random.random(shape) < 0.05, np.inf, random.normal(size=shape))
    points, costs = random.random((25, len(shape))), random.normal(-1, 1, 25)
    cells = np.rint(points * (np.array(shape) - 1)).astype(int)
    written = grid.copy()
    np.minimum.at(written, tuple(cells.T), costs)
    expected = []
    for cell, cost in zip(map(tuple, cells), costs, strict=True):
        for level in [cost, *np.sort(written[written > cost]), np.inf]:
            pools, _ = ndimage.label(written <= level, np.ones((3,) * len(shape)))
            if written[pools == pools[cell]].min() < cost:
                break
        expected.append(level)
    np.testing.assert_allclose(Relief(grid).spills(points, costs), expected, atol=1e-12)


def test_a_plateau_is_one_optimum_and_a_shelf_is_none():
    assert grid_depths(np.array([3, 3, 1, 1, 1, 5, 4, 4, 0, 0, 2.0])).tolist() == [5, 4]
    assert grid_depths(np.ones((5, 5))).tolist() == [0]


def test_undefined_ground_cannot_be_crossed():
    assert grid_depths(np.array([9, 1, 2, np.nan, 2, 0])).tolist() == [9, 8]


def test_equal_optima_must_climb_to_one_that_is_better():
    knots, heights = np.linspace(0, 1, 9), [10, 1, 2, 1, 7, 0, 3, 0, 4]
    places, costs = knots[[5, 7, 1, 3], None], np.array([0, 0, 1, 1.0])
    depths = optimum_depths(lambda x: np.interp(x[:, 0], knots, heights), places, costs)
    np.testing.assert_allclose(depths, [10, 10, 6, 6])


@pytest.mark.parametrize(
    ("dim", "turned", "margin"), [(2, False, 0.001), (4, False, 0.03), (3, True, 0.1)]
)
def test_depths_of_a_sum_of_double_wells(dim, turned, margin):
    """An optimum gets out over the lowest rim of the wells in which it is on the worse side."""
    scales = 1 + 0.3 * np.arange(dim)
    turn = (
        np.linalg.qr(np.random.default_rng(0).normal(size=(dim, dim)))[0] if turned else np.eye(dim)
    )

    def well(z):
        return (z**2 - 1) ** 2 + 0.2 * z

    def function(points):
        return well(4.4 * (points - 0.5) @ turn) @ scales

    optima = find_optima(function, np.random.default_rng(0).random((600, dim)))
    assert len(optima) == 2**dim
    _, rim, worse = np.sort(np.roots([4, 0, -4, 0.2]))
    on_worse_side = ((optima.points - 0.5) @ turn > 0)[1:]
    expected = np.where(on_worse_side, scales * (well(rim) - well(worse)), np.inf).min(axis=1)
    depths = optimum_depths(function, optima.points, optima.costs)
    np.testing.assert_allclose(depths[1:], expected, rtol=margin)
    corners = np.stack(np.meshgrid(*[[0.0, 1.0]] * dim), axis=-1).reshape(-1, dim)
    assert depths[0] == pytest.approx(function(corners).max() - optima.costs[0], rel=margin)
