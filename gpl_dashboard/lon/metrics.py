"""Every network metric, with its label and definition. To add one, add it to METRICS."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.lon.graph import Funnels, Graph
from gpl_dashboard.lon.network import Network

SIZE, CENTRALITY, FUNNELS = "Size and shape", "Centrality", "Funnels"
_NO_LOOPS = "Self-loops do not count."


@dataclass(frozen=True)
class Metric:
    label: str
    definition: str
    group: str
    # NaN where the metric is undefined.
    compute: Callable[[Graph], float]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def _centrality(
    key: str, name: str, meaning: str, of: Callable[[Graph], Floats]
) -> dict[str, Metric]:
    return {
        f"{key}_mean": Metric(
            f"{name}, mean",
            f"{meaning} The mean over all optima.",
            CENTRALITY,
            lambda g: of(g).mean(),
        ),
        f"{key}_max": Metric(
            f"{name}, maximum",
            f"{meaning} The largest of any optimum.",
            CENTRALITY,
            lambda g: of(g).max(),
        ),
        f"{key}_global": Metric(
            f"{name}, global optimum",
            f"{meaning} The global optimum's, or the mean if there are several.",
            CENTRALITY,
            lambda g: of(g)[g.network.is_global].mean(),
        ),
    }


def _funnel(label: str, meaning: str, of: Callable[[Funnels], float]) -> Metric:
    return Metric(
        label,
        f"{meaning} Worsening moves and self-loops are dropped, and connected optima of equal "
        "value count as one.",
        FUNNELS,
        # Where the node limit cut moves off, nodes would pass for sinks that are not.
        lambda g: np.nan if g.network.truncated else of(g.funnels),
    )


METRICS: dict[str, Metric] = {
    "nodes": Metric(
        "Optima",
        "Local optima found, those on the boundary included. A connected plateau is one.",
        SIZE,
        lambda g: g.size,
    ),
    "interior_nodes": Metric(
        "Interior optima",
        "Local optima that do not lie on a wall of the box.",
        SIZE,
        lambda g: (~g.network.on_boundary).sum(),
    ),
    "global_nodes": Metric(
        "Global optima",
        "Optima that share the best value found.",
        SIZE,
        lambda g: g.network.is_global.sum(),
    ),
    "edges": Metric(
        "Edges",
        f"Ordered pairs of optima with a move from the first to the second. {_NO_LOOPS}",
        SIZE,
        lambda g: len(g.sources),
    ),
    "density": Metric(
        "Density",
        f"Edges as a share of all ordered pairs of optima. {_NO_LOOPS}",
        SIZE,
        lambda g: _share(len(g.sources), g.size * (g.size - 1)),
    ),
    "assortativity": Metric(
        "Assortativity",
        "The correlation, over edges, between the source's out-degree and the target's in-degree. "
        f"Above 0, well-connected optima lead to each other. {_NO_LOOPS}",
        SIZE,
        lambda g: g.assortativity,
    ),
    "global_basin": Metric(
        "Global basin",
        "The share of starts that descend to a global optimum.",
        SIZE,
        lambda g: g.network.basins[g.network.is_global].sum(),
    ),
    "unseen": Metric(
        "Unseen share",
        "The estimated share of the box that drains to optima which no start reached: the share of "
        "starts whose optimum was reached only once.",
        SIZE,
        lambda g: g.network.unseen,
    ),
    **_centrality(
        "closeness",
        "Closeness",
        "One over the mean number of moves to an optimum from those that can reach it, times the "
        f"share that can. {_NO_LOOPS}",
        lambda g: g.closeness,
    ),
    **_centrality(
        "degree",
        "Degree centrality",
        f"An optimum's edges, in and out, per other optimum. {_NO_LOOPS}",
        lambda g: g.per_other_node(g.in_degrees + g.out_degrees),
    ),
    **_centrality(
        "in_degree",
        "In-degree centrality",
        f"The share of other optima that lead to an optimum; its mean is the density. {_NO_LOOPS}",
        lambda g: g.per_other_node(g.in_degrees),
    ),
    **_centrality(
        "out_degree",
        "Out-degree centrality",
        f"The share of other optima that an optimum leads to; its mean is the density. {_NO_LOOPS}",
        lambda g: g.per_other_node(g.out_degrees),
    ),
    **_centrality(
        "pagerank",
        "PageRank",
        "The share of time spent at an optimum by a walk that follows the weights and jumps at "
        "random 15% of the time; its mean is one over the number of optima. Self-loops count.",
        lambda g: g.pagerank,
    ),
    "funnels": _funnel(
        "Funnels", "Sinks: optima with no move to a better one.", lambda f: f.is_sink.sum()
    ),
    "global_funnels": _funnel(
        "Global funnels",
        "Sinks that have the best value.",
        lambda f: (f.is_sink & f.reaches_global).sum(),
    ),
    "global_strength": _funnel(
        "Global strength",
        "The weight of the edges into global sinks, as a share of the weight of all edges.",
        lambda f: _share(f.incoming[f.is_sink & f.reaches_global].sum(), f.incoming.sum()),
    ),
    "global_funnel_share": _funnel(
        "Share in a global funnel",
        "The share of optima from which some chain of moves reaches a global sink.",
        lambda f: f.reaches_global.sum() / f.is_head.sum(),
    ),
    "neutrality": _funnel(
        "Neutrality",
        "The share of optima that vanish when equal neighbours are merged.",
        lambda f: 1 - f.is_head.mean(),
    ),
}


def measure(network: Network) -> dict[str, float]:
    """Every metric. Counts are integers, and NaN means undefined."""
    graph = Graph(network)
    return {key: np.asarray(metric.compute(graph)).item() for key, metric in METRICS.items()}
