"""One view of the problems at one sample size."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.comparison import views
from gpl_dashboard.comparison.agreement import excess_over_resampling, to_others
from gpl_dashboard.comparison.clustering import Linkage, Tree
from gpl_dashboard.studies.task import Record


@dataclass(frozen=True, eq=False)
class Picture:
    records: Mapping[str, Record]
    size: int
    view: str
    resamples: int
    # Which problems' models are poor fits.
    poor: Bools
    _trees: dict[Linkage, Tree] = field(default_factory=dict)

    @cached_property
    def parts(self) -> dict[str, Floats]:
        return self.records[f"divergence/{self.size}/{self.view}"]

    @cached_property
    def divergence(self) -> Floats:
        return views.total(self.parts)

    @cached_property
    def distances(self) -> Floats:
        return views.distances(self.view, self.divergence)

    @cached_property
    def maps(self) -> Record:
        """By group ("all", or a family) and method: the places, and how faithful they are."""
        return self.records[f"maps/{self.size}/{self.view}"]

    @cached_property
    def neighbours(self) -> Ints:
        """For each problem, the others from nearest to farthest."""
        return np.argsort(to_others(self.divergence), axis=1, kind="stable")[:, :-1]

    @cached_property
    def closest_pair(self) -> tuple[int, int]:
        """Among well-fitted problems that differ at all, if there are any: poor fits look alike."""
        first, second = np.triu_indices(len(self.divergence), 1)
        pairs = self.divergence[first, second]
        best = np.lexsort([pairs, self.poor[first] | self.poor[second], pairs == 0])[0]
        return int(first[best]), int(second[best])

    def tree(self, linkage: Linkage) -> Tree:
        if linkage not in self._trees:
            self._trees[linkage] = Tree.of(self.distances, linkage)
        return self._trees[linkage]

    @cached_property
    def crossed(self) -> Floats | None:
        """By resample, each function's divergence from each on it, once all resamples are in."""
        names = [f"resampled/{self.size}/{self.view}/{r + 1}" for r in range(self.resamples)]
        if not names or any(name not in self.records for name in names):
            return None
        return np.array([self.records[name]["divergence"] for name in names])

    @cached_property
    def excess(self) -> Floats | None:
        """How many times over each pair's difference exceeds resampling's. NaN for tables."""
        if self.crossed is None:
            return None
        tables = len(self.divergence) - self.crossed.shape[1]
        return np.pad(excess_over_resampling(self.crossed), (0, tables), constant_values=np.nan)
