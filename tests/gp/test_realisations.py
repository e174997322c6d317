"""Pathwise draws against the exact posterior. Single draws are tested: pooling hides starvation."""

import numpy as np
import pytest
from scipy.ndimage import minimum_filter

from gpl_dashboard.arrays import grid_rows
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.grids import choose_grid, tabulate
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.realisations import mean_function, realise
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.sampling import design


def model_of(name, count, dim, lengths, noise_ratio=1e-10, noise_weights=1.0):
    points = design("lhs", count, dim, 0)
    data = Data(points, 50 + 9 * np.sin(3 * points).sum(axis=1), noise_weights)
    return Model(data, Kernel.of(name, dim, np.array(lengths)), noise_ratio)


def exact_deviations(model, points, count):
    strengths, directions = np.linalg.eigh(model.covariance(points))
    normals = np.random.default_rng(0).standard_normal((count, len(points)))
    return normals * np.sqrt(np.maximum(strengths, 0)) @ directions.T


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize(
    ("count", "dim", "lengths"),
    [(40, 1, 0.1), (400, 2, 0.15), (200, 2, 1.0), (200, 6, [0.2, 1, 50, 50, 50, 50])],
)
def test_single_draws_have_the_exact_variance_at_the_noise_floor(name, count, dim, lengths):
    model, points = model_of(name, count, dim, lengths), design("lhs", 200, dim, 1)
    draws = 200 if name == "linear" or dim == 1 else 40
    ours = np.array([realise(model, seed)(points) for seed in range(draws)]) - model.mean(points)
    exact = exact_deviations(model, points, 1000)
    ours, exact = (np.mean((each / model.deviation(points)) ** 2, axis=1) for each in (ours, exact))
    assert np.median(ours) == pytest.approx(np.median(exact), rel=0.2)
    assert np.quantile(ours, 0.1) > 0.6 * np.quantile(exact, 0.1)


@pytest.mark.parametrize("name", ["rbf", "matern32", "linear", "additive+matern52"])
def test_moments_match_the_posterior_with_uneven_noise(name):
    model = model_of(name, 15, 3, [0.4, 0.7, 1], 0.2, np.geomspace(0.05, 1, 15))
    points = np.vstack([model.data.points[[0, -1]], design("lhs", 4, 3, 1)])
    draws, deviations = 600, model.deviation(points)
    values = np.array([realise(model, seed)(points) for seed in range(draws)])
    assert np.abs((values.mean(axis=0) - model.mean(points)) / deviations).max() < 4 / draws**0.5
    errors = (np.cov(values.T) - model.covariance(points)) / np.outer(deviations, deviations)
    assert np.abs(errors).max() < 5 / draws**0.5


@pytest.mark.parametrize("name", ["rbf", "matern32", "matern52"])
def test_draws_have_as_many_optima_as_exact_ones(name):
    shape, model = (33, 33), model_of(name, 30, 2, 0.08 if name == "rbf" else 0.1)
    points = grid_rows(shape)
    exact = (model.mean(points) + exact_deviations(model, points, 100)).reshape(-1, *shape)
    ours = tabulate([realise(model, seed) for seed in range(60)], shape)
    counts = [
        np.mean([np.sum(grid == minimum_filter(grid, 3)) for grid in grids])
        for grids in (ours, exact)
    ]
    assert counts[0] == pytest.approx(counts[1], rel=0.1)


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("shape", [(11,), (7, 10)])
def test_grids_hold_the_functions_values(name, shape):
    model = model_of(name, 20, len(shape), 0.3, 1e-6)
    functions, points = [mean_function(model), realise(model, 1)], grid_rows(shape)
    assert functions[0](points) == pytest.approx(model.mean(points), abs=1e-6)
    for function, grid in zip(functions, tabulate(functions, shape), strict=True):
        assert grid.shape == shape
        assert grid.ravel() == pytest.approx(function(points), abs=1e-8)


def test_a_seed_draws_the_same_function_again():
    model, points = model_of("matern52", 20, 4, 0.5), design("lhs", 5, 4, 1)
    assert np.array_equal(realise(model, 3)(points), realise(model, 3)(points))
    assert not np.allclose(realise(model, 3)(points), realise(model, 4)(points))


def test_the_grid_follows_the_length_scales_and_owns_up_to_its_error():
    model = model_of("rbf", 60, 2, [0.01, 0.5])
    shape, error = choose_grid(model, Spline)
    assert shape[0] > shape[1]
    assert error <= 1
    draw, points = realise(model, 7), design("lhs", 300, 2, 1)
    missed = Spline(tabulate([draw], shape)[0])(points) - draw(points)
    assert missed.std() < 0.1 * model.deviation(points).mean()
    shape, error = choose_grid(model_of("matern32", 60, 2, 0.003), Spline)
    assert shape == (513, 513)
    assert error > 1


@pytest.mark.parametrize("name", ["additive+rbf", "additive+matern52"])
def test_a_smooth_term_beside_fine_additive_ones_loses_little_on_its_thinner_grid(name):
    model = model_of(name, 200, 2, 0.01, 1e-8)
    model.kernel.rates[-1] = 2.0
    draw, shape = realise(model, 3), (257, 513)
    points, grid = grid_rows(shape)[::61], tabulate([draw], shape)[0].ravel()[::61]
    assert np.abs(grid - draw(points)).max() < 0.01 * model.deviation(points).mean()
