"""Kernels and posteriors against scikit-learn and against brute force."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.elementary import cosine_of_turns, decay
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import Data, Model, standardise

LENGTHS = np.array([0.3, 0.5, 1.1])
RNG = np.random.default_rng(0)
POINTS, PROBES = RNG.random((40, 3)), RNG.random((9, 3))
VALUES = 300 + 7 * np.sin(5 * POINTS).sum(axis=1)


def alone(axis):
    return np.where(np.arange(3) == axis, LENGTHS, 1e12)


def additive(nu):
    first, second, third = (kernels.Matern(alone(axis), nu=nu) for axis in range(3))
    return (first + second + third) * (1 / 3)


PEERS = {
    "rbf": kernels.RBF(LENGTHS),
    "matern32": kernels.Matern(LENGTHS, nu=1.5),
    "matern52": kernels.Matern(LENGTHS, nu=2.5),
    "linear": kernels.DotProduct(1),
    "additive": additive(np.inf),
    "additive-matern52": additive(2.5),
    "additive+rbf": (additive(np.inf) + kernels.RBF(LENGTHS)) * 0.5,
    "additive+matern52": (additive(np.inf) + kernels.Matern(LENGTHS, nu=2.5)) * 0.5,
}


@pytest.mark.parametrize("name", KERNELS)
def test_posterior_agrees_with_scikit_learn(name):
    weights = np.linspace(0.2, 1, len(VALUES))
    model = Model(Data(POINTS, VALUES, weights), Kernel.of(name, 3, LENGTHS), 1e-3)
    points, probes = ((x - 0.5) / LENGTHS if name == "linear" else x for x in (POINTS, PROBES))

    def peer(amplitude):
        noise = amplitude**2 * 1e-3 * weights
        regressor = GaussianProcessRegressor(
            PEERS[name] * amplitude**2, alpha=noise, optimizer=None
        )
        return regressor.fit(points, VALUES - VALUES.mean())

    mean, covariance = peer(model.amplitude).predict(probes, return_cov=True)
    assert model.mean(PROBES) == pytest.approx(mean + VALUES.mean(), rel=1e-9)
    assert model.covariance(PROBES) == pytest.approx(covariance, rel=1e-6, abs=1e-8)
    assert model.deviation(PROBES) ** 2 == pytest.approx(covariance.diagonal(), rel=1e-6)
    below, at, above = (
        peer(model.amplitude * factor).log_marginal_likelihood_value_ for factor in (0.99, 1, 1.01)
    )
    assert model.log_likelihood == pytest.approx(at)
    assert at > max(below, above)


def test_leave_one_out_is_what_leaving_one_out_gives():
    model = Model(Data(POINTS, VALUES), Kernel.of("matern52", 3, LENGTHS), 1e-2)
    matrix = PEERS["matern52"](POINTS) + 1e-2 * np.eye(len(VALUES))
    centred = VALUES - VALUES.mean()
    for row, (error, deviation) in enumerate(zip(*model.leave_one_out, strict=True)):
        rest = np.arange(len(VALUES)) != row
        gains = np.linalg.solve(matrix[rest][:, rest], matrix[row, rest])
        assert error == pytest.approx(centred[row] - gains @ centred[rest])
        left = matrix[row, row] - gains @ matrix[row, rest]
        assert deviation == pytest.approx(model.amplitude * np.sqrt(left))


def test_a_record_gives_the_model_back():
    model = Model(Data(POINTS, VALUES), Kernel.of("additive+rbf", 3, LENGTHS), 1e-5)
    again = Model.from_record(model.data, model.to_record())
    assert np.array_equal(again.mean(PROBES), model.mean(PROBES))


@pytest.mark.parametrize("size", [1e-200, 1.0, 1e200])
def test_standardising_works_at_any_size(size):
    standard, offset, scale = standardise(VALUES * size)
    assert standard == pytest.approx((VALUES - VALUES.mean()) / VALUES.std())
    assert (offset / size, scale / size) == pytest.approx((VALUES.mean(), VALUES.std()))


def test_values_that_differ_by_rounding_are_constant():
    assert Data(POINTS[:2], np.array([0.1 + 0.2, 0.3])).constant
    assert not Data(POINTS[:2], np.array([1e9, 1e9 + 1e-3])).constant


def test_elementary_functions_are_as_accurate_as_numpys():
    both = njit(lambda x: (decay(x), cosine_of_turns(x)))
    arguments = np.linspace(0, 59, 1013)
    decays, cosines = np.array([both(x) for x in arguments]).T
    assert decays == pytest.approx(np.exp(-arguments), rel=1e-14, abs=0)
    assert cosines == pytest.approx(np.cos(2 * np.pi * (arguments % 1)), abs=1e-14)
    assert both(1e9)[0] == pytest.approx(np.exp(-60), rel=1e-12, abs=0)


def test_two_models_factorise_at_the_same_time(monkeypatch):
    meeting = threading.Barrier(2, timeout=10)
    monkeypatch.setattr("gpl_dashboard.gp.model.noisy_factor", lambda *_: meeting.wait())
    data = Data(np.eye(2), np.arange(2.0))
    models = [Model(data, Kernel.of("rbf", 2, 1.0), 0.1) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda model: model.factor, models)) == [0, 1]
