"""The Jeffreys divergence, the mean of the two Kullback–Leibler divergences, for all pairs at once.

Between Gaussians with precisions P = C⁻¹, on M points:

    J = ¼ [ tr(Pa Cb) + tr(Pb Ca) − 2M ] + ¼ (μa − μb)ᵀ (Pa + Pb) (μa − μb)
"""

from collections.abc import Iterable

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.lapack import cholesky, cholesky_inverse, solve_lower

# A difference of traces is recomputed if it is below this share of its terms' size.
_CANCELLATION = 1e-9


def jeffreys(means: Floats, covariances: Iterable[Floats]) -> tuple[Floats, Floats]:
    """J's part from the means and its part from the covariances. Each row of means is one model."""
    count, size = means.shape
    triangle = np.tri(size, dtype=bool)
    # The triangle's entries below the diagonal each stand for two.
    multiplicity = (2 - np.eye(size))[triangle]
    packed, precisions = np.empty((2, count, len(multiplicity)))
    from_means = np.empty((count, count))
    for model, covariance in enumerate(covariances):
        factor = cholesky(covariance)
        from_means[model] = np.square(solve_lower(factor, (means - means[model]).T)).sum(axis=0)
        packed[model] = covariance[triangle]
        precisions[model] = cholesky_inverse(factor, overwrite=True)[triangle] * multiplicity
    return (from_means + from_means.T) / 4, _traces(packed, precisions) / 4


def _traces(covariances: Floats, precisions: Floats) -> Floats:
    """tr((Pa − Pb)(Cb − Ca)), which is tr(Pa Cb) + tr(Pb Ca) − 2M."""
    # Subtracting each model's own computed trace, rather than M, cancels its inverse's error.
    products = precisions @ covariances.T
    excess = products - products.diagonal()[:, None]
    traces = excess + excess.T
    sizes = np.array([abs(p) @ abs(c) for p, c in zip(precisions, covariances, strict=True)])
    close = np.tril(traces < _CANCELLATION * np.add.outer(sizes, sizes), -1)
    for a, b in zip(*np.nonzero(close), strict=True):
        trace = (precisions[a] - precisions[b]) @ (covariances[b] - covariances[a])
        traces[a, b] = traces[b, a] = max(trace, 0)
    return traces


def jeffreys_discrete(probabilities: Floats) -> Floats:
    """J between distributions over the same outcomes, a row each, with no zeros."""
    logs = np.log(probabilities)
    rows = zip(probabilities, logs, strict=True)
    return np.array([np.sum((probabilities - p) * (logs - log), axis=1) / 2 for p, log in rows])
