import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpl_dashboard.gp.structure import PRIORS, fit_structure

POINTS = np.random.default_rng(0).random((200, 3))
ROTATION = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]


def test_offset_and_scale_change_nothing():
    costs = np.sin(7 * POINTS).sum(axis=1) + POINTS.prod(axis=1)
    for first, second in fit_structure(POINTS, np.array([costs, 1e-9 * costs + 3e-8])).values():
        assert_allclose(first, second, rtol=1e-3, atol=1e-12)


def test_the_additive_prior_tells_a_separable_problem_from_its_rotation():
    costs = np.sin(7 * np.array([POINTS, POINTS @ ROTATION])).sum(axis=2)
    separable, rotated = fit_structure(POINTS, costs)["additive"][:, 2]
    assert separable < 1e-6 < 0.1 < rotated


def test_axes_are_the_true_gradients_however_the_problem_is_turned():
    weights, turned = np.array([9.0, 3.0, 1.0]), (POINTS - 0.5) @ ROTATION
    gradients = weights * turned
    expected = np.linalg.eigvalsh(gradients.T @ gradients)[::-1]
    (axes,) = fit_structure(POINTS, (turned**2 @ weights)[None])["axes"]
    assert_allclose(axes, expected / expected.sum(), rtol=1e-2)


def test_the_noise_of_a_noisy_problem_is_recovered():
    noise = 0.3 * np.random.default_rng(2).normal(size=len(POINTS))
    costs = np.sin(4 * POINTS).sum(axis=1) + noise
    assert fit_structure(POINTS, costs[None])["costs"][0, 2] == pytest.approx(
        noise.var() / costs.var(), rel=0.25
    )


def test_a_constant_has_no_variance_and_a_plateau_is_finite():
    fitted = fit_structure(POINTS, np.array([np.full(200, 5.0), 1.0 * (POINTS[:, 0] > 0.98)]))
    assert all(np.isfinite(array).all() for array in fitted.values())
    assert not any(fitted[key][0, 1:].any() for key in PRIORS)
