import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import NOISE_FLOOR, Data, Model
from gpl_dashboard.gp.scan import NOISE_RATIOS, scan
from gpl_dashboard.gp.scan_polish import misfit_derivatives, polish
from gpl_dashboard.gp.scan_surface import Surface, length_grid, scan_lengths
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design


def sampled(name, dim, size):
    points = design("lhs", size, dim, 1)
    return Data(points, resolve([name], dim=dim)[0].costs(points))


def surface_of(data, lengths):
    values = data.standard_values[:, None]
    return Surface.of([scan_lengths("rbf", data.points, lengths, values)], 0, len(data))


def fitted(data):
    return polish(data, surface_of(data, length_grid(data.points)))


@pytest.mark.parametrize("length", [0.05, 0.3, 2.0, 50.0], ids="length {}".format)
def test_every_noise_level_agrees_with_a_direct_solve_at_full_and_low_rank(length):
    rng = np.random.default_rng(0)
    points, values = rng.random((150, 2)), rng.normal(size=(150, 3))
    misfits, log_determinants = scan(Kernel.of("rbf", 2, length).lower_triangle(points), values)
    for level in range(0, len(NOISE_RATIOS), 8):
        matrix = RBF(length)(points) + NOISE_RATIOS[level] * np.eye(150)
        direct = np.sum(values * np.linalg.solve(matrix, values), axis=0)
        assert_allclose(misfits[level], direct, rtol=1e-9 + 1e-13 / NOISE_RATIOS[level])
        assert log_determinants[level] == pytest.approx(np.linalg.slogdet(matrix)[1], abs=0.02)


def test_misfit_derivatives_agree_with_finite_differences():
    data, step = sampled("levy", 3, 60), 1e-5

    def at(place):
        model = Model(data, Kernel.of("rbf", 3, np.exp(place[0])), np.exp(place[1]))
        return np.r_[np.log(model.standard_signal), misfit_derivatives(model)[0]], model

    place = np.log([0.3, 0.01])
    changes = np.array([at(place + d)[0] - at(place - d)[0] for d in step * np.eye(2)]) / step / 2
    slopes, curvature = misfit_derivatives(at(place)[1])
    assert_allclose(slopes, changes[:, 0], rtol=1e-5)
    assert_allclose(curvature, changes[:, 1:], rtol=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "dim"), [("sphere", 2), ("rastrigin", 2), ("bbob:21:4", 3), ("linear-to-sphere:6", 8)]
)
def test_the_fit_is_as_likely_as_scikit_learns_and_scikit_learn_agrees_about_it(name, dim):
    data = sampled(name, dim, 120)
    kernel = ConstantKernel(1000, (1e-8, 1e20)) * (
        RBF(0.05) + WhiteKernel(1e-4, (NOISE_FLOOR, 1e4))
    )
    peer = GaussianProcessRegressor(kernel, alpha=0).fit(data.points, data.values - data.offset)
    model = fitted(data)
    assert model.log_likelihood > peer.log_marginal_likelihood_value_ - 0.5
    ours = np.log([model.amplitude**2, model.kernel.length_scales[0], model.noise_ratio])
    assert peer.log_marginal_likelihood(ours) == pytest.approx(model.log_likelihood, abs=0.01)


# Each has a narrow peak, or one on a slanting ridge, that a coarser search misses.
@pytest.mark.parametrize(
    ("name", "dim", "size"),
    [("bbob:8:1", 2, 500), ("schwefel", 1, 100), ("griewank", 5, 500), ("levy", 20, 150)],
)
def test_no_point_of_a_fine_grid_is_more_likely(name, dim, size):
    data = sampled(name, dim, size)
    fine = surface_of(data, np.geomspace(0.02, 3, 90))
    best = fine.likelihood(fine.log_misfits, fine.log_determinants).max()
    assert fitted(data).log_likelihood > best - data.values.size * np.log(data.scale) - 0.5
