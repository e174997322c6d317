"""The graph quantities that metrics are read from, each computed once per network."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.lon.grouping import join
from gpl_dashboard.lon.network import Network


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
        bounds = np.append(0, np.cumsum(self.in_degrees))
        return self.per_other_node(_closeness(bounds, self.sources[np.argsort(self.targets)]))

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


@njit(cache=True, nogil=True, error_model="numpy")
def _closeness(bounds: Ints, predecessors: Ints) -> Floats:
    """(Nodes that reach each node)² over their total distance to it, by breadth-first search."""
    size = len(bounds) - 1
    scores = np.zeros(size)
    seen_by, distances, queue = np.full(size, -1), np.full(size, 0), np.full(size, 0)
    for node in range(size):
        queue[0], seen_by[node], distances[node] = node, node, 0
        done, reached, total = 0, 1, 0
        while done < reached:
            here = queue[done]
            done += 1
            for edge in range(bounds[here], bounds[here + 1]):
                other = predecessors[edge]
                if seen_by[other] != node:
                    queue[reached], seen_by[other] = other, node
                    distances[other] = distances[here] + 1
                    total += distances[other]
                    reached += 1
        if total:
            scores[node] = (reached - 1) ** 2 / total
    return scores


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
