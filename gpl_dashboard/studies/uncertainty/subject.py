"""Everything that a study has found out so far about one of its problems."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.studies import networks
from gpl_dashboard.studies.networks import Frame
from gpl_dashboard.studies.task import Record
from gpl_dashboard.studies.uncertainty.ensemble import MEAN, Ensemble, Landscape


@dataclass(frozen=True, eq=False)
class Fit:
    truth: Record
    samples: int
    # From 0, among the fits of this size.
    index: int
    record: Record

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel.from_record(self.record["model"]["kernel"])

    @property
    def length_scales(self) -> Floats:
        """In the inputs' own units."""
        return self.kernel.length_scales * (self.truth["upper"] - self.truth["lower"])

    @property
    def resolution(self) -> float:
        return self.record["resolution"]

    @property
    def blind(self) -> bool:
        """Whether nothing is resolved but the fact that some optimum is the best."""
        return bool(self.resolution >= np.ptp(self.record["costs"]))

    @property
    def undercounts(self) -> bool:
        """Whether the search for optima, and not the model, limits the resolved count."""
        unfinished = self.record["truncated"] or np.median(self.values("unseen")) > 0.01
        capped = (self.values("resolved_nodes") == self.values("nodes")).any()
        return bool(unfinished and (capped or not self.record["grid"]))

    @property
    def true_count(self) -> int:
        return self.record["true_resolved_nodes"]

    @property
    def realisations(self) -> int:
        return len(self.record["optima_counts"])

    def values(self, metric: str) -> Floats:
        return np.array(self.record["metrics"][metric], dtype=float)

    @cached_property
    def interval(self) -> tuple[float, float, float]:
        """The 5th, 50th and 95th percentiles of the count of resolved optima."""
        low, middle, high = np.percentile(self.values("resolved_nodes"), [5, 50, 95]).tolist()
        return low, middle, high

    @property
    def whole_interval(self) -> tuple[int, int, int]:
        """The same in whole numbers, rounded outwards."""
        low, middle, high = self.interval
        return math.floor(low), round(middle), math.ceil(high)

    @property
    def holds(self) -> bool:
        return self.interval[0] <= self.true_count <= self.interval[2]

    def optima(self) -> list[Floats]:
        """Each realisation's resolved optima, on the unit cube."""
        return np.split(self.record["optima"], np.cumsum(self.record["optima_counts"])[:-1])


# A model holds an N × N factor, so only those on show are remembered.
@lru_cache(maxsize=2)
def ensemble_of(fit: Fit) -> Ensemble:
    return Ensemble.from_records(fit.truth, fit.record)


@lru_cache(maxsize=16)
def landscape_of(fit: Fit, number: int) -> Landscape | None:
    """A realisation, or `MEAN`. None if it is neither kept nor quick to draw again."""
    if fit.record["grid"]:
        return next(ensemble_of(fit).landscapes([number]))
    kept = fit.record["networks"][number - MEAN :]
    return Landscape.without_grid(networks.from_record(kept[0])) if kept else None


@dataclass(frozen=True, eq=False)
class Subject:
    label: str
    truth: Record
    # The fits that are done, by sample size, smallest first. No size is without one.
    sizes: Mapping[int, Sequence[Fit]]

    @property
    def dim(self) -> int:
        return len(self.truth["lower"])

    @property
    def fits(self) -> list[Fit]:
        return [fit for fits in self.sizes.values() for fit in fits]

    @cached_property
    def frame(self) -> Frame:
        lower, upper, sign = (self.truth[key] for key in ("lower", "upper", "sign"))
        names = [f"x{axis + 1}" for axis in range(self.dim)]
        return Frame(names, lambda unit: lower + unit * (upper - lower), lambda costs: sign * costs)

    @cached_property
    def landscape(self) -> Landscape:
        network = networks.from_record(self.truth["network"])
        return Landscape(network, self.truth["grid"], self.truth["depths"])

    def typical_fit(self, samples: int) -> Fit:
        """The one with the median resolution."""
        ranked = sorted(self.sizes[samples], key=lambda fit: fit.resolution)
        return ranked[len(ranked) // 2]

    def values(self, samples: int, metric: str) -> Floats:
        """By fit, then by realisation."""
        return np.array([fit.values(metric) for fit in self.sizes[samples]])

    def mean_values(self, samples: int, metric: str) -> list[Any]:
        return [fit.record["mean_metrics"][metric] for fit in self.sizes[samples]]

    def true_value(self, samples: int, metric: str) -> float:
        """The true count of resolved optima depends on the fit, so that is the fits' median."""
        if metric == "resolved_nodes":
            return float(np.median([fit.true_count for fit in self.sizes[samples]]))
        return self.truth["metrics"][metric]


def split_variance(values: Floats) -> tuple[float, float]:
    """The variance between rows and within them, by one-way analysis of variance.

    Undefined values are left out. NaN means that there are too few rows, or columns, to tell.
    """
    groups = [row[np.isfinite(row)] for row in values if np.isfinite(row).any()]
    sizes = np.array([len(group) for group in groups])
    if sizes.sum() <= len(groups):
        return np.nan, np.nan
    # Metrics that are equal but for rounding have no variance to split.
    pooled = np.concatenate(groups)
    groups = [group * (np.ptp(pooled) > 1e-9 * np.abs(pooled).max()) for group in groups]
    within = sum(len(group) * group.var() for group in groups) / (sizes.sum() - len(groups))
    if len(groups) < 2:
        return np.nan, within
    means = np.array([group.mean() for group in groups])
    among = sizes @ (means - np.average(means, weights=sizes)) ** 2 / (len(groups) - 1)
    typical_size = (sizes.sum() - sizes @ sizes / sizes.sum()) / (len(groups) - 1)
    return max((among - within) / typical_size, 0.0), within
