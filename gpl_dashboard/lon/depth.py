"""Depth: the climb needed to get from an optimum to a better one (0-dimensional persistence)."""

import numpy as np
from numba import njit

from gpl_dashboard.arrays import BatchFunction, Floats, Ints
from gpl_dashboard.lon.barriers import highest_cost, passes_between
from gpl_dashboard.lon.descent import costs_at
from gpl_dashboard.lon.grouping import root_of
from gpl_dashboard.lon.spline import Spline

# Points a side of the grid that a function of one or two inputs is tabulated on.
GRID_SIDES = {1: 16_385, 2: 513}


def grid_points(side: int, dim: int) -> Floats:
    """A regular grid on the unit cube, shaped (side, ..., side, dim)."""
    return np.stack(np.meshgrid(*[np.linspace(0, 1, side)] * dim, indexing="ij"), axis=-1)


def tabulate(function: BatchFunction, dim: int) -> Floats:
    if isinstance(function, Spline):
        return function.values
    return costs_at(function, grid_points(GRID_SIDES[dim], dim))


def grid_depths(values: Floats) -> Floats:
    """The depth of every optimum of a 1-D or 2-D grid, deepest first.

    Of two equal optima only one counts as the better, so a small change in the values makes only a
    small change in the depths.
    """
    table = _as_table(values)
    _, floors, spills = _flood(table, share_ties=False)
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
        spills = _spill_levels(floors, first, second, heights, np.argsort(heights), True)
        spills, top = spills[: len(costs)], highest_cost(function, dim)
    else:
        spills, top = _grid_spills(tabulate(function, dim) if grid is None else grid, points, costs)
    spills = np.where(costs == costs.min(), top, np.minimum(spills, top))
    return np.maximum(spills - costs, 0)


def watersheds(values: Floats) -> tuple[Ints, Ints]:
    """For each grid point, the pit that steepest descent leads to; and each pit's flat index."""
    labels, pits = _drain(_as_table(values))
    return labels.reshape(values.shape), pits


def _as_table(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.inf).reshape(len(values), -1).astype(np.float64)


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
    labels, floors, spills = _flood(table, share_ties=True)
    pits = labels.ravel()[cells]
    # An optimum that is not its cell's pit is finer than the grid can measure.
    return np.where(floors[pits] == sunk, spills[pits], costs), top


def _flood(table: Floats, share_ties: bool) -> tuple[Ints, Floats, Floats]:
    """Each cell's pit, each pit's floor, and the level at which it spills into a better one."""
    labels, pits = _drain(table)
    floors = table.ravel()[pits]
    first, second, heights = _borders(table, labels)
    order = np.argsort(heights)
    return labels, floors, _spill_levels(floors, first, second, heights, order, share_ties)


@njit(cache=True, nogil=True)
def _drain(table: Floats) -> tuple[Ints, Ints]:
    rows, columns = table.shape
    below = np.empty(rows * columns, dtype=np.int64)
    pits, labels = np.empty_like(below), np.empty_like(below)
    count = 0
    for i in range(rows):
        for j in range(columns):
            cell = i * columns + j
            lowest, steepest = cell, 0.0
            for k in range(max(i - 1, 0), min(i + 2, rows)):
                for m in range(max(j - 1, 0), min(j + 2, columns)):
                    drop = (table[i, j] - table[k, m]) * (1.0 if k == i or m == j else 0.5**0.5)
                    # Level ground drains towards its first cell.
                    if drop > steepest or (
                        table[k, m] == table[i, j] and lowest == cell > k * columns + m
                    ):
                        lowest, steepest = k * columns + m, drop if drop > 0 else 0.0
            below[cell] = lowest
            if lowest == cell:
                pits[count], labels[cell] = cell, count
                count += 1
    for cell in range(len(below)):
        labels[cell] = labels[root_of(below, cell)]
    return labels.reshape(rows, columns), pits[:count]


@njit(cache=True, nogil=True)
def _borders(table: Floats, labels: Ints) -> tuple[Ints, Ints, Floats]:
    """The pits on either side of each step between watersheds, and the step's height."""
    rows, columns = table.shape
    first, second = np.empty(4 * table.size, np.int64), np.empty(4 * table.size, np.int64)
    heights = np.empty(4 * table.size)
    count = 0
    for i in range(rows):
        for j in range(columns):
            for k, m in ((i, j + 1), (i + 1, j - 1), (i + 1, j), (i + 1, j + 1)):
                if k < rows and 0 <= m < columns and labels[k, m] != labels[i, j]:
                    first[count], second[count] = labels[i, j], labels[k, m]
                    heights[count] = max(table[i, j], table[k, m])
                    count += 1
    return first[:count], second[:count], heights[:count]


@njit(cache=True, nogil=True)
def _spill_levels(
    floors: Floats, first: Ints, second: Ints, heights: Floats, order: Ints, share_ties: bool
) -> Floats:
    """Raise the water over the passes in `order`; where two pools meet, the shallower one ends."""
    parents, twins = np.arange(len(floors)), np.arange(len(floors))
    spills = np.full(len(floors), np.inf)
    for edge in order:
        a, b = root_of(parents, first[edge]), root_of(parents, second[edge])
        if a != b:
            if floors[b] < floors[a]:
                a, b = b, a
            parents[b], spills[b] = a, heights[edge]
            if share_ties and floors[a] == floors[b]:
                twins[b] = a
    for pit in range(len(floors)):
        spills[pit] = spills[root_of(twins, pit)]
    return spills
