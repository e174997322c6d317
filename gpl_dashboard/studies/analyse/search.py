"""The optima and the networks of the model's mean and of its realisations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from gpl_dashboard.arrays import BatchFunction, Floats, Ints, grid_rows
from gpl_dashboard.caching import cached_property
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.depth import optimum_depths
from gpl_dashboard.lon.descent import descend
from gpl_dashboard.lon.grouping import first_within
from gpl_dashboard.lon.metrics import measure
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.tables.dataset import Dataset, to_unit
from gpl_dashboard.studies import networks
from gpl_dashboard.studies.analyse.region import Region
from gpl_dashboard.studies.analyse.surrogate import Surrogate
from gpl_dashboard.studies.task import Record, derive_seed

# In length scales: how near a descent must end to be at an optimum, and how far a match may lie.
_SAME, REACH = 0.1, 1.0
# A realisation's optima are only matched, so they need not be placed as finely as a network's.
_TOLERANCE, _PATIENCE, _MERGE_RADIUS = 2e-3, 50, 0.01
# Depth is costly above two inputs. It is measured for each match and for this many other optima.
_MEASURED_STRAYS = 4
_SCREENED, _PROMISING = 2000, 4


@dataclass(frozen=True, eq=False)
class Search:
    """Functions here take points of the region's cube, and give costs."""

    dataset: Dataset
    surrogate: Surrogate
    seed: int

    @cached_property
    def region(self) -> Region:
        return Region(self.dataset.axes, self.dataset.mixtures)

    def _searchable(self, function: BatchFunction) -> BatchFunction:
        """In one or two dimensions, a spline through a grid is far quicker to descend on."""
        on_cube, dim = self.region.on_cube(function), self.region.dim
        if dim > 2:
            return on_cube
        finest = self.surrogate.length_scales.min()
        shape = (1025,) if dim == 1 else (1 + int(np.clip(6 / finest, 96, 320)),) * 2
        return Spline(on_cube(grid_rows(shape)).reshape(shape))

    @cached_property
    def mean(self) -> BatchFunction:
        return self._searchable(self.surrogate.mean_function())

    def draw(self, number: int, purpose: str = "realisation") -> BatchFunction:
        """A realisation on the model's own cube."""
        return self.surrogate.realisation(number, derive_seed(self.seed, purpose, number))

    def realisation(self, number: int) -> BatchFunction:
        return self._searchable(self.draw(number))

    def starts(self, count: int) -> Floats:
        return self.region.sample(count, derive_seed(self.seed, "starts"))

    @cached_property
    def screen(self) -> Floats:
        """Places worth a look on any realisation: all over the region, and the best designs."""
        best = np.argsort(self.dataset.sign * self.dataset.values)[:200]
        spread = self.region.sample(_SCREENED, derive_seed(self.seed, "screen"))
        return np.vstack([self.region.cube(self.dataset.designs[best]), spread])

    def promising(self, function: BatchFunction) -> Floats:
        """Starts that make it unlikely that the function's best optimum is missed."""
        return self.screen[np.argsort(function(self.screen))[:_PROMISING]]

    def designs_at(self, cube: Floats) -> Floats:
        return self.region.rounded(self.region.designs(cube))

    def in_length_scales(self, designs: Floats) -> Floats:
        """Coordinates in which an input counts as far as it matters."""
        return to_unit(self.dataset.axes, designs) / self.surrogate.length_scales

    def optima(self, numbers: Sequence[int], starts: int, anchors: Floats) -> list[Record]:
        """These realisations' optima, each matched with one of the mean's (`anchors`), or -1."""
        functions = [self.realisation(number) for number in numbers]
        every = np.vstack([self.starts(starts), self.region.cube(anchors)])
        found = [self._descend_roughly(function, every, starts) for function in functions]
        # One batch of descents on the mean serves them all.
        matches = self._matches(np.vstack([cube for cube, _, _ in found]), anchors)
        parts = np.split(matches, np.cumsum([len(cube) for cube, _, _ in found])[:-1])
        return [
            self._described(function, *each, part)
            for function, each, part in zip(functions, found, parts, strict=True)
        ]

    def _descend_roughly(
        self, function: BatchFunction, starts: Floats, even: int
    ) -> tuple[Floats, Floats, Floats]:
        """Places and costs, best first, with basins from the first `even` starts."""
        starts = np.vstack([starts, self.promising(function)])
        ends = descend(function, starts, self._simplex, _TOLERANCE, _PATIENCE)
        heads = _merge(ends.points, ends.costs)
        kept = np.unique(heads)
        kept = kept[np.argsort(ends.costs[kept])]
        basins = np.bincount(heads[:even], minlength=len(starts)) / even
        return ends.points[kept], ends.costs[kept], basins[kept]

    @cached_property
    def doubt(self) -> float:
        return self.surrogate.usual_doubt()

    def depths(self, function: BatchFunction, cube: Floats, costs: Floats) -> Floats:
        """Slightly better ground beside a roughly placed optimum is part of it, not a way out."""
        ripple = max(self.doubt, 0.01 * self.surrogate.models[0].data.scale)
        return np.maximum(optimum_depths(function, cube, costs - ripple) - ripple, 0)

    @cached_property
    def _simplex(self) -> Floats:
        """A small simplex would stall along the inputs that matter little."""
        return (0.1 * self.surrogate.length_scales[self.region.free]).clip(0.01, 0.2)

    def _described(
        self, function: BatchFunction, cube: Floats, costs: Floats, basins: Floats, matches: Ints
    ) -> Record:
        measured = np.full(len(cube), self.region.dim <= 2)
        measured[np.unique(matches, return_index=True)[1]] = True
        measured[np.flatnonzero(matches < 0)[:_MEASURED_STRAYS]] = True
        depths = np.zeros(len(cube))
        depths[measured] = self.depths(function, cube[measured], costs[measured])
        designs = self.designs_at(cube)
        return {
            "designs": designs,
            "costs": function(self.region.cube(designs)),
            "depths": depths,
            "basins": basins,
            "matches": matches,
        }

    def _matches(self, cube: Floats, anchors: Floats) -> Ints:
        """The anchor that the mean descends to from each place, if that is within reach."""
        ends = descend(self.mean, cube, self._simplex, _TOLERANCE, 2 * _PATIENCE)
        places, centres = map(self.in_length_scales, (self.designs_at(cube), anchors))
        misses, nearest = KDTree(centres).query(self.in_length_scales(self.designs_at(ends.points)))
        within_reach = np.linalg.norm(places - centres[nearest], axis=1) <= REACH
        return np.where((misses <= _SAME) & within_reach, nearest, -1)

    def anchors(self, network: Network) -> Floats:
        """The mean's optima as distinct designs, with any that its best known places lead to."""
        ends = descend(self.mean, self.promising(self.mean))
        cube = np.vstack([network.points, ends.points])
        costs = np.append(network.costs, ends.costs)
        kept = np.unique(_merge(cube, costs))
        designs = self.designs_at(cube[kept[np.argsort(costs[kept])]])
        return designs[np.sort(np.unique(designs, axis=0, return_index=True)[1])]

    def network(self, function: BatchFunction, starts: int, rules: Rules) -> Record:
        network = build_network(function, self.starts(starts), rules, self.seed)
        record: Record = {"network": networks.to_record(network), "metrics": self._metrics(network)}
        if isinstance(function, Spline):
            record["grid"] = function.values.astype(np.float32)
        return record

    def _metrics(self, network: Network) -> dict[str, float]:
        resolved = max(int((network.depths > self.surrogate.resolution()).sum()), 1)
        return {"resolved_nodes": resolved, **measure(network)}


def _merge(points: Floats, costs: Floats) -> Ints:
    """For each point, the index of the best one that it is taken to be."""
    return first_within(points, np.argsort(costs), _MERGE_RADIUS)
