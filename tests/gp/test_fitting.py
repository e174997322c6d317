import math

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from gpl_dashboard.gp import fitting
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.climb import FREE, POOLED, SHARED, Space
from gpl_dashboard.gp.fitting import best_from, fit, refine
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.realisations import realise
from gpl_dashboard.gp.resolution import resolution
from gpl_dashboard.gp.selection import PAPER_KERNELS, fit_as_paper, fit_best
from gpl_dashboard.problems.sampling import design


def smooth(points):
    return np.sin(7 * points[:, 0]) * np.cos(2 * points[:, 1]) + points[:, 1]


def sampled(function, count, dim=2, noise=0.0, seed=0, **options):
    points = design("lhs", count, dim, seed)
    errors = noise * np.random.default_rng(seed + 1).standard_normal(count)
    return Data(points, function(points) + errors, **options)


def unexplained(model, function):
    points = design("lhs", 500, model.kernel.dim, 99)
    return np.mean((model.mean(points) - function(points)) ** 2) / function(points).var()


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize(("spread", "known_noise"), [(FREE, 0.0), (SHARED, 0.0), (POOLED, 4.0)])
def test_gradient_matches_finite_differences(name, spread, known_noise):
    weights = np.linspace(0.3, 1, 30)
    data = sampled(smooth, 30, 3, noise_weights=weights, known_noise=known_noise)
    space = Space.around(Model(data, Kernel.of(name, 3, 0.5), 0.01), spread)
    nudge = np.random.default_rng(0).normal(0, 0.3, len(space.lower))
    model = space.model(space.position(space.start) + nudge)
    assert model.at_known_noise == bool(known_noise)
    position = space.position(model)

    def merit_at(place):
        moved = space.model(place)
        return space.merit(moved, space.position(moved))

    steps = 1e-5 * np.eye(len(position))
    differences = [(merit_at(position + step) - merit_at(position - step)) / 2e-5 for step in steps]
    assert space.slope(model, position)[0] == pytest.approx(differences, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "nu"), [("rbf", np.inf), ("matern32", 1.5)])
def test_reaches_scikit_learns_optimum(name, nu, seed):
    data = sampled(smooth, 60, noise=0.1, seed=seed)
    kernel = kernels.ConstantKernel() * kernels.Matern([0.3, 0.3], nu=nu) + kernels.WhiteKernel(
        0.01
    )
    peer = GaussianProcessRegressor(kernel).fit(data.points, data.values - data.offset)
    model = best_from([Model(data, Kernel.of(name, 2, 0.3), 0.01)], FREE)
    assert model.log_likelihood == pytest.approx(peer.log_marginal_likelihood_value_, abs=0.1)


def test_shared_length_scales_stay_equal():
    data = sampled(smooth, 50)
    assert np.ptp(fit(data, "rbf", spread=SHARED).kernel.length_scales) == 0
    first, second = fit(data, "rbf").kernel.length_scales
    assert second > 2 * first


@pytest.mark.parametrize("seed", range(3))
def test_ripples_on_a_bowl_are_not_taken_for_noise(seed):
    def rippled(points):
        return (40 * (points - 0.4) ** 2 + np.cos(45 * points)).sum(axis=1)

    model = fit_best(sampled(rippled, 100, seed=seed))
    assert model.kernel.name.startswith("additive")
    assert unexplained(model, rippled) < 1e-5


def test_interactions_rule_out_an_additive_kernel():
    assert unexplained(fit_best(sampled(smooth, 60)), smooth) < 1e-5


def test_few_noisy_points_in_many_dimensions_do_not_give_false_confidence():
    model = fit_best(sampled(smooth, 100, dim=20, noise=0.2))
    fresh = sampled(smooth, 1000, dim=20, noise=0.2, seed=5)
    spread = np.sqrt(model.deviation(fresh.points) ** 2 + model.noise_variance)
    assert np.mean(np.abs(model.mean(fresh.points) - fresh.values) < 1.645 * spread) > 0.75


def test_rescaling_the_values_changes_no_fit():
    data = sampled(smooth, 50, noise=0.05)
    first, second = fit_best(data), fit_best(Data(data.points, 1e-6 * data.values + 3e-4))
    assert second.kernel.rates == pytest.approx(first.kernel.rates, rel=1e-6)
    assert resolution(second) == pytest.approx(1e-6 * resolution(first), rel=1e-6)


def test_large_data_are_tuned_on_samples_and_conditioned_in_full(monkeypatch):
    monkeypatch.setattr(fitting, "PILOT_POINTS", 60)
    monkeypatch.setattr(fitting, "TUNING_POINTS", 150)
    data = sampled(smooth, 300, noise=0.1)
    model = fit(data, "rbf")
    assert model.data is data
    assert math.sqrt(model.noise_variance) == pytest.approx(0.1, rel=0.15)


def test_known_noise_is_a_lower_bound_and_is_not_counted_as_error():
    assert fit(sampled(smooth, 60, known_noise=0.04), "rbf").noise_variance >= 0.04 * (1 - 1e-9)
    data = sampled(smooth, 300, noise=0.2)
    model = fit(data, "rbf")
    told = refine(model.on(Data(data.points, data.values, known_noise=0.04)))
    true_error = math.sqrt(unexplained(model, smooth)) * smooth(data.points).std()
    assert resolution(model) > 4 * 0.2
    assert 4 * true_error < resolution(model, noisy=True) < 10 * true_error
    assert resolution(told) < resolution(model) / 2


def test_resolution_is_four_errors_for_a_good_model_and_more_for_a_poor_one():
    def multiple(function):
        model = fit(sampled(function, 150), "matern52")
        return resolution(model) / np.sqrt(np.mean(model.leave_one_out[0] ** 2))

    assert 4 < multiple(smooth) < 5
    assert multiple(lambda points: np.sin(40 * points).prod(axis=1) ** 5) > 10


def test_the_papers_tuning_is_seeded_and_uses_its_kernels_and_every_point():
    data = sampled(smooth, 80)
    model = fit_as_paper(data, seed=1)
    assert model.kernel.name in PAPER_KERNELS
    assert model.data is data
    assert unexplained(model, smooth) < 1e-3
    assert model.log_likelihood == fit_as_paper(data, seed=1).log_likelihood
    assert model.log_likelihood != fit_as_paper(data, seed=2).log_likelihood


@pytest.mark.parametrize("fitter", [fit_best, fit_as_paper, lambda data: fit(data, "additive")])
def test_a_constant_is_fitted_exactly(fitter):
    model = fitter(sampled(lambda points: np.full(len(points), 7.0), 20))
    probes = design("lhs", 5, 2, 1)
    assert np.all(model.mean(probes) == 7)
    assert np.all(realise(model, 0)(probes) == 7)
    assert not model.deviation(probes).any()
    assert math.isnan(model.log_likelihood)
    assert resolution(model) == 0


@pytest.mark.parametrize("seed", range(24))
def test_awkward_data_give_a_usable_model(seed):
    rng = np.random.default_rng(seed)
    count, dim = rng.choice([2, 3, 8, 40]), rng.choice([1, 2, 6])
    points = rng.random((count, dim)).round(rng.choice([0, 1, 9]))
    values = [rng.standard_cauchy(count), np.eye(count)[0], points[:, 0], np.arange(count) % 2.0]
    model = fit_best(Data(points, values[seed % 4]))
    probes = rng.random((20, dim))
    assert np.isfinite(
        [model.mean(probes), model.deviation(probes), realise(model, 0)(probes)]
    ).all()
    assert math.isfinite(resolution(model, noisy=True))
