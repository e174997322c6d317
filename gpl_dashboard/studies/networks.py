"""Networks as records, and as tables and graphs in the user's units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats
from gpl_dashboard.lon.network import Network
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.studies.task import Record

if TYPE_CHECKING:
    import networkx as nx

OPTIMA_HELP = {
    "optimum": "Its rank: 1 is the best.",
    "basin": "The share of starts that descend to it.",
    "depth": "The climb needed to reach a better optimum. A global optimum's is the function's "
    "range. Above two dimensions it is an estimate, which errs on the deep side.",
    "global": "Whether it has the best value found.",
    "on_boundary": "Whether it lies on a wall of the box.",
    "plateau": "Whether it stands for a connected region of equal values.",
}


@dataclass(frozen=True, eq=False)
class Frame:
    """How the unit cube and its costs appear to the user."""

    names: Sequence[str]
    # From rows of points on the unit cube to rows with one column for each name.
    to_inputs: Callable[[Floats], Floats]
    # From costs to values. It may be any monotonic map.
    to_values: Callable[[Floats], Floats]
    value_name: str = "f"
    # The inputs that are drawn on a logarithmic axis.
    logarithmic: Sequence[str] = ()

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """For networks built on `problem.costs`, or on a model of them."""
        names = [f"x{axis + 1}" for axis in range(problem.dim)]
        blur = 2e-8 * (problem.upper - problem.lower) * (problem.lower * problem.upper <= 0)

        def to_inputs(points: Floats) -> Floats:
            # Digits beyond a descent's precision would make a zero look like something else.
            places = problem.to_box(points)
            return np.where(np.abs(places) < blur, 0.0, places)

        return cls(names, to_inputs, lambda costs: problem.sign * costs + 0.0)

    def depths(self, network: Network) -> Floats:
        rims = self.to_values(network.costs + network.depths)
        return np.abs(rims - self.to_values(network.costs))


def to_record(network: Network) -> Record:
    return {field.name: getattr(network, field.name) for field in fields(network)}


def from_record(record: Record) -> Network:
    return Network(**record)


def optima_table(network: Network, frame: Frame) -> pd.DataFrame:
    """Best first, indexed by node. People see ranks that start at 1."""
    places = pd.DataFrame(frame.to_inputs(network.points), columns=list(frame.names))
    places.insert(0, "optimum", places.index + 1, allow_duplicates=True)
    facts = {
        "basin": network.basins,
        "depth": frame.depths(network),
        "global": network.is_global,
        "on_boundary": network.on_boundary,
        "plateau": network.plateau,
    }
    values = pd.Series(frame.to_values(network.costs), name=frame.value_name)
    return pd.concat([places, values, pd.DataFrame(facts)], axis=1)


def edges_table(network: Network) -> pd.DataFrame:
    """Ends are ranks, as in the table of optima. Self-loops are included."""
    return pd.DataFrame(
        {"from": network.sources + 1, "to": network.targets + 1, "probability": network.weights}
    )


def to_graph(network: Network, frame: Frame) -> "nx.DiGraph":
    """Nodes are numbered from 0, best first, and carry the columns of the table of optima."""
    import networkx as nx

    graph = nx.DiGraph(step=network.step, starts=network.starts)
    table = optima_table(network, frame)
    rows = table.itertuples(index=False, name=None)
    graph.add_nodes_from(enumerate(dict(zip(table.columns, row, strict=True)) for row in rows))
    edges = network.sources.tolist(), network.targets.tolist(), network.weights.tolist()
    graph.add_weighted_edges_from(zip(*edges, strict=True))
    return graph
