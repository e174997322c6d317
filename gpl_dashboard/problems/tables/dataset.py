"""Evaluated designs, ready to model."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.problems.tables.mixtures import Mixture


@dataclass(frozen=True)
class Axis:
    """One input. Its unit interval covers both the data and the bounds."""

    name: str
    lower: float
    upper: float
    # Where optima and new designs may lie.
    bounds: tuple[float, float]
    log: bool = False
    integer: bool = False

    def to_unit(self, values: Floats) -> Floats:
        if self.log:
            return np.log(values / self.lower) / np.log(self.upper / self.lower)
        return (values - self.lower) / (self.upper - self.lower)

    def from_unit(self, shares: Floats) -> Floats:
        if self.log:
            return self.lower * (self.upper / self.lower) ** shares
        return self.lower + shares * (self.upper - self.lower)


def to_unit(axes: tuple[Axis, ...], designs: Floats) -> Floats:
    return np.column_stack([axis.to_unit(designs[:, at]) for at, axis in enumerate(axes)])


def from_unit(axes: tuple[Axis, ...], points: Floats) -> Floats:
    return np.column_stack([axis.from_unit(points[:, at]) for at, axis in enumerate(axes)])


def merge_replicates(values: Floats, design_of: Ints) -> tuple[Floats, Ints, float]:
    """Each design's mean and count, and the pooled variance of one evaluation (0 if unknown)."""
    counts = np.bincount(design_of)
    means = np.bincount(design_of, values) / counts
    # Rows that merely copy one another say nothing about the noise.
    distinct = np.bincount(np.unique(np.c_[design_of, values], axis=0)[:, 0].astype(int))
    counts = np.where(distinct > 1, counts, 1)
    squares = np.square(values - means[design_of])[counts[design_of] > 1].sum()
    return means, counts, float(squares / max((counts - 1).sum(), 1))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Designs and values are in the user's units and direction."""

    label: str
    axes: tuple[Axis, ...]
    objective: str
    maximise: bool
    # Whether the user asked for the objective on a log scale.
    log_objective: bool
    # The distinct designs, as rows.
    designs: Floats
    # For each evaluation: its value, its design and its row in the file.
    evaluations: Floats
    design_of: Ints
    rows: Ints
    # The designs whose trials failed.
    failed: Floats
    # The row and the reason for everything that was left out.
    left_out: tuple[tuple[int, str], ...]
    mixtures: tuple[Mixture, ...]
    # The file's columns in order, each with the text that all studied rows share, if any.
    layout: tuple[tuple[str, str], ...]
    # What the user should know about how the file was read.
    notes: tuple[str, ...]

    @property
    def dim(self) -> int:
        return len(self.axes)

    @property
    def names(self) -> list[str]:
        return [axis.name for axis in self.axes]

    @property
    def sign(self) -> float:
        return -1.0 if self.maximise else 1.0

    @cached_property
    def points(self) -> Floats:
        """The designs on the unit cube."""
        return to_unit(self.axes, self.designs)

    @cached_property
    def merged(self) -> tuple[Floats, Ints, float]:
        return merge_replicates(self.evaluations, self.design_of)

    @property
    def values(self) -> Floats:
        """Each design's mean."""
        return self.merged[0]

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        axes = tuple(Axis(**axis) for axis in record["axes"])
        mixtures = tuple(Mixture(tuple(m["parts"]), m["total"]) for m in record["mixtures"])
        return replace(cls(**record), axes=axes, mixtures=mixtures)
