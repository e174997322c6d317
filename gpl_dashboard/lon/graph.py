"""The graph quantities that metrics are read from, each computed once per network."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numba import njit

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.caching import cached_property
from gpl_dashboard.lon.grouping import join
from gpl_dashboard.lon.network import Network

_SEARCHED_TOGETHER = 2047


@dataclass(frozen=True, eq=False)
class Funnels:
    """The graph of improving moves, once connected optima of equal value are contracted."""

    # Each optimum's contracted node, which goes by its first optimum.
    groups: Ints
    # The rest are indexed by optimum, and hold for those that head a contracted node.
    is_head: Bools
    is_sink: Bools
    reaches_global: Bools
    incoming: Floats
    # The sink that always taking the likeliest improving move leads to, for every optimum.
    sinks: Ints


class Graph:
    """`sources`, `targets` and `weights` leave self-loops out."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.size = len(network)
        moves = network.sources != network.targets
        self.sources, self.targets = network.sources[moves], network.targets[moves]
        self.weights = network.weights[moves]
        self.out_degrees = np.bincount(self.sources, minlength=self.size)
        self.in_degrees = np.bincount(self.targets, minlength=self.size)

    def per_other_node(self, counts: Ints | Floats) -> Floats:
        return counts / (self.size - 1) if self.size > 1 else np.full(1, np.nan)

    @cached_property
    def assortativity(self) -> float:
        out, into = self.out_degrees[self.sources], self.in_degrees[self.targets]
        if not len(out) or not np.ptp(out) or not np.ptp(into):
            return np.nan
        return float(np.corrcoef(out, into)[0, 1])

    @cached_property
    def closeness(self) -> Floats:
        """(Nodes that reach each node)² over their total distance to it, per other node."""
        counts, distances = np.zeros((2, self.size))
        for first in range(0, self.size, _SEARCHED_TOGETHER):
            # Breadth-first search from many nodes at once, with a bit for each.
            own = np.arange(min(_SEARCHED_TOGETHER, self.size - first), dtype=np.uint64)
            reached = np.zeros((self.size, 1 + len(own) // 64), np.uint64)
            reached[first + own, own // 64] = 1 << own % 64
            for distance in count(1):
                wider = reached.copy()
                _spread(self.sources, self.targets, reached, wider)
                new = np.bitwise_count(wider ^ reached).sum(axis=1)
                if not new.any():
                    break
                counts, distances, reached = counts + new, distances + distance * new, wider
        return self.per_other_node(counts**2 / np.maximum(distances, 1))

    @cached_property
    def pagerank(self) -> Floats:
        network = self.network
        return _pagerank(self.size, network.sources, network.targets, network.weights)

    @cached_property
    def funnels(self) -> Funnels:
        costs, nodes = self.network.costs, np.arange(self.size)
        change = costs[self.targets] - costs[self.sources]
        groups = join(nodes, self.sources[change == 0], self.targets[change == 0], costs)
        sources, targets = groups[self.sources[change < 0]], groups[self.targets[change < 0]]
        weights = self.weights[change < 0]
        is_head = groups == nodes
        is_sink = is_head & (np.bincount(sources, minlength=self.size) == 0)
        reaches, sinks = is_head & self.network.is_global, nodes.copy()
        _follow(sources, targets, np.lexsort((weights, sources)), reaches, sinks)
        incoming = np.bincount(targets, weights, self.size).astype(np.float64)
        return Funnels(groups, is_head, is_sink, reaches, incoming, sinks[groups])


@njit(cache=True, nogil=True)
def _follow(sources: Ints, targets: Ints, order: Ints, reaches: Bools, sinks: Ints) -> None:
    # Nodes are numbered best first, so every improving move leads to one that is already settled.
    for edge in order:
        reaches[sources[edge]] |= reaches[targets[edge]]
        sinks[sources[edge]] = sinks[targets[edge]]


@njit(cache=True, nogil=True)
def _spread(sources: Ints, targets: Ints, reached: np.ndarray, wider: np.ndarray) -> None:
    for edge in range(len(sources)):
        for word in range(reached.shape[1]):
            wider[targets[edge], word] |= reached[sources[edge], word]


@njit(cache=True, nogil=True, error_model="numpy")
def _pagerank(size: int, sources: Ints, targets: Ints, weights: Floats) -> Floats:
    damping = 0.85
    ranks = np.full(size, 1 / size)
    # The error shrinks by the damping each time, to 1e-12 in all.
    for _ in range(170):
        passed = np.full(size, (1 - damping) / size)
        for edge in range(len(sources)):
            passed[targets[edge]] += damping * weights[edge] * ranks[sources[edge]]
        ranks = passed
    return ranks
