"""Passes between optima where there are too many dimensions for a grid.

Any path's highest point bounds the true pass from above, so these estimates err on the deep side.
"""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, Ints
from gpl_dashboard.lon.descent import costs_at, descend
from gpl_dashboard.lon.grouping import neighbours

_NEIGHBOURS, _BENDS = 6, 24
# Dense at the start of a path, so as not to step over the rim of a small basin.
_SHARES = np.linspace(0, 1, 34)[1:-1] ** 2
_RAY = np.geomspace(0.004, 1, 48)
_PATHS_AT_ONCE = 2048


def highest_cost(function: BatchFunction, dim: int) -> float:
    """The top of the function's range, by climbing from the highest of a sample."""
    sample = np.random.default_rng(0).random((512, dim))
    highest = np.argsort(costs_at(lambda points: -function(points), sample))[:4]
    tops = descend(lambda points: -function(points), sample[highest], 0.1, 3e-3, patience=50)
    return -float(tops.costs.min())


def passes_between(
    function: BatchFunction, points: Floats, costs: Floats
) -> tuple[Floats, Ints, Ints, Floats]:
    """Floors, then each pass's ends and height. Floors past the optima stand for better ground."""
    nodes = np.arange(len(costs))
    first, second = neighbours(points, nodes, nodes, _NEIGHBOURS)
    # A path to the best optimum makes sure that every other has some way out.
    first, second = np.append(first, nodes), np.append(second, np.full(len(nodes), costs.argmin()))
    pairs = np.unique(np.sort([first, second], axis=0)[:, first != second], axis=1)
    first, second = np.where(costs[pairs[0]] >= costs[pairs[1]], pairs, pairs[::-1])
    bends = np.zeros((len(first), points.shape[1]))
    heights = _crests(function, points[first], points[second], bends)

    # Each optimum's lowest way to a better one is bent at random for as long as that lowers it.
    order = np.argsort(heights)
    lowest = order[np.unique(first[order], return_index=True)[1]]
    a, b, bends = points[first[lowest]], points[second[lowest]], bends[lowest]
    reach = np.linalg.norm(b - a, axis=1, keepdims=True) / np.sqrt(points.shape[1]) / 4
    random = np.random.default_rng(0)
    for _ in range(_BENDS):
        tried = bends + reach * random.standard_normal(points.shape[1])
        crests = _crests(function, a, b, tried)
        lower = crests < heights[lowest]
        bends[lower], heights[lowest[lower]] = tried[lower], crests[lower]
        reach *= np.where(lower, 1.3, 0.85)[:, None]

    # Better ground may also lie where no optimum was found. It ends only the optimum that saw it.
    exits = np.array([_exit(function, *node) for node in zip(points, costs, strict=True)])
    floors = np.append(costs, costs - np.abs(np.spacing(costs)))
    heights = np.append(np.maximum(heights, costs[first]), exits)
    return floors, np.append(first, nodes), np.append(second, nodes + len(nodes)), heights


def _crests(function: BatchFunction, a: Floats, b: Floats, bends: Floats) -> Floats:
    """The highest cost along parabolas from a to b whose middles are moved by `bends`."""
    crests, t = np.empty(len(a)), _SHARES[:, None, None]
    for start in range(0, len(a), _PATHS_AT_ONCE):
        lot = slice(start, start + _PATHS_AT_ONCE)
        paths = a[lot] + t * (b[lot] - a[lot]) + 4 * t * (1 - t) * bends[lot]
        crests[lot] = costs_at(function, paths.clip(0, 1)).max(axis=0)
    return crests


def _exit(function: BatchFunction, point: Floats, cost: float) -> float:
    """The least climb, along any axis, that leads on to lower ground."""
    axes = np.eye(len(point))
    rays = point + np.vstack([axes, -axes])[:, None] * _RAY[:, None]
    along = costs_at(function, rays.clip(0, 1))
    climbs = np.maximum.accumulate(along, axis=1)
    lower = along < cost - 1e-9 * (np.abs(cost) + np.abs(climbs - cost))
    return max(cost, float(climbs.min(where=lower, initial=np.inf)))
