"""Three ways to ask whether problems are alike. Each gives its divergence as a sum of parts."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison.divergence import jeffreys, jeffreys_discrete
from gpl_dashboard.gp.model import Model
from gpl_dashboard.gp.structure import PRIORS, prior_covariance

ViewName: TypeAlias = Literal["values", "shape", "structure"]
# Each view's question.
VIEWS = {
    "values": "Do they take the same values in the same places?",
    "shape": "Do they rise and fall in the same places, whatever their offset and scale?",
    "structure": "Are they the same kind of landscape, wherever the optima lie?",
}

# What each view adds to the diagonal, as a share of the problem's variance.
_VALUES_DIAGONAL, _SHAPE_DIAGONAL, _PRIOR_DIAGONAL = 1e-9, 0.01, 1e-6
# The least variance along an axis, and the least probability of a value, that count.
_AXIS_FLOOR = _DENSITY_FLOOR = 1e-4
# Priors are smooth in their few parameters, so the first probes tell them apart.
_PRIOR_PROBES = 128
# The densities are compared as models of this many independent values.
_DENSITY_DRAWS = 16
# Beyond these, the ratio of two problems' variances could overflow.
SMALLEST_SPREAD, LARGEST_VALUE = 1e-60, 1e60


def predictive(model: Model, probes: Floats) -> dict[str, Any]:
    """The posterior's mean, and the lower triangle of its covariance with the noise."""
    covariance = model.covariance(probes) + model.noise_variance * np.eye(len(probes))
    return {"mean": model.mean(probes), "covariance": covariance[np.tri(len(probes), dtype=bool)]}


def values_view(posteriors: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
    """Each is the `predictive` of standardised costs, with their `offset` and `scale`."""
    scales = np.array([posterior["scale"] for posterior in posteriors])
    offsets = np.array([posterior["offset"] for posterior in posteriors])
    # A constant problem has no variance of its own to take a share of.
    scales = np.maximum(np.where(scales > 0, scales, scales.max() or 1), SMALLEST_SPREAD)
    return _compare_posteriors(posteriors, offsets, scales, _VALUES_DIAGONAL)


def shape_view(posteriors: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
    ones = np.ones(len(posteriors))
    return _compare_posteriors(posteriors, 0 * ones, ones, _SHAPE_DIAGONAL)


def _compare_posteriors(
    posteriors: Sequence[Mapping[str, Any]], offsets: Floats, scales: Floats, diagonal: float
) -> dict[str, Floats]:
    means = np.array([posterior["mean"] for posterior in posteriors])
    triangle = np.tri(means.shape[1], dtype=bool)

    def covariance(posterior: Mapping[str, Any], scale: float) -> Floats:
        matrix = np.empty(triangle.shape)
        matrix[triangle] = matrix.T[triangle] = posterior["covariance"]
        np.fill_diagonal(matrix, matrix.diagonal() + diagonal)
        return scale**2 * matrix

    parts = jeffreys(
        offsets[:, None] + scales[:, None] * means, map(covariance, posteriors, scales)
    )
    return dict(zip(("means", "covariances"), parts, strict=True))


def structure_view(fitted: Mapping[str, Floats], probes: Floats) -> dict[str, Floats]:
    """log(1 + J) for each model of `fit_structure`. A Gaussian's J is taken per dimension."""
    probes, count = probes[:_PRIOR_PROBES], len(fitted["axes"])

    def per_dimension(covariances: list[Floats], diagonal: float) -> Floats:
        size = len(covariances[0])
        padded = (covariance + diagonal * np.eye(size) for covariance in covariances)
        return jeffreys(np.zeros((count, size)), padded)[1] / size

    parts = {
        key: per_dimension(
            [prior_covariance(key, row, probes) for row in fitted[key]], _PRIOR_DIAGONAL
        )
        for key in PRIORS
    }
    parts["axes"] = per_dimension([np.diag(row) for row in fitted["axes"]], _AXIS_FLOOR)
    densities = fitted["density"] + _DENSITY_FLOOR
    densities /= densities.sum(axis=1, keepdims=True)
    parts["density"] = _DENSITY_DRAWS * jeffreys_discrete(densities)
    return {key: np.log1p(part) for key, part in parts.items()}


def total(parts: Mapping[str, Floats]) -> Floats:
    return np.sum(list(parts.values()), axis=0)


def distances(view: str, divergence: Floats) -> Floats:
    """What is plotted, embedded and clustered: J spans many decades, and can be exactly 0."""
    return divergence if view == "structure" else np.log1p(divergence)
