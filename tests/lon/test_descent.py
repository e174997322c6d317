import numpy as np
import pytest
from scipy.interpolate import CubicSpline, RectBivariateSpline
from scipy.optimize import minimize

from gpl_dashboard.arrays import grid_points
from gpl_dashboard.lon.descent import TOLERANCE, descend, mirror
from gpl_dashboard.lon.network import Rules
from gpl_dashboard.lon.spline import Spline


def rippled_bowl(points):
    offsets = points - 0.5
    return (30 * offsets**2 - 0.2 * np.cos(60 * offsets)).sum(axis=-1) + offsets.prod(axis=-1)


@pytest.mark.parametrize("shape", [(4, 4), (5, 9), (33, 6)])
def test_spline_agrees_with_fitpack(shape):
    random = np.random.default_rng(0)
    values, points = random.normal(size=shape), random.random((200, 2))
    points[:4] = [[0, 0], [0, 1], [1, 0], [1, 1]]
    oracle = RectBivariateSpline(*(np.linspace(0, 1, side) for side in shape), values)
    np.testing.assert_allclose(Spline(values)(points), oracle.ev(*points.T), atol=1e-12)


def test_spline_of_one_input_agrees_with_scipy():
    values, x = np.random.default_rng(1).normal(size=12), np.linspace(0, 1, 77)
    oracle = CubicSpline(np.linspace(0, 1, 12), values)
    np.testing.assert_allclose(Spline(values)(x[:, None]), oracle(x), atol=1e-12)


@pytest.mark.parametrize("shape", [(12,), (33,), (4, 4), (5, 9), (33, 6), (33, 33)])
def test_a_splines_grid_agrees_with_scipy(shape):
    values = expected = np.random.default_rng(2).normal(size=shape)
    for axis, side in enumerate(shape):
        expected = CubicSpline(np.linspace(0, 1, side), expected, axis)(np.linspace(0, 1, 33))
    np.testing.assert_allclose(Spline(values).on_grid(33), expected, atol=1e-12)
    assert (Spline(np.full(shape, 0.1)).on_grid(33) == 0.1).all()


@pytest.mark.parametrize("dim", [1, 2, 3, 5, 8])
def test_descents_take_scipys_path_away_from_the_walls(dim):
    starts = np.random.default_rng(dim).uniform(0.3, 0.7, (12, dim))
    ours = descend(rippled_bowl, starts)
    assert ours.converged.all()
    for start, end in zip(starts, ours.points, strict=True):
        simplex = np.vstack([start, start + 0.01 * np.eye(dim)])
        options = {"initial_simplex": simplex, "xatol": TOLERANCE, "fatol": np.inf}
        options |= {"adaptive": dim > 5, "maxfev": 10_000}
        theirs = minimize(rippled_bowl, start, method="Nelder-Mead", options=options)
        # In one dimension, steps revisit points, and rounding then settles the ties.
        np.testing.assert_allclose(end, theirs.x, atol=TOLERANCE if dim == 1 else 1e-9)


def test_compiled_and_batched_descents_agree():
    spline = Spline(rippled_bowl(grid_points((65,) * 2)))
    # More starts than one batch holds, so that slots are reused.
    starts = np.random.default_rng(2).random((6000, 2))
    compiled, batched = descend(spline, starts), descend(lambda points: spline(points), starts)
    np.testing.assert_allclose(compiled.points, batched.points, atol=1e-9)
    np.testing.assert_allclose(compiled.costs, spline(compiled.points), atol=1e-12)


def test_a_slope_ends_in_the_corner_without_leaving_the_box():
    def slope(points):
        assert ((points >= 0) & (points <= 1)).all()
        return points @ [1.0, -2.0, 3.0, -0.1]

    ends = descend(slope, np.random.default_rng(3).random((50, 4)), size=0.4)
    np.testing.assert_allclose(ends.points, np.tile([0, 1, 0, 1], (50, 1)), atol=1e-4)


def test_descents_that_run_out_of_patience_or_of_values_have_not_converged():
    starts = np.array([[0.2, 0.2], [0.8, 0.8]])
    assert not descend(rippled_bowl, starts, patience=5).converged.any()
    half = descend(lambda x: np.where(x[:, 0] < 0.6, rippled_bowl(x), np.nan), starts)
    assert half.converged.tolist() == [True, False]
    assert half.costs[1] == np.inf


def test_mirror_reflects_any_number_of_times():
    np.testing.assert_allclose(
        mirror(np.array([-0.1, 0.4, 1.2, 2.3, -1.6])), [0.1, 0.4, 0.8, 0.3, 0.4]
    )


def test_coordinate_simplex_is_five_per_cent_of_the_users_coordinates():
    rules = Rules(simplex="coordinate", box=((-10, -10, 100), (10, 10, 200)))
    sizes = rules.sizes(np.array([[0.25, 0.5, 1.0]]))
    np.testing.assert_allclose(sizes * [20, 20, 100], [[-0.25, 0.025, 10]])
