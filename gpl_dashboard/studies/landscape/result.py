"""What the Landscape study found."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats, grid_points
from gpl_dashboard.lon.coverage import unseen_optima
from gpl_dashboard.lon.descent import costs_at
from gpl_dashboard.lon.metrics import METRICS
from gpl_dashboard.lon.network import Network
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.studies.landscape import wording
from gpl_dashboard.studies.landscape.spec import LandscapeSpec
from gpl_dashboard.studies.landscape.tasks import NETWORK, repeat_name
from gpl_dashboard.studies.networks import Frame, edges_table, from_record, optima_table, to_graph
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.task import Record

if TYPE_CHECKING:
    import networkx as nx

_SLICE_SIDES = {1: 401, 2: 121}


class LandscapeResult(Result[LandscapeSpec]):
    @property
    def ready(self) -> bool:
        return NETWORK in self.records

    @cached_property
    def record(self) -> Record:
        return self.records[NETWORK]

    @cached_property
    def problem(self) -> Problem:
        return self.spec.resolve()

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.problem)

    @cached_property
    def network(self) -> Network:
        return from_record(self.record["network"])

    @property
    def metrics(self) -> dict[str, float]:
        return self.record["metrics"]

    @cached_property
    def repeats(self) -> pd.DataFrame:
        """The metrics of each finished repeat."""
        rows = [
            {"starts": count, "repeat": repeat + 1, **self.records[name]}
            for count in sorted(set(self.spec.start_counts))
            for repeat in range(self.spec.repeats)
            if (name := repeat_name(count, repeat)) in self.records
        ]
        return pd.DataFrame(rows)

    def slice_through(self, node: int, axes: tuple[int, ...]) -> Floats:
        """Costs on a grid over one or two inputs, with the others held at an optimum's."""
        varied = grid_points((_SLICE_SIDES[len(axes)],) * len(axes))
        points = np.tile(self.network.points[node], (*varied.shape[:-1], 1))
        points[..., axes] = varied
        return costs_at(self.problem.costs, points)

    def summary(self) -> list[str]:
        return wording.summary(self.problem, self.network, self.metrics, self.record["complete"])

    def warnings(self) -> list[str]:
        return wording.warnings(self.network, self.record["spike"])

    def tables(self) -> dict[str, pd.DataFrame]:
        metrics = pd.DataFrame(
            {"metric": key, "value": self.metrics.get(key), "definition": metric.definition}
            for key, metric in METRICS.items()
        )
        tables = {
            "optima": optima_table(self.network, self.frame),
            "edges": edges_table(self.network),
            "metrics": metrics,
        }
        return tables | ({"repeats": self.repeats} if len(self.repeats) else {})

    def graphs(self) -> dict[str, "nx.DiGraph"]:
        return {"network": to_graph(self.network, self.frame)}

    def findings(self) -> dict[str, Any]:
        network, names = self.network, list(self.frame.names)
        table = optima_table(network, self.frame)
        facts = table.drop(columns=["optimum", *names]).to_dict("records")
        edges = {"source": network.sources, "target": network.targets, "weight": network.weights}
        return {
            "problem": self.problem.name,
            "dim": network.dim,
            "maximise": self.problem.maximise,
            "optima": [
                {"x": x, **row} for x, row in zip(table[names].to_numpy(), facts, strict=True)
            ],
            "edges": pd.DataFrame(edges).to_dict("records"),
            "metrics": self.metrics,
            "complete": self.record["complete"],
            "starts": network.starts,
            "unconverged": network.unconverged,
            "undefined": network.undefined,
            "unseen_optima": unseen_optima(network),
            "step": network.step,
            "depth_estimated": network.depth_estimated,
            "repeats": self.repeats.to_dict("records"),
        }
