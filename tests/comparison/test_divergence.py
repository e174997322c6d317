import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import entropy

from gpl_dashboard.comparison import views
from gpl_dashboard.comparison.divergence import jeffreys, jeffreys_discrete
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import Data, Model

PROBES = np.random.default_rng(0).random((20, 2))


@mpmath.workdps(60)
def exact(first, second):
    """The divergence's parts from the means and from the covariances."""
    (mean_a, a), (mean_b, b) = ([mpmath.matrix(x.tolist()) for x in g] for g in (first, second))
    gap, inverse_a, inverse_b = mean_a - mean_b, a**-1, b**-1
    product = inverse_a * b + inverse_b * a
    traces = mpmath.fsum(product[i, i] for i in range(a.rows)) - 2 * a.rows
    return float((gap.T * (inverse_a + inverse_b) * gap)[0] / 4), float(traces / 4)


def prior(length, noise, scale=1.0):
    covariance = Kernel.of("rbf", 2, length)(PROBES, PROBES) + noise * np.eye(len(PROBES))
    return scale * np.sin(length * PROBES.sum(axis=1)), scale**2 * covariance


@pytest.mark.parametrize(
    ("first", "second", "tolerance"),
    [
        (prior(0.3, 1e-2), prior(0.5, 1e-3), 1e-11),
        (prior(2, 1e-10), prior(0.3, 1e-2), 1e-4),
        (prior(2, 1e-10), prior(2.001, 1e-10), 1e-3),
        (prior(1, 1e-6), prior(1 + 1e-7, 1e-6), 1e-4),
        (prior(0.3, 1e-4, 1e-9), prior(0.5, 1e-4, 1e12), 1e-9),
    ],
    ids=["plain", "ill-conditioned", "ill-conditioned and close", "all but equal", "far in scale"],
)
def test_both_parts_agree_with_high_precision_arithmetic(first, second, tolerance):
    parts = jeffreys(np.array([first[0], second[0]]), [first[1], second[1]])
    assert_allclose([part[0, 1] for part in parts], exact(first, second), rtol=tolerance)


@given(
    st.lists(st.tuples(st.floats(0.05, 5), st.integers(-10, 0), st.integers(-9, 12)), min_size=1)
)
def test_it_is_symmetric_never_negative_and_zero_for_identical_models(settings):
    models = [prior(length, 10.0**noise, 10.0**scale) for length, noise, scale in settings] * 2
    for part in jeffreys(np.array([mean for mean, _ in models]), [cov for _, cov in models]):
        assert (part == part.T).all() and (part >= 0).all()
        assert not part.diagonal().any() and not part.diagonal(len(settings)).any()


def test_views_compare_the_gaussians_that_they_describe():
    points = np.random.default_rng(1).random((40, 2))
    models = [
        Model(Data(points, values), Kernel.of("rbf", 2, 0.4), ratio)
        for values, ratio in ((50 * points[:, 0] ** 2 + 7, 1e-10), (np.sin(5 * points[:, 1]), 1e-3))
    ]
    posteriors = [
        views.predictive(model.on(Data(points, model.data.standard_values)), PROBES)
        | {"offset": model.data.offset, "scale": model.data.scale}
        for model in models
    ]

    def gaussian(model, diagonal, standardised):
        offset, spread = model.data.values.mean(), model.data.values.std()
        mean = model.mean(PROBES)
        covariance = model.covariance(PROBES) + np.eye(len(PROBES)) * (
            model.noise_variance + diagonal * spread**2
        )
        return (
            ((mean - offset) / spread, covariance / spread**2)
            if standardised
            else (mean, covariance)
        )

    for view, *how in ((views.values_view, 1e-9, False), (views.shape_view, 0.01, True)):
        parts = view(posteriors)
        expected = exact(*(gaussian(model, *how) for model in models))
        assert_allclose([parts["means"][0, 1], parts["covariances"][0, 1]], expected, rtol=1e-7)


def test_the_discrete_divergence_is_the_mean_of_scipys_two():
    p, q = probabilities = np.random.default_rng(0).dirichlet(np.ones(9), 2)
    assert jeffreys_discrete(probabilities)[0, 1] == pytest.approx(
        (entropy(p, q) + entropy(q, p)) / 2
    )
