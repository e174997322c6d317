"""What Analyse found."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.studies import networks
from gpl_dashboard.studies.analyse import tables, wording
from gpl_dashboard.studies.analyse.region import Region
from gpl_dashboard.studies.analyse.scales import Scale
from gpl_dashboard.studies.analyse.spec import AnalyseSpec
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.task import Record

if TYPE_CHECKING:
    import networkx as nx


class AnalyseResult(Result[AnalyseSpec]):
    @property
    def ready(self) -> bool:
        return all(name in self.records for name in ("data", "fit", "validation"))

    def part(self, name: str) -> Record:
        """Empty if the task is not done, or had nothing to say under an unreliable verdict."""
        return self.records.get(name, {})

    @cached_property
    def dataset(self) -> Dataset:
        return Dataset.from_record(self.records["data"])

    @cached_property
    def scale(self) -> Scale:
        return Scale(**self.records["fit"]["scale"])

    @cached_property
    def validation(self) -> Record:
        # A run stored without a widening was computed without one.
        return {"widening": 1.0} | self.records["validation"]

    @property
    def trusted(self) -> bool:
        return self.validation["verdict"] != "unreliable"

    @cached_property
    def frame(self) -> networks.Frame:
        dataset = self.dataset
        return networks.Frame(
            dataset.names,
            Region(dataset.axes, dataset.mixtures).designs,
            self.scale.to_values,
            dataset.objective,
            [axis.name for axis in dataset.axes if axis.log],
        )

    @cached_property
    def resolution(self) -> float:
        """In the objective's units. On a logarithmic scale, that near the best value."""
        best = self.scale.to_costs(self.dataset.values).min()
        depth = self.validation["widening"] * self.records["fit"]["resolution"]
        ends = self.scale.to_values(best + np.array([0, depth]))
        return float(np.ptp(ends))

    @cached_property
    def realised_networks(self) -> list[Record]:
        names = [name for name in self.records if name.startswith("networks/")]
        names.sort(key=lambda name: int(name.partition("/")[2]))
        return [each for name in names for each in self.records[name].get("networks", ())]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """One row for each realisation's network."""
        return pd.DataFrame([each["metrics"] for each in self.realised_networks], dtype=float)

    @cached_property
    def truncated(self) -> list[bool]:
        """Whether the node limit cut each realisation's network short."""
        return [networks.from_record(each["network"]).truncated for each in self.realised_networks]

    def summary(self) -> list[str]:
        dataset = self.dataset
        lines = [wording.verdict(dataset, self.validation)]
        if not self.trusted:
            return [*lines, *wording.advice(dataset, self.validation, self.scale)]
        if candidates := self.part("candidates"):
            lines += wording.optima(dataset, candidates, self.resolution)
        return lines

    def warnings(self) -> list[str]:
        return [
            *self.dataset.notes,
            *wording.doubts(self.dataset, self.validation),
            *wording.gaps(self.part("mean")),
            *wording.cautions(
                self.dataset, self.part("candidates"), self.part("next"), self.spec.batch
            ),
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        dataset, found = self.dataset, {}
        if candidates := self.part("candidates"):
            found["optima"] = tables.optima(dataset, candidates)
        if suggested := self.part("next"):
            found["next"] = tables.to_fill_in(dataset, suggested)
        found["validation"] = tables.validation(dataset, self.validation)
        if importance := self.part("importance"):
            found["inputs"] = tables.inputs(dataset, importance)
        if self.part("similar").get("names"):
            found["similar"] = tables.similar(self.part("similar"))
        if self.realised_networks:
            metrics = self.metrics.assign(truncated=self.truncated).rename(lambda row: row + 1)
            found["metrics"] = metrics.reset_index(names="realisation")
        if dataset.left_out:
            found["left_out"] = tables.left_out(dataset)
        return found

    def graphs(self) -> dict[str, "nx.DiGraph"]:
        if not (mean := self.part("mean")):
            return {}
        return {"mean": networks.to_graph(networks.from_record(mean["network"]), self.frame)}

    def findings(self) -> dict[str, Any]:
        dataset, checked = self.dataset, self.validation
        return {
            "rows": len(dataset.rows),
            "designs": len(dataset.designs),
            "inputs": dataset.names,
            "objective": dataset.objective,
            "direction": "maximise" if dataset.maximise else "minimise",
            "log_inputs": list(self.frame.logarithmic),
            "mixtures": [
                {
                    "inputs": [dataset.names[part] for part in sorted(mixture.parts)],
                    "total": mixture.total,
                }
                for mixture in dataset.mixtures
            ],
            "left_out": [{"row": row, "reason": reason} for row, reason in dataset.left_out],
            "scale": self.scale.kind,
            "kernels": [model["kernel"]["name"] for model in self.records["fit"]["models"]],
            "cv": {key: checked[key] for key in ("r2", "coverage90", "rmse", "folds", "widening")},
            "verdict": checked["verdict"],
            "resolution": self.resolution,
            "optima": self._optima(),
            "importance": self.part("importance").get("mean"),
            "metrics": self.metrics.to_dict("list"),
            "truncated": self.truncated,
            "next": self._suggestions(),
            "similar": self.part("similar").get("names", []),
        }

    def _as_typed(self, design: np.ndarray) -> list[float]:
        pairs = zip(self.dataset.axes, design.tolist(), strict=True)
        return [int(amount) if axis.integer else amount for axis, amount in pairs]

    def _optima(self) -> list[dict[str, Any]]:
        found = self.part("candidates")
        return [
            {
                "x": self._as_typed(design),
                "f": found["predictions"][0, at],
                "interval90": found["predictions"][1:, at],
                "support": found["support"][at],
                "p_best": found["p_best"][at],
                "basin": found["basins"][at],
                "depth": found["depths"][at],
                "nearest_row": tables.first_rows(self.dataset)[found["nearest"][at]],
                "far_from_data": found["far"][at],
                "near_failure": found["near_failure"][at],
            }
            for at, design in enumerate(found.get("designs", ()))
        ]

    def _suggestions(self) -> list[dict[str, Any]]:
        found = self.part("next")
        return [
            {
                "x": self._as_typed(design),
                "f": found["predictions"][0, at] if self.trusted else None,
            }
            for at, design in enumerate(found.get("designs", ()))
        ]
