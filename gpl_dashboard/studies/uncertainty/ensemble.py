"""A fitted model's landscapes. Tasks measure them; plots draw them again from the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats
from gpl_dashboard.caching import cached_property
from gpl_dashboard.gp.grids import tabulate
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.realisations import Realisation, mean_function, realise
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.depth import fine_relief
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies.task import Record, derive_seed

# Stands for the GP mean among the realisations' numbers.
MEAN = -1
_TABULATED_TOGETHER = 32
_STRIPS = 16


@dataclass(frozen=True, eq=False)
class Landscape:
    network: Network
    # The costs on an even grid, for one or two inputs.
    grid: Floats | None
    # Deepest first. A grid's hold steady when equally good optima trade places.
    depths: Floats

    @classmethod
    def without_grid(cls, network: Network) -> Self:
        return cls(network, None, np.sort(network.depths)[::-1])

    def raised(self, offset: float) -> Self:
        network = replace(self.network, costs=self.network.costs + offset)
        grid = None if self.grid is None else self.grid + offset
        return replace(self, network=network, grid=grid)


@dataclass(frozen=True, eq=False)
class Search:
    """How networks are built. One serves a problem's truth and all of its realisations."""

    dim: int
    starts: int
    rules: Rules
    seed: int

    @classmethod
    def from_record(cls, truth: Record) -> Self:
        return cls(**truth["search"] | {"rules": Rules.model_validate(truth["search"]["rules"])})

    def to_record(self) -> Record:
        rules = self.rules.model_dump(mode="json")
        return {"dim": self.dim, "starts": self.starts, "rules": rules, "seed": self.seed}

    @cached_property
    def _points(self) -> Floats:
        points = design("lhs", self.starts, self.dim, self.seed)
        # Neighbours in turn find their part of a spline in the cache. The order changes no result.
        return points[np.lexsort((points[:, -1], np.floor(_STRIPS * points[:, 0])))]

    def landscape(self, function: BatchFunction) -> Landscape:
        build = partial(build_network, function, self._points, self.rules, self.seed)
        if self.dim > 2:
            return Landscape.without_grid(build())
        # One fine grid serves all, or a narrow basin could show in the truth's depths alone.
        relief = fine_relief(function, self.dim)
        network = build(relief)
        return Landscape(network, relief.grid, relief.depths()[: len(network)])


@dataclass(frozen=True, eq=False)
class Ensemble:
    model: Model
    seed: int
    # The grid's shape, which is empty above two inputs.
    shape: Sequence[int]
    search: Search

    @classmethod
    def from_records(cls, truth: Record, fit: Record) -> Self:
        model = Model.from_record(Data(fit["points"], fit["costs"]), fit["model"])
        return cls(model, fit["seed"], fit["grid"], Search.from_record(truth))

    def function(self, number: int) -> Realisation:
        if number == MEAN:
            return mean_function(self.model)
        return realise(self.model, derive_seed(self.seed, number))

    def landscapes(self, numbers: Sequence[int]) -> Iterator[Landscape]:
        # Descents run without the offset, whose rounding would roughen the landscape.
        offset = self.model.data.offset
        for first in range(0, len(numbers), _TABULATED_TOGETHER):
            chosen = numbers[first : first + _TABULATED_TOGETHER]
            functions = [replace(self.function(number), offset=0.0) for number in chosen]
            splines = map(Spline, tabulate(functions, self.shape)) if self.shape else None
            for function in splines or functions:
                yield self.search.landscape(function).raised(offset)
