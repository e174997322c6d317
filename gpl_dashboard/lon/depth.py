"""Depth: the climb needed to get from an optimum to a better one (0-dimensional persistence)."""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats, grid_points
from gpl_dashboard.lon.barriers import highest_cost, passes_between
from gpl_dashboard.lon.descent import costs_at
from gpl_dashboard.lon.flooding import spill_levels
from gpl_dashboard.lon.relief import Relief
from gpl_dashboard.lon.spline import Spline

# Points a side of the grid that a function of one or two inputs is tabulated on.
GRID_SIDES = {1: 16_385, 2: 513}


def fine_relief(function: BatchFunction, dim: int) -> Relief:
    if isinstance(function, Spline):
        return Relief(function.on_grid(GRID_SIDES[dim]))
    return Relief(costs_at(function, grid_points((GRID_SIDES[dim],) * dim)))


def relief_of(function: BatchFunction, dim: int) -> Relief:
    """On a spline's own grid, or else on the fine one."""
    return Relief(function.values) if isinstance(function, Spline) else fine_relief(function, dim)


def optimum_depths(
    function: BatchFunction, points: Floats, costs: Floats, relief: Relief | None = None
) -> Floats:
    """Depths from a grid in one or two dimensions, and from paths between the optima above that."""
    dim = points.shape[1]
    if dim > 2:
        spills, _ = spill_levels(*passes_between(function, points, costs), share_ties=True)
        spills, top = spills[: len(costs)], highest_cost(function, dim)
    else:
        relief = relief or relief_of(function, dim)
        spills, top = relief.spills(points, costs), max(relief.top, costs.max())
    spills = np.where(costs == costs.min(), top, np.minimum(spills, top))
    return np.maximum(spills - costs, 0)
