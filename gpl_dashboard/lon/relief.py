"""A grid of costs as watersheds and the passes between them, which depths are read from."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from gpl_dashboard.arrays import Floats
from gpl_dashboard.lon.flooding import drain, find_passes, spill_levels

_AROUND = np.mgrid[-1:2, -1:2].reshape(2, 1, 9)


class Relief:
    """`grid` holds the costs of one or two inputs, from 0 to 1. Undefined ones are walls."""

    def __init__(self, grid: Floats) -> None:
        self.grid = grid
        defined = np.isfinite(grid)
        self._table = np.where(defined, grid, np.float64(np.inf)).reshape(len(grid), -1)
        self.top = float(np.max(grid[defined], initial=-np.inf))
        self._labels, self.pits = drain(self._table)
        # For each grid point, the pit that steepest descent leads to. `pits` are flat indices.
        self.watersheds = self._labels.reshape(grid.shape)
        self._floors = self._table.ravel()[self.pits]
        first, second, heights = find_passes(self._table, self._labels, len(self.pits))
        self._spills, outlets = spill_levels(self._floors, first, second, heights, share_ties=False)
        # No other pass joins pools that these have not joined at a lower level.
        taken = outlets[outlets >= 0]
        self._passes = first[taken], second[taken], heights[taken]

    def depths(self) -> Floats:
        """The depth of every optimum of the grid, deepest first.

        Of two equal optima only one counts as the better, so a small change in the values makes
        only a small change in the depths.
        """
        depths = np.minimum(self._spills, self.top) - self._floors
        depths = np.sort(depths[np.isfinite(self._floors)])[::-1]
        return depths[: max(1, (depths > 0).sum())]

    def spills(self, points: Floats, costs: Floats) -> Floats:
        """The level at which each optimum overflows, once it is written into its nearest cell."""
        last = np.array(self._table.shape) - 1
        cells = np.rint(points * last).astype(np.int64)  # On a line, the second index is 0.
        # A hair low, so that an optimum is the pit of any plateau that it lies on.
        sunk = costs - 1e-14 * np.abs(costs).max() - 1e-300
        # Each is a pit of its own, with a pass to each cell and each optimum that it touches.
        own = len(self._floors) + np.arange(len(costs))
        around = tuple(np.clip(cells.T[:, :, None] + _AROUND, 0, last[:, None, None]))
        a, b = KDTree(cells).query_pairs(1, p=np.inf, output_type="ndarray").T
        rims = np.maximum(self._table[around], sunk[:, None])
        to_cells = own.repeat(9), self._labels[around].ravel(), rims.ravel()
        to_optima = own[a], own[b], np.maximum(sunk[a], sunk[b])
        passes: Any = map(np.hstack, zip(self._passes, to_cells, to_optima, strict=True))
        return spill_levels(np.append(self._floors, sunk), *passes, share_ties=True)[0][own]
