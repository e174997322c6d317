"""Depth: the climb needed to get from an optimum to a better one (0-dimensional persistence)."""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, Ints, grid_points
from gpl_dashboard.lon.barriers import highest_cost, passes_between
from gpl_dashboard.lon.descent import costs_at
from gpl_dashboard.lon.flooding import drain, flood, spill_levels
from gpl_dashboard.lon.spline import Spline

# Points a side of the grid that a function of one or two inputs is tabulated on.
GRID_SIDES = {1: 16_385, 2: 513}


def tabulate(function: BatchFunction, dim: int) -> Floats:
    if isinstance(function, Spline):
        return function.values
    return costs_at(function, grid_points((GRID_SIDES[dim],) * dim))


def grid_depths(values: Floats) -> Floats:
    """The depth of every optimum of a 1-D or 2-D grid, deepest first.

    Of two equal optima only one counts as the better, so a small change in the values makes only a
    small change in the depths.
    """
    table = _as_table(values)
    _, floors, spills = flood(table, share_ties=False)
    depths = np.minimum(spills, _top(table)) - floors
    depths = np.sort(depths[np.isfinite(floors)])[::-1]
    return depths[: max(1, (depths > 0).sum())]


def optimum_depths(
    function: BatchFunction, points: Floats, costs: Floats, grid: Floats | None = None
) -> Floats:
    """Depths from a grid in one or two dimensions, and from paths between the optima above that."""
    dim = points.shape[1]
    if dim > 2:
        floors, first, second, heights = passes_between(function, points, costs)
        spills = spill_levels(floors, first, second, heights, np.argsort(heights), True)
        spills, top = spills[: len(costs)], highest_cost(function, dim)
    else:
        spills, top = _grid_spills(tabulate(function, dim) if grid is None else grid, points, costs)
    spills = np.where(costs == costs.min(), top, np.minimum(spills, top))
    return np.maximum(spills - costs, 0)


def watersheds(values: Floats) -> tuple[Ints, Ints]:
    """For each grid point, the pit that steepest descent leads to; and each pit's flat index."""
    labels, pits = drain(_as_table(values))
    return labels.reshape(values.shape), pits


def _as_table(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.float64(np.inf)).reshape(len(values), -1)


def _top(table: Floats) -> float:
    return float(table.max(where=table < np.inf, initial=-np.inf))


def _grid_spills(grid: Floats, points: Floats, costs: Floats) -> tuple[Floats, float]:
    table = _as_table(grid)
    top = max(_top(table), costs.max())
    nearest = np.rint(points * (np.array(grid.shape) - 1)).astype(np.int64)
    cells = np.ravel_multi_index(tuple(nearest.T), grid.shape)
    # Each optimum is written into its cell, a hair low so that it is the pit of any plateau.
    sunk = costs - 1e-14 * np.abs(costs).max() - 1e-300
    np.minimum.at(table.ravel(), cells, sunk)
    labels, floors, spills = flood(table, share_ties=True)
    pits = labels.ravel()[cells]
    # An optimum that is not its cell's pit is finer than the grid can measure.
    return np.where(floors[pits] == sunk, spills[pits], costs), top
