"""Cubic splines through a regular grid on the unit interval or square."""

from functools import cache

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from gpl_dashboard.arrays import Floats

SCRATCH_ROWS, _TOGETHER = 10, 120


class Spline:
    """The not-a-knot spline with `values[i, j]` at (i / (rows - 1), j / (columns - 1))."""

    def __init__(self, values: Floats) -> None:
        self.values = np.asarray(values, dtype=np.float64)
        self.dim = self.values.ndim
        if self.dim not in (1, 2) or min(self.values.shape) < 4:
            raise ValueError("A spline needs a 1-D or 2-D grid with at least 4 points a side.")
        self.cell = 1 / (max(self.values.shape) - 1)
        # Taking a level out keeps a constant exactly constant, and an offset out of the rounding.
        self.level = float(self.values.flat[0])
        table = self.values.reshape(len(self.values), -1) - self.level
        if self.dim == 1:
            table = np.repeat(table, 4, axis=1)
        across = _solve_columns(np.ascontiguousarray(table.T))
        self.coefficients = _solve_columns(np.ascontiguousarray(across.T))

    def __call__(self, points: Floats) -> Floats:
        values, points = np.empty(len(points)), np.ascontiguousarray(points, np.float64)
        places, scratch = np.zeros((2, _TOGETHER)), np.empty((SCRATCH_ROWS, _TOGETHER))
        _evaluate(values, self.coefficients, points, places, scratch)
        return values + self.level

    def on_grid(self, side: int) -> Floats:
        """The values on an even grid with `side` points along each input."""
        if self.values.shape == (side,) * self.dim:
            return self.values
        rows, columns = self.coefficients.shape
        if self.dim == 1:
            return _basis(rows, side) @ self.coefficients[:, 0] + self.level
        return _basis(rows, side) @ (_basis(columns, side) @ self.coefficients.T).T + self.level


@cache
def _basis(count: int, side: int) -> csr_array:
    """`count` cubic B-splines, as columns, at `side` even places."""
    from scipy.interpolate import BSpline

    return BSpline.design_matrix(np.linspace(0, count - 3, side), np.arange(-3.0, count + 1), 3)


@njit(cache=True, nogil=True, error_model="numpy")
def _solve_columns(y: Floats) -> Floats:
    """B-spline coefficients of each column, with one more at either end."""
    n, columns = y.shape
    c = np.empty((n + 2, columns))
    # One cubic spans the first two intervals, so a second difference is its exact curvature.
    for j in range(columns):
        c[2, j] = y[1, j] - (y[0, j] - 2 * y[1, j] + y[2, j]) / 6
        c[n - 1, j] = y[n - 2, j] - (y[n - 3, j] - 2 * y[n - 2, j] + y[n - 1, j]) / 6
    # Thomas's algorithm for c[i - 1] + 4 c[i] + c[i + 1] = 6 y[i - 1].
    pivots = np.zeros(n)
    for i in range(3, n - 1):
        pivots[i] = 1 / (4 - pivots[i - 1])
        for j in range(columns):
            c[i, j] = (6 * y[i - 1, j] - c[i - 1, j]) * pivots[i]
    for i in range(n - 2, 2, -1):
        for j in range(columns):
            c[i, j] -= pivots[i] * c[i + 1, j]
    for i in range(2):
        for j in range(columns):
            c[1 - i, j] = 6 * y[1 - i, j] - 4 * c[2 - i, j] - c[3 - i, j]
            c[n + i, j] = 6 * y[n - 2 + i, j] - 4 * c[n - 1 + i, j] - c[n - 2 + i, j]
    return c


@njit(cache=True, nogil=True, forceinline=True, error_model="numpy", fastmath={"contract"})
def evaluate_into(values: Floats, c: Floats, places: Floats, count: int, scratch: Floats) -> None:
    """The spline at the first `count` columns of `places`, less its level."""
    # For each axis: six times the four B-splines that are not 0, and the interval.
    for axis in range(2):
        intervals, row = c.shape[axis] - 3.0, 5 * axis
        for at in range(count):
            position = places[axis, at] * intervals
            interval = np.floor(position)
            interval = (
                0.0 if not interval > 0 else intervals - 1 if interval >= intervals else interval
            )
            t = position - interval
            s = 1 - t
            scratch[row, at], scratch[row + 1, at] = s * s * s, (3 * t - 6) * t * t + 4
            scratch[row + 2, at], scratch[row + 3, at] = (3 * s - 6) * s * s + 4, t * t * t
            scratch[row + 4, at] = interval
    # Unsigned indices spare the checks for negative ones.
    one = np.uint64(1)
    for at in range(count):
        i, j = np.uint64(np.int64(scratch[4, at])), np.uint64(np.int64(scratch[9, at]))
        b0, b1, b2, b3 = scratch[5, at], scratch[6, at], scratch[7, at], scratch[8, at]
        total = 0.0
        for row in range(4):
            total += scratch[row, at] * (
                (b0 * c[i, j] + b1 * c[i, j + one])
                + (b2 * c[i, j + one + one] + b3 * c[i, j + one + one + one])
            )
            i += one
        values[at] = total * (1 / 36)


@njit(cache=True, nogil=True)
def _evaluate(values: Floats, c: Floats, points: Floats, places: Floats, scratch: Floats) -> None:
    for first in range(0, len(points), _TOGETHER):
        count = min(_TOGETHER, len(points) - first)
        for axis in range(points.shape[1]):
            for at in range(count):
                places[axis, at] = points[first + at, axis]
        evaluate_into(values[first:], c, places, count, scratch)
