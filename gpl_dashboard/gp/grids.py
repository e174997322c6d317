"""Realisations of one or two inputs, tabulated on even grids from 0 to 1."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, grid_rows
from gpl_dashboard.gp.kernels import term_sums
from gpl_dashboard.gp.model import Model
from gpl_dashboard.gp.realisations import Realisation, realise

# The fewest and the most intervals along an input, by the number of inputs.
_INTERVALS = {1: (1024, 8192), 2: (128, 512)}
_INTERVALS_PER_LENGTH_SCALE = 4
# An interpolant may be off by this share of the posterior's deviation, plus that of the values'.
_SHARE_OF_POSTERIOR, _SHARE_OF_VALUES = 0.1, 1e-4
_CHECK_POINTS = 400


def tabulate(realisations: Sequence[Realisation], shape: Sequence[int]) -> list[Floats]:
    """The grids of realisations of one model. Together they cost little more than one does."""
    points = grid_rows(shape)
    if len(shape) == 1:
        return [realisation(points) for realisation in realisations]
    first, second = (np.linspace(0, 1, size) for size in shape)
    grids = np.zeros((len(realisations), *shape))
    if terms := [realisation.full for realisation in realisations if realisation.full]:
        coefficients = np.array([term.coefficients for term in terms])
        updates = term_sums(terms[0].shape, terms[0].rates, points, terms[0].columns, coefficients)
        grids += updates.T.reshape(grids.shape)
    for grid, realisation in zip(grids, realisations, strict=True):
        if realisation.full and realisation.full.prior:
            grid += realisation.full.amplitude * realisation.full.prior.on_grid(first, second)
        if len(realisation.curves):
            grid += np.add.outer(realisation.along(0, first), realisation.along(1, second))
        grid += realisation.offset
    return list(grids)


def choose_grid(
    model: Model, interpolant: Callable[[Floats], BatchFunction]
) -> tuple[tuple[int, ...], float]:
    """The grid's shape, and its interpolant's error as a multiple of what is tolerated.

    The grid starts from the length scales and doubles until that is at most 1, within limits.
    """
    kernel = model.kernel
    fewest, most = _INTERVALS[kernel.dim]
    wanted = _INTERVALS_PER_LENGTH_SCALE / kernel.length_scales
    intervals = np.clip(2 ** np.ceil(np.log2(wanted)), fewest, most).astype(int)
    trial = realise(model, seed=0)
    points = np.random.default_rng(0).random((_CHECK_POINTS, kernel.dim))
    tolerated = _SHARE_OF_POSTERIOR * model.deviation(points) + _SHARE_OF_VALUES * model.data.scale
    while True:
        shape = tuple(int(count) + 1 for count in intervals)
        if model.data.constant:
            return shape, 0.0
        errors = interpolant(tabulate([trial], shape)[0])(points) - trial(points)
        error = math.sqrt(np.mean((errors / tolerated.mean()) ** 2))
        if error <= 1 or intervals.min() == most:
            return shape, error
        intervals = np.minimum(2 * intervals, most)
