"""The two rules for leaving an optimum."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from gpl_dashboard.arrays import Floats
from gpl_dashboard.lon.descent import mirror
from gpl_dashboard.lon.network import Rules

_LONE_STEP = 0.1
_SKETCH = 10


def default_step(points: Floats, edge_rule: str) -> float:
    """The mean distance from an optimum to its nearest, or for pivots to any other."""
    if len(points) < 2:
        return _LONE_STEP
    if edge_rule == "pivot":
        # Every pair of some 2,000 optima pins the mean down well enough.
        return float(pdist(points[:: 1 + len(points) // 2000]).mean())
    return float(KDTree(points).query(points, [2])[0].mean())


def tries_per_node(rules: Rules, nodes: int, dim: int) -> int:
    """A network that is past the node limit from the outset gets only a sketch of its edges."""
    tries = rules.escapes if nodes <= rules.most_nodes(dim) else min(rules.escapes, _SKETCH)
    return min(tries, 2**dim) if rules.edge_rule == "pivot" else tries


def leave(
    points: Floats, rules: Rules, step: float, tries: int, random: np.random.Generator
) -> tuple[Floats, Floats | float]:
    """The starts and first simplices of `tries` descents from each of the optima in turn."""
    dim = points.shape[1]
    origins = np.repeat(points, tries, axis=0)
    if rules.edge_rule == "escape":
        starts = mirror(origins + random.uniform(-step, step, origins.shape))
        return starts, rules.sizes(starts)
    patterns = np.concatenate([random.choice(2**dim, tries, replace=False) for _ in points])
    signs = 2 * (patterns[:, None] >> np.arange(dim) & 1) - 1
    return origins, step * signs
