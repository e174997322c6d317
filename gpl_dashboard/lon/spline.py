"""Cubic splines through a regular grid on the unit interval or square."""

import numpy as np
from numba import njit

from gpl_dashboard.arrays import Floats


class Spline:
    """The not-a-knot spline with `values[i, j]` at (i / (rows - 1), j / (columns - 1))."""

    def __init__(self, values: Floats) -> None:
        self.values = np.asarray(values, dtype=np.float64)
        self.dim = self.values.ndim
        if self.dim not in (1, 2) or min(self.values.shape) < 4:
            raise ValueError("A spline needs a 1-D or 2-D grid with at least 4 points a side.")
        # Taking a level out keeps a constant exactly constant, and an offset out of the rounding.
        self.level = float(self.values.flat[0])
        table = self.values.reshape(len(self.values), -1) - self.level
        if self.dim == 1:
            table = np.repeat(table, 4, axis=1)
        across = _solve_columns(np.ascontiguousarray(table.T))
        self.coefficients = _solve_columns(np.ascontiguousarray(across.T))

    def __call__(self, points: Floats) -> Floats:
        return _evaluate(self.coefficients, np.ascontiguousarray(points, np.float64)) + self.level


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


@njit(cache=True, nogil=True, forceinline=True, fastmath={"contract"})
def _basis(x: float, intervals: int) -> tuple[np.uint64, float, float, float, float]:
    """The interval that holds x, and six times the four B-splines there."""
    position = x * intervals
    index = max(0, min(int(position), intervals - 1))
    t = position - index
    s = 1 - t
    return np.uint64(index), s * s * s, (3 * t - 6) * t * t + 4, (3 * s - 6) * s * s + 4, t * t * t


@njit(cache=True, nogil=True, forceinline=True, fastmath={"contract"})
def spline_at(c: Floats, x: float, y: float) -> float:
    i, a0, a1, a2, a3 = _basis(x, c.shape[0] - 3)
    j, b0, b1, b2, b3 = _basis(y, c.shape[1] - 3)
    # Unsigned indices spare the checks for negative ones.
    one = np.uint64(1)
    total = 0.0
    for weight in (a0, a1, a2, a3):
        total += weight * (
            (b0 * c[i, j] + b1 * c[i, j + one])
            + (b2 * c[i, j + one + one] + b3 * c[i, j + one + one + one])
        )
        i += one
    return total * (1 / 36)


@njit(cache=True, nogil=True)
def _evaluate(coefficients: Floats, points: Floats) -> Floats:
    values = np.empty(len(points))
    for row in range(len(points)):
        y = points[row, 1] if points.shape[1] > 1 else 0.0
        values[row] = spline_at(coefficients, points[row, 0], y)
    return values
