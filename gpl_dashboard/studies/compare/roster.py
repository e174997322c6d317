"""The problems of a comparison: functions first, then tables, all in one dimension."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.tables.alignment import align
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.problems.tables.loading import load
from gpl_dashboard.studies.compare.spec import CompareSpec


@dataclass(frozen=True)
class Roster:
    functions: list[Problem]
    tables: list[Dataset]
    dim: int
    notes: list[str]

    @classmethod
    def of(cls, spec: CompareSpec) -> Self:
        tables = align([_load(choice) for choice in spec.tables])
        dim = tables[0].dim if tables else spec.dim
        if spec.dim not in (None, dim):
            raise InputError(f"{tables[0].label} has {dim} inputs, not {spec.dim}.", "dim")
        functions = []
        if spec.problems:
            functions = resolve(spec.problems, dim=dim, bounds=spec.bounds, maximise=spec.maximise)
        if len(functions) + len(tables) < 2:
            raise InputError("Choose at least two problems or tables to compare.", "problems")
        by_dim = {problem.dim: problem.label for problem in reversed(functions)}
        if len(by_dim) > 1:
            sizes = ", ".join(f"{label} has {inputs}" for inputs, label in sorted(by_dim.items()))
            raise InputError(f"Problems need the same number of inputs, but {sizes}.", "problems")
        notes = [f"{table.label}: {note}" for table in tables for note in table.notes]
        notes += [
            f"{table.label} has no direction set, so it is taken to be minimised."
            for table, choice in zip(tables, spec.tables, strict=True)
            if choice.direction is None
        ]
        return cls(functions, tables, dim or functions[0].dim, notes)

    def describe(self) -> list[dict[str, Any]]:
        """What a result needs to show each problem in its own units, under a label of its own."""
        described: list[dict[str, Any]] = [
            {
                "name": problem.name,
                "label": problem.label,
                "sign": problem.sign,
                "objective": "f",
                "lower": problem.lower.tolist(),
                "upper": problem.upper.tolist(),
            }
            for problem in self.functions
        ]
        for table in self.tables:
            taken = {problem["label"] for problem in described}
            labels = [table.label, *(f"{table.label} ({n + 2})" for n in range(len(taken)))]
            label = next(label for label in labels if label not in taken)
            described.append(
                {
                    "name": label,
                    "label": label,
                    "sign": table.sign,
                    "objective": "log₁₀ " * table.log_objective + table.objective,
                    "lower": [axis.lower for axis in table.axes],
                    "upper": [axis.upper for axis in table.axes],
                    "inputs": table.names,
                    "log": [axis.log for axis in table.axes],
                }
            )
        return described


def _load(choice: TableChoice) -> Dataset:
    try:
        return load(choice)
    except InputError as error:
        raise InputError(f"{choice.file.name}: {error}", "tables") from error


def table_costs(table: Dataset) -> Floats:
    return table.sign * (np.log10(table.values) if table.log_objective else table.values)
