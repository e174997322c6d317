"""A function's network, with a second, independent search for the optima that the starts missed.

A simplex steps over ripples smaller than itself, and could then find the same few optima every time.
So scouts descend with a tiny one: from each pit of a grid, or from random points above 2-D.
"""

from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, Ints
from gpl_dashboard.lon.atlas import Atlas
from gpl_dashboard.lon.build import connect
from gpl_dashboard.lon.depth import tabulate, watersheds
from gpl_dashboard.lon.descent import Descents, descend
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.restarts import axis_changes

_SCOUT_SIZE = 6e-4
_MOST_PITS = 6000


@dataclass(frozen=True, eq=False)
class Survey:
    network: Network
    # Whether nothing hints at optima beyond those found.
    complete: bool
    # Whether the function leaps up on both sides of the best optimum, as it does at a pole.
    spike: bool
    # In 1-D and 2-D: costs on a grid, and the node that each grid point drains to, or -1.
    grid: Floats | None
    drainage: Ints | None


def survey(function: BatchFunction, descents: Descents, rules: Rules, seed: int) -> Survey:
    """`descents` are those from the starts, which alone decide the basins."""
    count, dim = descents.points.shape
    atlas = Atlas(function, dim)
    filed = atlas.file(descents)
    grid = drainage = None
    if dim <= 2:
        grid = tabulate(function, dim)
        sheds, pits = watersheds(grid)
        lowest = np.argsort(grid.ravel()[pits], kind="stable")[:_MOST_PITS]
        posts = np.column_stack(np.unravel_index(pits[lowest], grid.shape)) / (len(grid) - 1)
    else:
        posts = np.random.default_rng([seed, 1]).random((max(20, count // 10), dim))
    scouted = atlas.file(descend(function, posts, _SCOUT_SIZE))
    network, node_of = connect(atlas, descents, filed, rules, seed, grid)

    sightings = np.bincount(node_of[scouted] + 1, minlength=len(network) + 1)[1:]
    astray = False
    if grid is not None:
        pit_nodes = np.full(len(pits), -1)
        pit_nodes[lowest] = node_of[scouted]
        drainage = np.where(np.isfinite(grid), pit_nodes[sheds], -1)
        astray = (drainage[np.isfinite(grid)] < 0).mean() > 0.01 or len(pits) > _MOST_PITS
        # The grid looks everywhere, so an optimum that it shows was not found by luck.
        sightings *= 2
    lucky = network.hits + sightings < 2
    doubts = [astray, network.truncated, lucky.any(), network.unconverged > 0.01 * count]
    leaps = axis_changes(function, network.points[:1], network.costs[:1], 1e-9).min(axis=1)
    spike = not network.plateau[0] and ((leaps > 0.01 * atlas.spread) & (leaps < np.inf)).any()
    return Survey(network, not any(doubts), bool(spike and atlas.spread), grid, drainage)
