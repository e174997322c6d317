"""Designs on the unit cube, and a problem's values on them."""

from typing import Literal, TypeAlias

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.problem import Problem

DesignKind: TypeAlias = Literal["lhs", "sobol", "uniform"]

# Squares and sums of values beyond this overflow.
LARGEST_VALUE = 1e150


def design(kind: DesignKind, n: int, dim: int, seed: int) -> Floats:
    """`n` points as rows: a Latin hypercube, scrambled Sobol points, or independent ones."""
    rng = np.random.default_rng(seed)
    if kind == "sobol":
        from scipy.stats import qmc

        return qmc.Sobol(dim, rng=rng).random_base2(max(n - 1, 0).bit_length())[:n]
    jitter = rng.random((n, dim))
    if kind == "uniform":
        return jitter
    return (rng.permuted(np.tile(np.arange(n), (dim, 1)), axis=1).T + jitter) / n


def evaluate(problem: Problem, unit_points: Floats) -> Floats:
    """The values in the user's units and direction, or InputError if any is unusable."""
    values = problem.values(unit_points)
    unusable = ~(np.abs(values) <= LARGEST_VALUE)
    if unusable.any():
        first = int(unusable.argmax())
        fault = (
            "undefined (NaN)"
            if np.isnan(values[first])
            else "infinite"
            if np.isinf(values[first])
            else f"beyond ±{LARGEST_VALUE:g}"
        )
        raise InputError(
            f"{problem.label} is {fault} at {describe_point(problem.to_box(unit_points[first]))}, "
            f"and has no usable value at {unusable.sum():,} of {len(values):,} points tried. "
            "Narrow the bounds to where it is defined.",
            "problems",
        )
    return values


def describe_point(point: Floats) -> str:
    return f"x = ({', '.join(f'{coordinate:.4g}' for coordinate in point)})"
