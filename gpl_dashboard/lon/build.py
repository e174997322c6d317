"""From starts to a network."""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, Ints
from gpl_dashboard.lon.atlas import Atlas
from gpl_dashboard.lon.depth import optimum_depths
from gpl_dashboard.lon.descent import Descents, descend
from gpl_dashboard.lon.edges import default_step, leave, tries_per_node
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.relief import Relief

DEFAULT_RULES = Rules()


def build_network(
    function: BatchFunction,
    starts: Floats,
    rules: Rules = DEFAULT_RULES,
    seed: int = 0,
    relief: Relief | None = None,
) -> Network:
    """In 1-D and 2-D, depths are read from `relief` if it is given, to save tabulating."""
    descents = descend(function, starts, rules.sizes(starts))
    atlas = Atlas(function, starts.shape[1], rules.smooth)
    return connect(atlas, descents, atlas.file(descents), rules, seed, relief)[0]


def connect(
    atlas: Atlas,
    descents: Descents,
    filed: Ints,
    rules: Rules,
    seed: int,
    relief: Relief | None = None,
) -> tuple[Network, Ints]:
    """Leave every node, and every node that this finds. Also gives the node of each mark."""
    random = np.random.default_rng(seed)
    optima, node_of = atlas.optima(filed)
    step = rules.step or default_step(optima.points, rules.edge_rule)
    tries = tries_per_node(rules, len(optima), optima.dim)
    sketched = tries < tries_per_node(rules, 1, optima.dim)
    origins, arrivals = np.empty((2, 0), dtype=np.int64)
    while len(waiting := np.setdiff1d(np.arange(len(optima)), node_of[origins[::tries]])):
        nodes, a_mark = np.unique(node_of, return_index=True)
        origins = np.append(origins, np.repeat(a_mark[nodes >= 0][waiting], tries))
        moves = leave(optima.points[waiting], rules, step, tries, random)
        known = len(atlas.groups)
        arrivals = np.append(arrivals, atlas.follow(*moves, rules.most_nodes(optima.dim)))
        if len(atlas.groups) > known:
            optima, node_of = atlas.optima(filed)

    sources, targets = node_of[origins], node_of[arrivals]
    arrived = (sources >= 0) & (targets >= 0)
    undefined = int(np.isinf(descents.costs).sum())
    network = Network(
        optima.points,
        optima.costs,
        optima.basins,
        optima.on_boundary,
        optima.plateau,
        optimum_depths(atlas.function, optima.points, optima.costs, relief),
        *_weigh(sources[arrived], targets[arrived], len(optima)),
        step=step,
        starts=len(filed),
        unconverged=int((optima.labels < 0).sum()) - undefined,
        undefined=undefined,
        escapes=tries,
        lost=float(1 - arrived.mean()),
        truncated=sketched or (atlas.full and bool(arrived.mean() < 0.99)),
        best_confirmed=atlas.best_confirmed,
    )
    return network, node_of


def _weigh(sources: Ints, targets: Ints, nodes: int) -> tuple[Ints, Ints, Floats]:
    """Count repeated moves as probabilities. A node with no move to its name stays where it is."""
    stranded = np.flatnonzero(np.bincount(sources, minlength=nodes) == 0)
    moves = np.append(sources * nodes + targets, stranded * (nodes + 1))
    pairs, counts = np.unique(moves, return_counts=True)
    sources, targets = np.divmod(pairs, nodes)
    return sources, targets, counts / np.bincount(sources, counts)[sources]
