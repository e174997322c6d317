"""A fitted model's mean, rebuilt from its record for drawing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.kernels import RBF, term_sums
from gpl_dashboard.problems.tables.dataset import Axis


@dataclass(frozen=True, eq=False)
class MeanSurface:
    problem: dict[str, Any]
    fit: dict[str, Any]
    points: Floats
    coefficients: Floats

    @property
    def axes(self) -> list[Axis]:
        lower, upper = self.problem["lower"], self.problem["upper"]
        names = self.problem.get("inputs") or [f"x{at + 1}" for at in range(len(lower))]
        logs = self.problem.get("log") or [False] * len(lower)
        rows = zip(names, lower, upper, logs, strict=True)
        return [Axis(name, low, high, (low, high), log) for name, low, high, log in rows]

    @property
    def best_point(self) -> Floats:
        return self.points[self.fit["best"]]

    def standardised(self, unit_points: Floats) -> Floats:
        """The standardised costs, as the `shape` view compares them."""
        rates = np.full(self.points.shape[1], 1 / self.fit["length_scale"])
        columns = np.array(self.points.T, order="C")
        return term_sums(RBF, rates, unit_points, columns, np.array(self.coefficients))

    def costs(self, unit_points: Floats) -> Floats:
        return self.fit["offset"] + self.fit["scale"] * self.standardised(unit_points)

    def values(self, unit_points: Floats) -> Floats:
        return self.problem["sign"] * self.costs(unit_points)
