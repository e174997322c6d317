"""A function's network, with a second, independent search for the optima that the starts missed.

A simplex steps over ripples smaller than itself, and could then find the same few optima each time.
So scouts descend with a tiny one: from each pit of a grid, or from random points above 2-D, and
from all around each optimum, where a twin too close for the grid would lie.
"""

from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, Ints
from gpl_dashboard.lon.atlas import Atlas
from gpl_dashboard.lon.build import connect
from gpl_dashboard.lon.depth import relief_of
from gpl_dashboard.lon.descent import Descents, descend, mirror
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.restarts import axis_changes

_SCOUT_SIZE = 6e-4
_MOST_PITS, _PITS_IF_TOO_MANY = 6000, 500
_SCOUTS_AROUND, _AROUND = 16, 0.01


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
    random = np.random.default_rng([seed, 1])
    atlas = Atlas(function, dim, rules.smooth)
    filed = atlas.file(descents)
    relief = grid = drainage = None
    if dim <= 2:
        relief = relief_of(function, dim)
        grid, sheds, pits = relief.grid, relief.watersheds, relief.pits
        lowest = np.argsort(grid.ravel()[pits], kind="stable")
        lowest = lowest[: _MOST_PITS if len(pits) <= _MOST_PITS else _PITS_IF_TOO_MANY]
        posts = np.column_stack(np.unravel_index(pits[lowest], grid.shape)) / (len(grid) - 1)
    else:
        posts = random.random((max(20, count // 10), dim))
    # Where the starts have shown the count to be out of reach, scouts would only add to the work.
    hopeless = len(np.unique(atlas.groups)) > rules.most_nodes(dim) and _lonely(atlas, filed) > 0.15
    size = _SCOUT_SIZE if grid is None else min(_SCOUT_SIZE, 0.5 / len(grid))
    scouted = atlas.file(descend(function, posts, size), 0 if hopeless else np.inf)
    centres = np.repeat(atlas.optima(filed)[0].points, _SCOUTS_AROUND, axis=0)
    crowded = len(centres) > _SCOUTS_AROUND * rules.most_nodes(dim)
    if not crowded:
        posts = mirror(centres + random.uniform(-_AROUND, _AROUND, centres.shape))
        atlas.file(descend(function, posts, _SCOUT_SIZE), rules.most_nodes(dim))
    network, node_of = connect(atlas, descents, filed, rules, seed, relief)

    sightings = np.bincount(node_of[scouted] + 1, minlength=len(network) + 1)[1:]
    doubts = [hopeless, crowded, network.unconverged > 0.01 * count]
    if grid is not None:
        pit_nodes = np.full(len(pits), -1)
        pit_nodes[lowest] = node_of[scouted]
        drainage = np.where(np.isfinite(grid), pit_nodes[sheds], -1)
        doubts.append((drainage[np.isfinite(grid)] < 0).mean() > 0.01 or len(pits) > _MOST_PITS)
        # On a line every pit is an optimum, so two with one node were too close to tell apart.
        doubts.append(dim == 1 and (sightings[~network.plateau] > 1).any())
        # If the grid misses some optima that were found, it may miss others.
        doubts.append((sightings[~network.plateau] == 0).any())
        # The grid looks everywhere, so an optimum that it shows was not found by luck.
        sightings *= 2
    doubts += [(network.hits + sightings < 2).any(), atlas.full and network.lost > 0]
    leaps = axis_changes(function, network.points[:1], network.costs[:1], 1e-9).min(axis=1)
    spike = not network.plateau[0] and ((leaps > 0.01 * atlas.spread) & (leaps < np.inf)).any()
    return Survey(network, not any(doubts), bool(spike and atlas.spread), grid, drainage)


def _lonely(atlas: Atlas, filed: Ints) -> float:
    """The share of the starts that ended where no other did."""
    return float((np.bincount(atlas.groups[filed[filed >= 0]]) == 1).sum() / len(filed))
