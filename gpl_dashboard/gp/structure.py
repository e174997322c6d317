"""Priors that say what kind of landscape a problem is, wherever its optima lie.

Each is fitted to the problem's standardised costs, and none depends on where they are centred.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.kernels import RBF, Kernel, term_sums
from gpl_dashboard.gp.model import Data, Model, standardise
from gpl_dashboard.gp.scan_surface import Surface, length_grid, scan_lengths

# Larger samples are thinned to this many points, which settle a few hyperparameters well enough.
MOST_POINTS = 1000
_LENGTHS = 14
# Where the density of the standardised log costs is tabulated, and its kernel's width.
DENSITY_GRID, _BANDWIDTH = np.linspace(-8, 8, 81), 0.4


@dataclass(frozen=True)
class Prior:
    kernel: str
    # What it is fitted to: a key of `_transforms`.
    target: str


PRIORS = {
    "costs": Prior("rbf", "costs"),
    "ranks": Prior("rbf", "ranks"),
    "logs": Prior("rbf", "logs"),
    "additive": Prior("additive", "costs"),
}


def fit_structure(points: Floats, costs: Floats) -> dict[str, Floats]:
    """Fit every prior to each row of costs. Each array of the result has a row for each problem.

    A key of `PRIORS` gives the length scale, the signal variance and the noise variance. "axes" is
    the share of the slope's variance along each principal axis, and "density" the probability of
    each of `DENSITY_GRID`. A constant problem's variances are all 0.
    """
    rows = np.random.default_rng(0).permutation(len(points))[:MOST_POINTS]
    points, targets = points[rows], _transforms(costs[:, rows])
    dim = points.shape[1]
    # Longer length scales than these only trade off against the signal variance.
    grids = {
        "rbf": np.geomspace(length_grid(points)[0], 2.3 * math.sqrt(dim), _LENGTHS),
        "additive": np.geomspace(0.01, 2, _LENGTHS),
    }
    fitted: dict[str, Floats] = {}
    for kernel, lengths in grids.items():
        keys = [key for key, prior in PRIORS.items() if prior.kernel == kernel]
        values = np.vstack([targets[PRIORS[key].target] for key in keys])
        priors = _most_likely(kernel, points, lengths, values)
        fitted |= dict(zip(keys, np.split(priors, len(keys)), strict=True))
    axes = [_axes(points, *pair) for pair in zip(targets["costs"], fitted["costs"], strict=True)]
    densities = [_density(logs) for logs in targets["logs"]]
    return fitted | {"axes": np.array(axes), "density": np.array(densities)}


def prior_covariance(key: str, fitted: Floats, probes: Floats) -> Floats:
    """That of one problem's row of `fit_structure(…)[key]`, with its noise."""
    length, signal, noise = fitted
    kernel = Kernel.of(PRIORS[key].kernel, probes.shape[1], length)
    return signal * kernel(probes, probes) + noise * np.eye(len(probes))


def _transforms(costs: Floats) -> dict[str, Floats]:
    """Costs stress the high ground, their logarithms the valley floors, and ranks neither."""
    plain = np.array([standardise(row)[0] for row in costs])
    return {
        "costs": plain,
        "ranks": np.array([standardise(_normal_scores(row))[0] for row in plain]),
        "logs": np.array([standardise(_logarithms(row))[0] for row in plain]),
    }


def _normal_scores(costs: Floats) -> Floats:
    _, level, ties = np.unique(costs, return_inverse=True, return_counts=True)
    return ndtri((np.cumsum(ties) - ties / 2) / len(costs))[level]


def _logarithms(costs: Floats) -> Floats:
    excess = costs - costs.min()
    # Adding the lowest decile keeps the best point from becoming an outlier.
    return np.log(excess + np.quantile(excess[excess > 0], 0.1)) if excess.any() else excess


def _most_likely(kernel: str, points: Floats, lengths: Floats, values: Floats) -> Floats:
    scans = [scan_lengths(kernel, points, lengths, values.T)]
    fitted = np.tile([1.0, 0.0, 0.0], (len(values), 1))
    for problem in np.flatnonzero(values.any(axis=1)).tolist():
        surface = Surface.of(scans, problem, len(points))
        _, log_length, log_ratio = surface.peaks()[0]
        log_misfit = surface.spline(surface.log_misfits)(log_length, log_ratio).item()
        log_signal = log_misfit - math.log(len(points))
        fitted[problem] = np.exp([log_length, log_signal, log_signal + log_ratio])
    return fitted


def _axes(points: Floats, values: Floats, fitted: Floats) -> Floats:
    """The eigenvalues of the posterior mean's gradient covariance, largest first, summing to 1."""
    length, signal, noise = fitted
    if not signal:
        return np.zeros(points.shape[1])
    kernel = Kernel.of("rbf", points.shape[1], length)
    alpha = Model(Data(points, values), kernel, noise / signal).coefficients
    columns = np.array(points.T, order="C")
    sums = term_sums(RBF, kernel.rates[0], points, columns, np.vstack([alpha, alpha * columns]))
    gradients = sums[:, 1:] - sums[:, :1] * points
    variances = np.maximum(np.linalg.eigvalsh(gradients.T @ gradients)[::-1], 0)
    return variances / (variances.sum() or 1)


def _density(values: Floats) -> Floats:
    within = np.clip(values, DENSITY_GRID[0], DENSITY_GRID[-1])
    bumps = np.exp(-0.5 * ((within[:, None] - DENSITY_GRID) / _BANDWIDTH) ** 2).sum(axis=0)
    return bumps / bumps.sum()
