"""A local optima network, and the rules that one is built by."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from gpl_dashboard.arrays import Bools, Floats, Ints


class Rules(BaseModel):
    """Lengths are shares of each input's range."""

    model_config = ConfigDict(frozen=True)

    edge_rule: Literal["escape", "pivot"] = "escape"
    simplex: Literal["range", "coordinate"] = "range"
    simplex_size: float = 0.01
    # None takes the step from the distances between the optima.
    step: float | None = None
    escapes: int = 100
    # Escapes add no nodes past this many. None chooses by dimension.
    node_limit: int | None = None
    # Whether the function is known to have no cusps, so that optima need less polish.
    smooth: bool = False
    # The user's lower and upper bounds, which only the "coordinate" simplex depends on.
    box: tuple[tuple[float, ...], tuple[float, ...]] | None = None

    def sizes(self, starts: Floats) -> float | Floats:
        """The first simplex's signed extent along each axis."""
        if self.simplex == "range":
            return self.simplex_size
        lower, upper = np.array(self.box or (0.0, 1.0))
        coordinates = lower + starts * (upper - lower)
        return np.where(coordinates == 0, 0.025, 0.05 * coordinates) / (upper - lower)

    def most_nodes(self, dim: int) -> int:
        # A descent's work grows about as the square of the dimension.
        return self.node_limit or max(100, min(2000, 10_000 // dim**2))


@dataclass(frozen=True, eq=False)
class Nodes:
    """Optima on the unit cube, best first. Those that are equally good have identical costs."""

    points: Floats
    costs: Floats
    # The share of all starts that descended to each.
    basins: Floats
    on_boundary: Bools
    plateau: Bools

    def __len__(self) -> int:
        return len(self.costs)

    @property
    def dim(self) -> int:
        return self.points.shape[1]

    @property
    def is_global(self) -> Bools:
        return self.costs == self.costs[0]


@dataclass(frozen=True, eq=False)
class Optima(Nodes):
    # The node that each start descended to, or -1.
    labels: Ints


@dataclass(frozen=True, eq=False)
class Network(Nodes):
    depths: Floats
    # Edges, self-loops included. The weights out of each node sum to 1.
    sources: Ints
    targets: Ints
    weights: Floats
    step: float
    starts: int
    # Starts that reached no confirmed optimum, and those where the function is undefined.
    unconverged: int = 0
    undefined: int = 0
    # Descents tried from each node, and the share of them that ended at no node.
    escapes: int = 0
    lost: float = 0.0
    # Whether the node limit cut the moves tried, or cut off more than one in a hundred.
    truncated: bool = False
    # False if even the best point found did not hold up as an optimum.
    best_confirmed: bool = True

    @property
    def depth_estimated(self) -> bool:
        return self.dim > 2

    @property
    def hits(self) -> Ints:
        return np.rint(self.basins * self.starts).astype(np.int64)

    @property
    def unseen(self) -> float:
        """Good and Turing's estimate of the share of the box that drains to optima no start hit."""
        return float((self.hits == 1).sum() / self.starts)
