"""Nelder–Mead from many starts at once, on the unit cube with mirrors for walls.

The method is a state machine that takes one cost and names the next point to try. A compiled loop
feeds it from a 2-D spline; any other function is called once per step for all descents together.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from gpl_dashboard.arrays import BatchFunction, Bools, Floats, Ints
from gpl_dashboard.lon.spline import Spline, spline_at

# A descent ends when every vertex is this near the best one on every axis. Costs are only ever
# compared, so their scale and offset cannot matter.
TOLERANCE = 1e-4
# A simplex this small whose costs are all the same has nothing to gain by shrinking further.
_LEVEL_EXTENT = 5e-4
# A plain mirror puts a crease at each boundary optimum, where simplices stall. Ours slows to a halt
# over this distance instead, which makes those optima smooth.
_CUSHION = 0.02
_SPAN = 1 + _CUSHION
# A phase from 0 up is the vertex being evaluated, at the start or after a shrink.
_REFLECT, _EXPAND, _OUTSIDE, _INSIDE, _DONE = -1, -2, -3, -4, -5
# Descents stepped together: enough to hide the cost of a call, few enough to stay in the cache.
_BATCH = 4096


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
    ends = np.empty((count, dim + 1))
    converged = np.zeros(count, dtype=np.bool_)
    limit = patience * dim
    if isinstance(function, Spline) and dim == 2:
        _descend_spline(function.coefficients, starts, sizes, tolerance, limit, ends, converged)
        ends[:, dim] += function.level
    else:
        _descend_batches(function, starts, sizes, tolerance, limit, ends, converged)
    return Descents(ends[:, :dim].copy(), ends[:, dim].copy(), converged)


def _descend_batches(
    function: BatchFunction,
    starts: Floats,
    sizes: Floats,
    tolerance: float,
    limit: int,
    ends: Floats,
    converged: Bools,
) -> None:
    count, dim = starts.shape
    width = min(count, _BATCH)
    work = np.empty((width, dim + 3, dim + 1))
    # Each busy slot's start, phase, evaluations so far and row of `work`.
    slots = np.zeros((width, 4), dtype=np.int64)
    slots[:, 3] = np.arange(width)
    costs, begun = np.empty(0), 0
    while True:
        points, begun = _step_batch(
            work, slots, costs, begun, starts, sizes, tolerance, limit, ends, converged
        )
        if not len(points):
            return
        costs = costs_at(function, points)


@njit(cache=True, nogil=True, error_model="numpy")
def _step_batch(
    work: Floats,
    slots: Ints,
    costs: Floats,
    begun: int,
    starts: Floats,
    sizes: Floats,
    tolerance: float,
    limit: int,
    ends: Floats,
    converged: Bools,
) -> tuple[Floats, int]:
    """Give each busy slot its cost, refill those that finish, and return the next points."""
    dim = starts.shape[1]
    busy = 0
    for slot in range(len(costs)):
        start, row, used = slots[slot, 0], slots[slot, 3], slots[slot, 2] + 1
        phase = _advance(work, row, dim, slots[slot, 1], costs[slot], tolerance)
        if phase == _DONE or used >= limit:
            converged[start] = _finish(work, row, dim, phase, ends, start)
        else:
            slots[slot, 3] = slots[busy, 3]
            slots[busy, 0], slots[busy, 1], slots[busy, 2], slots[busy, 3] = start, phase, used, row
            busy += 1
    while busy < len(slots) and begun < len(starts):
        _begin(work, slots[busy, 3], dim, starts, sizes, begun)
        slots[busy, 0], slots[busy, 1], slots[busy, 2] = begun, 0, 0
        busy, begun = busy + 1, begun + 1
    points = np.empty((busy, dim))
    for slot in range(busy):
        for axis in range(dim):
            points[slot, axis] = _fold(work[slots[slot, 3], dim + 1, axis])
    return points, begun


@njit(cache=True, nogil=True, error_model="numpy")
def _descend_spline(
    coefficients: Floats,
    starts: Floats,
    sizes: Floats,
    tolerance: float,
    limit: int,
    ends: Floats,
    converged: Bools,
) -> None:
    work = np.empty((1, 5, 3))
    for start in range(len(starts)):
        _begin(work, 0, 2, starts, sizes, start)
        phase = 0
        for _ in range(limit):
            cost = spline_at(coefficients, _fold(work[0, 3, 0]), _fold(work[0, 3, 1]))
            phase = _advance(work, 0, 2, phase, cost, tolerance)
            if phase == _DONE:
                break
        converged[start] = _finish(work, 0, 2, phase, ends, start)


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _fold(free: float) -> float:
    """The place in [0, 1] of a coordinate that the simplex moves freely."""
    if _CUSHION <= free <= 1:
        return free - _CUSHION / 2
    free = abs(free - 2 * _SPAN * np.rint(free / (2 * _SPAN)))
    if free < _CUSHION:
        return free * free / (2 * _CUSHION)
    return 1 - (_SPAN - free) ** 2 / (2 * _CUSHION) if free > 1 else free - _CUSHION / 2


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _unfold(place: float) -> float:
    if place < _CUSHION / 2:
        return np.sqrt(2 * _CUSHION * max(place, 0.0))
    if place > 1 - _CUSHION / 2:
        return _SPAN - np.sqrt(2 * _CUSHION * max(1 - place, 0.0))
    return place + _CUSHION / 2


# work[row] holds one descent: its vertices, best first, each followed by its cost; then the point
# to try; then the centroid, followed by the cost of the last reflection.


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _begin(work: Floats, row: int, dim: int, starts: Floats, sizes: Floats, start: int) -> None:
    for axis in range(dim):
        free = _unfold(starts[start, axis])
        for vertex in range(dim + 2):
            work[row, vertex, axis] = free
        work[row, axis + 1, axis] += sizes[start, axis]


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _finish(work: Floats, row: int, dim: int, phase: int, ends: Floats, start: int) -> bool:
    for axis in range(dim):
        ends[start, axis] = _fold(work[row, 0, axis])
    ends[start, dim] = work[row, 0, dim]
    return phase == _DONE and work[row, 0, dim] < np.inf


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _aim(work: Floats, row: int, dim: int, reach: float) -> None:
    """Try the point `reach` times as far beyond the centroid as the worst vertex is before it."""
    for axis in range(dim):
        centre = work[row, dim + 2, axis]
        work[row, dim + 1, axis] = centre + reach * (centre - work[row, dim, axis])


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy")
def _advance(work: Floats, row: int, dim: int, phase: int, cost: float, tolerance: float) -> int:
    """Take the cost of the point tried, set the next point and return the next phase."""
    trial, centroid = dim + 1, dim + 2
    # The usual coefficients, or Gao and Han's in the dimensions where those stall.
    ease = 0.5 if dim <= 5 else 1 / dim
    place = dim
    if phase >= 0:
        place = phase
    elif phase == _REFLECT:
        work[row, centroid, dim] = cost
        if cost < work[row, 0, dim]:
            _aim(work, row, dim, 1 + 2 * ease)
            return _EXPAND
        if cost >= work[row, dim - 1, dim]:
            outside = cost < work[row, dim, dim]
            _aim(work, row, dim, (0.75 - ease / 2) * (1 if outside else -1))
            return _OUTSIDE if outside else _INSIDE
    elif phase == _EXPAND:
        if cost >= work[row, centroid, dim]:
            _aim(work, row, dim, 1.0)
            cost = work[row, centroid, dim]
    elif cost > work[row, centroid, dim] if phase == _OUTSIDE else cost >= work[row, dim, dim]:
        for vertex in range(dim, 0, -1):
            for axis in range(dim):
                work[row, vertex, axis] += ease * (work[row, 0, axis] - work[row, vertex, axis])
                work[row, trial, axis] = work[row, vertex, axis]
        return 1

    while place > 0 and cost < work[row, place - 1, dim]:
        for column in range(dim + 1):
            work[row, place, column] = work[row, place - 1, column]
        place -= 1
    for axis in range(dim):
        work[row, place, axis] = work[row, trial, axis]
    work[row, place, dim] = cost
    if 0 <= phase < dim:
        for axis in range(dim):
            work[row, trial, axis] = work[row, phase + 1, axis]
        return phase + 1

    extent = 0.0
    for axis in range(dim):
        best = total = work[row, 0, axis]
        for vertex in range(1, dim):
            total += work[row, vertex, axis]
            extent = max(extent, abs(work[row, vertex, axis] - best))
        extent = max(extent, abs(work[row, dim, axis] - best))
        work[row, centroid, axis] = total / dim
    level = work[row, 0, dim] == work[row, dim, dim]
    if extent <= tolerance or (level and (extent <= _LEVEL_EXTENT or cost == np.inf)):
        return _DONE
    _aim(work, row, dim, 1.0)
    return _REFLECT
