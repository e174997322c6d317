"""What a comparison found."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Bools
from gpl_dashboard.comparison.agreement import REAL_RATIO, neighbours_kept, rank_correlation
from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.problems.families import FAMILIES
from gpl_dashboard.studies.compare import wording
from gpl_dashboard.studies.compare.paper import published_nmse, whole_families
from gpl_dashboard.studies.compare.picture import Picture
from gpl_dashboard.studies.compare.spec import CompareSpec
from gpl_dashboard.studies.compare.surfaces import MeanSurface
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.task import Record

_MEASURES = ("r2", "nmse", "rmse", "log_likelihood", "length_scale", "signal", "noise")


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

    @cached_property
    def kin(self) -> list[str]:
        """Each problem's family, or its BBOB function as "f15", or else nothing."""
        found = []
        for problem in self.problems[: len(self.problems) - len(self.spec.tables)]:
            head, _, rest = problem["name"].partition(":")
            function = f"f{rest.partition(':')[0]}" if head == "bbob" else ""
            found.append(head if head in FAMILIES else function)
        return found + [""] * len(self.spec.tables)

    @cached_property
    def families(self) -> dict[str, list[int]]:
        return whole_families([problem["name"] for problem in self.problems])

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
        return wording.summary(self)

    def warnings(self) -> list[str]:
        return wording.warnings(self)


def _real(excess: np.ndarray) -> np.ndarray:
    verdicts = (excess > REAL_RATIO).astype(object)
    verdicts[np.isnan(excess)] = None
    return verdicts
