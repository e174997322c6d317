"""What a comparison found."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Bools
from gpl_dashboard.comparison.agreement import REAL_RATIO, neighbours_kept, rank_correlation
from gpl_dashboard.comparison.goodness import POOR_R2
from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.studies.compare.paper import published_nmse
from gpl_dashboard.studies.compare.picture import Picture
from gpl_dashboard.studies.compare.spec import CompareSpec
from gpl_dashboard.studies.compare.surfaces import MeanSurface
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.task import Record

_MEASURES = ("r2", "nmse", "rmse", "log_likelihood", "length_scale", "signal", "noise")
# The rank correlation between two sizes' distances at which the picture counts as settled.
SETTLED = 0.95


class CompareResult(Result[CompareSpec]):
    @cached_property
    def sizes(self) -> list[int]:
        """The sample sizes that are done, smallest first."""
        return [
            size
            for size in self.spec.samples
            if f"fits/{size}" in self.records
            and all(f"maps/{size}/{view}" in self.records for view in VIEWS)
        ]

    @property
    def ready(self) -> bool:
        return "problems" in self.records and bool(self.sizes)

    @cached_property
    def problems(self) -> list[dict[str, Any]]:
        return self.records["problems"]["problems"]

    @cached_property
    def labels(self) -> list[str]:
        return [problem["label"] for problem in self.problems]

    @property
    def dim(self) -> int:
        return len(self.problems[0]["lower"])

    @cached_property
    def pictures(self) -> dict[tuple[int, str], Picture]:
        return {
            (size, view): Picture(self.records, size, view, self.spec.resamples, self.poor(size))
            for size in self.sizes
            for view in VIEWS
        }

    @cached_property
    def _models(self) -> dict[int, Record]:
        return {size: self.records[f"fits/{size}"] for size in self.sizes}

    def poor(self, size: int) -> Bools:
        return np.array([fit["poor"] for fit in self._models[size]["fits"]])

    def surface(self, size: int, problem: int) -> MeanSurface:
        fit = self._models[size]["fits"][problem]
        sample = self._models[size]["samples"][fit["sample"]]
        coefficients = sample["coefficients"][fit["row"]]
        return MeanSurface(self.problems[problem], fit, sample["points"], coefficients)

    def fits(self, size: int) -> pd.DataFrame:
        stored = pd.DataFrame(self._models[size]["fits"])
        table = stored[["samples", *_MEASURES, "poor"]].copy()
        table.insert(0, "problem", self.labels)
        # A constant has no length scale.
        table.loc[stored["scale"] == 0, "length_scale"] = np.nan
        published = [published_nmse(problem["name"], self.dim) for problem in self.problems]
        if np.isfinite(published).any():
            table.insert(4, "published_nmse", published)
        return table

    def nearest(self, size: int) -> pd.DataFrame:
        table = pd.DataFrame({"problem": self.labels})
        for view in VIEWS:
            others = self.pictures[size, view].neighbours[:, 0]
            table[f"nearest_by_{view}"] = [self.labels[other] for other in others]
        return table.join(self.fits(size)[["r2", "poor"]])

    def settling(self) -> pd.DataFrame:
        """How each size's distances agree with those of the size before."""
        rows = []
        for smaller, size in pairwise(self.sizes):
            for view in VIEWS:
                both = self.pictures[smaller, view].distances, self.pictures[size, view].distances
                rows.append(
                    (view, smaller, size, rank_correlation(*both), neighbours_kept(*both, 1))
                )
        columns = ["view", "from_samples", "to_samples", "rank_correlation", "same_nearest"]
        return pd.DataFrame(rows, columns=columns)

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"nearest": self.nearest(self.sizes[-1])}
        fits = pd.concat([self.fits(size) for size in self.sizes], ignore_index=True)
        tables["fits"] = fits.drop_duplicates(["problem", "samples"], ignore_index=True)
        for (size, view), picture in self.pictures.items():
            ending = view if len(self.spec.samples) == 1 else f"{view}-{size}"
            for kind, matrix in (("divergence", picture.divergence), ("excess", picture.excess)):
                if matrix is not None:
                    table = tables[f"{kind}-{ending}"] = pd.DataFrame(matrix, columns=self.labels)
                    table.insert(0, "problem", self.labels, allow_duplicates=True)
        if len(self.sizes) > 1:
            tables["settling"] = self.settling()
        return tables

    def findings(self) -> dict[str, Any]:
        return {
            "problems": [problem["name"] for problem in self.problems],
            "labels": self.labels,
            "sizes": [self._findings_at(size) for size in self.sizes],
            "settling": self.settling().to_dict("records"),
        }

    def _findings_at(self, size: int) -> dict[str, Any]:
        pictures = {view: self.pictures[size, view] for view in VIEWS}
        found = {
            "samples": size if self.spec.problems else None,
            "fits": self.fits(size).to_dict("records"),
            "divergence": {view: picture.divergence for view, picture in pictures.items()},
            "maps": {view: picture.maps["all"] for view, picture in pictures.items()},
        }
        found["resampling"] = {
            view: {"divergence": picture.crossed, "real": _real(picture.excess)}
            for view, picture in pictures.items()
            if picture.excess is not None
        }
        return found

    def summary(self) -> list[str]:
        return self._summary

    @cached_property
    def _summary(self) -> list[str]:
        size = self.sizes[-1]
        lines = [self._likeness(size), self._quality(size)]
        verdicts = []
        for view in VIEWS:
            if (excess := self.pictures[size, view].excess) is not None:
                pairs = excess[np.triu_indices(len(excess), 1)]
                if checked := np.count_nonzero(~np.isnan(pairs)):
                    verdicts.append(f"{np.sum(pairs > REAL_RATIO):,} in {view}")
        if verdicts:
            lines.append(
                f"Pairs that differ by more than resampling does, out of {checked:,}: "
                f"{_listed(verdicts)}."
            )
        last = self.settling().tail(len(VIEWS)).dropna()
        if len(last):
            moving = last["view"][last["rank_correlation"] < SETTLED].tolist()
            state = f"is still changing in {_listed(moving)}" if moving else "has settled"
            lines.append(f"From {self.sizes[-2]:,} to {size:,} samples the picture {state}.")
        return lines

    def _likeness(self, size: int) -> str:
        values, structure = self.pictures[size, "values"], self.pictures[size, "structure"]
        if not values.divergence.any():
            return f"{_listed(self.labels)} are identical on this sample."
        if len(self.labels) == 2:
            gaps = [f"{self.pictures[size, v].divergence[0, 1]:.3g} in {v}" for v in VIEWS]
            return f"{_listed(self.labels)} diverge by {_listed(gaps)}; 0 would mean identical."
        named = [
            label + " (poor fit)" * bool(poor)
            for label, poor in zip(self.labels, self.poor(size), strict=True)
        ]
        by_values, by_structure = (
            _listed([named[problem] for problem in picture.closest_pair])
            for picture in (values, structure)
        )
        aside = ["identical problems"] * bool(np.triu(values.divergence == 0, 1).any())
        aside += ["poor fits"] * bool(values.poor.any() and np.sum(~values.poor) > 1)
        opening = f"Leaving aside {_listed(aside)}, the" if aside else "The"
        pairs = f"in values are {by_values}, and in structure {by_structure}"
        if by_values == by_structure:
            pairs = f"in both values and structure are {by_values}"
        return f"{opening} closest two {pairs}."

    def _quality(self, size: int) -> str:
        good, count = int(np.sum(~self.poor(size))), len(self.labels)
        share = (
            f"{good} of the {count}" if good < count else "Both" if count == 2 else f"All {count}"
        )
        where = f" on {size:,} samples" if not self.spec.tables else ""
        return (
            f"{share} models{where} in {self.dim}-D predict unseen points well "
            f"(R² of at least {POOR_R2:g})."
        )

    def warnings(self) -> list[str]:
        size, labels = self.sizes[-1], np.array(self.labels)
        found = []
        if (poor := self.poor(size)).any():
            found.append(
                f"Poor fits, marked ✕ in the plots: {_listed(labels[poor].tolist())}. Their "
                "divergences describe the models more than the problems; more samples may help."
            )
        if constant := labels[[fit["scale"] == 0 for fit in self._models[size]["fits"]]].tolist():
            found.append(f"Constant on this sample, so without a likelihood: {_listed(constant)}.")
        if self.spec.tables and self.spec.resamples:
            found.append("Tables cannot be sampled again, so the resampling check leaves them out.")
        return found + list(self.records["problems"]["notes"])


def _real(excess: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(excess), None, excess > REAL_RATIO)  # type: ignore[call-overload]


def _listed(words: Sequence[str], most: int = 5) -> str:
    *first, last = (
        words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1} more"]
    )
    return f"{', '.join(first)} and {last}" if first else last
