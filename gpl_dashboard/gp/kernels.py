"""Kernels on the unit cube: weighted sums of terms, each of which sees some of the inputs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.gp.catalogue import KERNELS, LINEAR, MATERN32, MATERN52, RBF
from gpl_dashboard.gp.elementary import compiled, decay


@compiled
def _curve(shape: int, values: Floats, slopes: Floats) -> None:
    """Replace squared scaled distances by correlations, and give their derivatives as `slopes`."""
    if shape == RBF:
        for j in range(len(values)):
            values[j] = decay(0.5 * values[j])
            slopes[j] = -0.5 * values[j]
    elif shape == MATERN32:
        for j in range(len(values)):
            distance = math.sqrt(3 * values[j])
            tail = decay(distance)
            values[j], slopes[j] = (1 + distance) * tail, -1.5 * tail
    elif shape == MATERN52:
        for j in range(len(values)):
            distance = math.sqrt(5 * values[j])
            tail = decay(distance)
            values[j] = (1 + distance + distance * distance * (1 / 3)) * tail
            slopes[j] = -5 / 6 * (1 + distance) * tail
    else:  # The linear shape is given scaled inner products about the centre instead.
        for j in range(len(values)):
            values[j], slopes[j] = 1 + values[j], 1.0


@compiled
def separation(shape: int, first: float, second: float) -> float:
    return (first - 0.5) * (second - 0.5) if shape == LINEAR else (first - second) ** 2


@compiled
def term_row(
    shape: int, rates: Floats, point: Floats, columns: Floats, values: Floats, slopes: Floats
) -> None:
    """One term between `point` and the last `len(values)` points that `columns` holds."""
    for j in range(len(values)):
        values[j] = 0.0
    for axis in range(len(rates)):
        if rates[axis]:
            squared_rate, here, there = rates[axis] ** 2, point[axis], columns[axis, -len(values) :]
            for j in range(len(values)):
                values[j] += squared_rate * separation(shape, here, there[j])
    _curve(shape, values, slopes)


@compiled
def _add_terms(
    shapes: Ints,
    weights: Floats,
    rates: Floats,
    points: Floats,
    columns: Floats,
    triangle: bool,
    matrix: Floats,
    scratch: Floats,
) -> None:
    for i in range(len(points)):
        row = matrix[i, i if triangle else 0 :]
        count = len(row)
        values, slopes = scratch[0, :count], scratch[1, :count]
        for term in range(len(shapes)):
            term_row(shapes[term], rates[term], points[i], columns, values, slopes)
            weight = weights[term]
            for j in range(count):
                row[j] += weight * values[j]


@compiled
def _weigh_rows(
    shape: int,
    rates: Floats,
    points: Floats,
    columns: Floats,
    coefficients: Floats,
    sums: Floats,
    scratch: Floats,
) -> None:
    # Four points share each reading of the coefficients, which may not fit in the fastest cache.
    for first in range(0, len(points), 4):
        for at in range(min(4, len(points) - first)):
            term_row(shape, rates, points[first + at], columns, scratch[at], scratch[4])
        for which in range(len(coefficients)):
            a = b = c = d = 0.0
            for j in range(columns.shape[1]):
                weight = coefficients[which, j]
                a, b = a + weight * scratch[0, j], b + weight * scratch[1, j]
                c, d = c + weight * scratch[2, j], d + weight * scratch[3, j]
            sums[first, which], sums[first + 1, which] = a, b
            sums[first + 2, which], sums[first + 3, which] = c, d


def term_sums(
    shape: int, rates: Floats, points: Floats, columns: Floats, coefficients: Floats
) -> Floats:
    """One term's matrix times `coefficients.T`, without storing the matrix."""
    rows = coefficients.reshape(-1, columns.shape[1])
    sums, scratch = np.empty((len(points) + 3, len(rows))), np.zeros((5, columns.shape[1]))
    _weigh_rows(shape, rates, np.array(points, float, order="C"), columns, rows, sums, scratch)
    return sums[:-3, 0] if coefficients.ndim == 1 else sums[:-3]


@dataclass(frozen=True, eq=False)
class Kernel:
    """The additive terms come first, in the inputs' order, and the full term last."""

    name: str
    # Each term's share of the variance. They sum to 1.
    weights: Floats
    # 1 / length scale, by term and input; 0 where the term does not see the input.
    rates: Floats

    @classmethod
    def of(cls, name: str, dim: int, lengths: float | Floats) -> Self:
        """Equal terms, with one length scale or one per input."""
        form = KERNELS[name]
        parts = [np.eye(dim)] * (form.additive is not None)
        parts += [np.ones((1, dim))] * (form.full is not None)
        weights = np.concatenate([np.full(len(part), 1 / len(part)) for part in parts])
        return cls(name, weights / len(parts), np.vstack(parts) / lengths)

    @property
    def dim(self) -> int:
        return self.rates.shape[1]

    @cached_property
    def shapes(self) -> Ints:
        form = KERNELS[self.name]
        shapes = [form.additive] * self.dim + [form.full]
        return np.array([shape for shape in shapes if shape is not None], dtype=np.int64)

    @property
    def length_scales(self) -> Floats:
        """One per input: that of the term which varies most along it."""
        steepest = np.argmax(self.weights[:, None] * self.rates**2, axis=0)
        return 1 / self.rates[steepest, np.arange(self.dim)]

    def __call__(self, first: Floats, second: Floats) -> Floats:
        return self._matrix(first, second, triangle=False)

    def lower_triangle(self, points: Floats) -> Floats:
        """That of the points' own matrix, in Fortran order, with zeros above it."""
        return self._matrix(points, points, triangle=True).T

    def diagonal(self, points: Floats) -> Floats:
        linear = self.shapes == LINEAR
        return 1 + (points - 0.5) ** 2 @ (self.weights[linear] @ self.rates[linear] ** 2)

    def _matrix(self, first: Floats, second: Floats, triangle: bool) -> Floats:
        matrix, scratch = np.zeros((len(first), len(second))), np.empty((2, len(second)))
        points, columns = np.array(first, float, order="C"), np.array(second.T, float, order="C")
        _add_terms(
            self.shapes, self.weights, self.rates, points, columns, triangle, matrix, scratch
        )
        return matrix

    def to_record(self) -> dict[str, Any]:
        return {"name": self.name, "weights": self.weights, "rates": self.rates}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        weights, rates = (np.array(record[key], float, order="C") for key in ("weights", "rates"))
        return cls(record["name"], weights, rates)
