"""Nelder–Mead from many starts at once, on the unit cube with mirrors for walls.

Descents are stepped together, and a new one takes the lane of each that ends. A compiled loop feeds
them from a 2-D spline; any other function is called once per step.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from gpl_dashboard.arrays import BatchFunction, Bools, Floats, Ints
from gpl_dashboard.lon.simplices import DONE, advance
from gpl_dashboard.lon.spline import SCRATCH_ROWS, Spline, evaluate_into

# A descent ends when every vertex is this near the best one on every axis. Costs are only ever
# compared, so their scale and offset cannot matter.
TOLERANCE = 1e-4
# A plain mirror puts a crease at each boundary optimum, where simplices stall. Ours slows to a halt
# over this distance instead, which makes those optima smooth.
_CUSHION = 0.02
_SPAN = 1 + _CUSHION
# Enough to hide the cost of a step, few enough to stay in the cache.
_LANES, _LANES_ON_A_SPLINE = 4096, 32


@dataclass(frozen=True, eq=False)
class Descents:
    """Where each descent ended. One that found no defined value has an infinite cost."""

    points: Floats
    costs: Floats
    converged: Bools


def costs_at(function: BatchFunction, points: Floats) -> Floats:
    """The costs at points of any leading shape, and infinity wherever they are undefined."""
    if not points.size:
        return np.empty(points.shape[:-1])
    costs = np.asarray(function(points.reshape(-1, points.shape[-1])), dtype=np.float64)
    return np.where(np.isfinite(costs), costs, np.inf).reshape(points.shape[:-1])


def mirror(points: Floats) -> Floats:
    """Reflect points into the unit cube."""
    return np.abs(points - 2 * np.rint(points / 2))


def descend(
    function: BatchFunction,
    starts: Floats,
    size: float | Floats = 0.01,
    tolerance: float = TOLERANCE,
    patience: int = 400,
) -> Descents:
    """Each simplex is a start and its signed `size` along each axis, broadcast against `starts`.

    A descent is given up after `patience` evaluations per dimension.
    """
    starts = np.ascontiguousarray(starts, dtype=np.float64)
    count, dim = starts.shape
    sizes = np.empty_like(starts)
    sizes[:] = size
    job = _Job(starts, sizes, float(tolerance), patience * dim, np.empty((count, dim + 2)))
    if isinstance(function, Spline) and dim == 2:
        _descend_spline(job, function.coefficients)
        job.ends[:, dim] += function.level
    else:
        _descend_in_batches(job, function)
    return Descents(job.ends[:, :dim].copy(), job.ends[:, dim].copy(), job.ends[:, dim + 1] > 0)


class _Job(NamedTuple):
    starts: Floats
    sizes: Floats
    tolerance: float
    most_evaluations: int
    # For each start: where it ended, the cost there, and whether it converged.
    ends: Floats


def _descend_in_batches(job: _Job, function: BatchFunction) -> None:
    count, dim = job.starts.shape
    width = min(count, _LANES)
    # Here lanes are stepped one by one, so each is best kept together in memory.
    work = np.zeros((dim + 4, dim + 1, width), order="F")
    points, tenants = np.empty((width, dim)), np.empty((2, width), np.int64)
    busy = begun = 0
    while True:
        busy, begun = _step(job, work, points, tenants, busy, begun)
        if not busy:
            return
        work[dim + 1, dim, :busy] = costs_at(function, points[:busy])


@njit(cache=True, nogil=True, error_model="numpy")
def _step(
    job: _Job, work: Floats, points: Floats, tenants: Ints, busy: int, begun: int
) -> tuple[int, int]:
    for lane in range(busy):
        advance(work, lane, points.shape[1], job.tolerance)
    return _replace(job, work, points.T, tenants, busy, begun)


@njit(cache=True, nogil=True, error_model="numpy")
def _descend_spline(job: _Job, coefficients: Floats) -> None:
    # The compiler needs every shape to be a constant.
    width = _LANES_ON_A_SPLINE
    work, places, scratch = (
        np.zeros((6, 3, width)),
        np.empty((2, width)),
        np.empty((SCRATCH_ROWS, width)),
    )
    costs, tenants, tolerance = work[3, 2], np.empty((2, width), np.int64), job.tolerance
    # A literal 0 would have `_replace` compiled once more, for that value.
    busy: Any = np.int64(0)
    begun = busy
    while True:
        busy, begun = _replace(job, work, places, tenants, busy, begun)
        if not busy:
            return
        evaluate_into(costs, coefficients, places, busy, scratch)
        for lane in range(busy):
            advance(work, lane, 2, tolerance)


@njit(forceinline=True, error_model="numpy")
def _replace(
    job: _Job, work: Floats, places: Floats, tenants: Ints, busy: int, begun: int
) -> tuple[int, int]:
    """Replace the descents that have ended, and set the `places` to try next, as columns.

    `tenants` holds each lane's start and its evaluations so far.
    """
    starts, sizes, _, limit, ends = job
    dim = len(places)
    for lane in range(busy - 1, -1, -1):
        tenants[1, lane] += 1
        done = work[dim + 3, 0, lane] == DONE
        if done or tenants[1, lane] >= limit:
            start, cost = tenants[0, lane], work[0, dim, lane]
            for axis in range(dim):
                ends[start, axis] = _fold(work[0, axis, lane])
            ends[start, dim], ends[start, dim + 1] = cost, done and cost < np.inf
            # The last lane moves in, so that the busy ones stay together.
            busy -= 1
            for row in range(dim + 4):
                for column in range(dim + 1):
                    work[row, column, lane] = work[row, column, busy]
            tenants[0, lane], tenants[1, lane] = tenants[0, busy], tenants[1, busy]
    while busy < work.shape[2] and begun < len(starts):
        for axis in range(dim):
            free = _unfold(starts[begun, axis])
            for row in range(dim + 2):
                work[row, axis, busy] = free
            work[axis + 1, axis, busy] += sizes[begun, axis]
        work[dim + 3, 0, busy], tenants[0, busy], tenants[1, busy] = 0, begun, 0
        busy, begun = busy + 1, begun + 1
    for axis in range(dim):
        for lane in range(busy):
            places[axis, lane] = _fold(work[dim + 1, axis, lane])
    return busy, begun


@njit(forceinline=True, error_model="numpy")
def _fold(free: float) -> float:
    """The place in [0, 1] of a coordinate that the simplex moves freely."""
    free = abs(free - 2 * _SPAN * np.rint(free * (0.5 / _SPAN)))
    to_wall = free if free < 0.5 else _SPAN - free
    slowed = to_wall * to_wall * (0.5 / _CUSHION)
    return free - _CUSHION / 2 if to_wall >= _CUSHION else slowed if free < 0.5 else 1 - slowed


@njit(forceinline=True, error_model="numpy")
def _unfold(place: float) -> float:
    if _CUSHION / 2 <= place <= 1 - _CUSHION / 2:
        return place + _CUSHION / 2
    to_wall = np.sqrt(2 * _CUSHION * max(min(place, 1 - place), 0.0))
    return to_wall if place < 0.5 else _SPAN - to_wall
