"""Realisations of one or two inputs, tabulated on even grids from 0 to 1."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, grid_rows
from gpl_dashboard.gp.kernels import term_sums
from gpl_dashboard.gp.model import Model
from gpl_dashboard.gp.realisations import Realisation, Term, realise

# The fewest and the most intervals along an input, by the number of inputs.
_INTERVALS = {1: (1024, 8192), 2: (128, 512)}
_INTERVALS_PER_LENGTH_SCALE = 4
_THINNED_INTERVALS_PER_LENGTH_SCALE, _THINNED_INTERVALS_PER_GAP = 16, 6
# An interpolant may be off by this share of the posterior's deviation, plus that of the values'.
_SHARE_OF_POSTERIOR, _SHARE_OF_VALUES = 0.1, 1e-4
_CHECK_POINTS = 400


def tabulate(realisations: Sequence[Realisation], shape: Sequence[int]) -> list[Floats]:
    """The grids of realisations of one model. Together they cost little more than one does."""
    if len(shape) == 1:
        return [realisation(grid_rows(shape)) for realisation in realisations]
    ticks = [np.linspace(0, 1, size) for size in shape]
    if terms := [realisation.full for realisation in realisations if realisation.full]:
        # It may be the additive terms alone that need so fine a grid.
        own = _thinned(shape, terms[0]) if realisations[0].additive else shape
        grids = _tabulate_terms(terms, own)
        if tuple(own) != tuple(shape):
            across, along = map(_refinement, own, shape)
            grids = [across @ grid @ along.T for grid in grids]
    else:
        grids = [np.zeros(shape) for _ in realisations]
    for grid, realisation in zip(grids, realisations, strict=True):
        if realisation.additive:
            pairs = zip(realisation.additive, ticks, strict=True)
            grid += np.add.outer(*(term(axis[:, None]) for term, axis in pairs))
        grid += realisation.offset
    return grids


def _thinned(shape: Sequence[int], term: Term) -> list[int]:
    """Enough points for the term's length scales, and for the gaps between the data."""
    per_gap = _THINNED_INTERVALS_PER_GAP * math.sqrt(term.columns.shape[1])
    wanted = np.maximum(_THINNED_INTERVALS_PER_LENGTH_SCALE * term.rates, per_gap)
    intervals = np.maximum(2 ** np.ceil(np.log2(wanted)), _INTERVALS[2][0])
    return np.minimum(intervals.astype(int) + 1, shape).tolist()


@cache
def _refinement(size: int, finer: int) -> Floats:
    """The matrix that takes values at `size` even places to their cubic spline's at `finer`."""
    from scipy.interpolate import CubicSpline

    return CubicSpline(np.linspace(0, 1, size), np.eye(size))(np.linspace(0, 1, finer))


def _tabulate_terms(terms: Sequence[Term], shape: Sequence[int]) -> list[Floats]:
    first, coefficients = terms[0], np.array([term.coefficients for term in terms])
    updates = term_sums(first.shape, first.rates, grid_rows(shape), first.columns, coefficients)
    grids = list(np.ascontiguousarray(updates.T).reshape(len(terms), *shape))
    for grid, term in zip(grids, terms, strict=True):
        if term.prior:
            grid += term.amplitude * term.prior.on_grid(*(np.linspace(0, 1, n) for n in shape))
    return grids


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
