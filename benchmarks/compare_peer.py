"""What the Compare benchmarks share: running a study, its sample, and scikit-learn's fit of it."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from gpl_dashboard.gp.model import NOISE_FLOOR
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.compare.spec import CompareSpec


def study(threads=None, **settings):
    return execute.run(CompareSpec.build(settings), threads=threads)


def sample_of(result):
    """The points on [-5, 5]ⁿ, and each problem's values there as a row."""
    size = result.sizes[-1]
    batches = range(sum(name.startswith(f"sample/{size}/0/") for name in result.records))
    costs = np.vstack([result.records[f"sample/{size}/0/{batch}"]["costs"] for batch in batches])
    return 10 * result.surface(size, 0).points - 5, costs


def scikit_learn_fit(points, values, *, same_floor=False):
    """From the paper's start. With `same_floor`, the noise is bounded as a share of the signal."""
    signal, shape = ConstantKernel(1000, (1e-8, 1e20)), RBF(0.5, (1e-3, 1e4))
    if same_floor:
        kernel, jitter = signal * (shape + WhiteKernel(1e-4, (NOISE_FLOOR, 1e4))), 0
    else:
        kernel, jitter = signal * shape + WhiteKernel(0.1, (1e-10, 1e20)), 1e-10
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return GaussianProcessRegressor(kernel, alpha=jitter).fit(points, values - values.mean())
