"""Water on a table of costs: where it runs to, and the level at which each pit overflows."""

import numpy as np
from numba import njit

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.lon.grouping import root_of

_LEAST_DROP = float(np.finfo(float).tiny)
# How many neighbours of a pit its latest passes are remembered for.
_REMEMBERED = 16


def find_passes(table: Floats, labels: Ints, pits: int) -> tuple[Ints, Ints, Floats]:
    """The pits on either side of each pass between watersheds, and its height."""
    first, second = np.empty((2, 4 * table.size), np.int64)
    heights = np.empty(4 * table.size)
    latest = np.full((pits, _REMEMBERED), -1)
    count = _list_passes(table, labels, latest, first, second, heights)
    return first[:count], second[:count], heights[:count]


def spill_levels(
    floors: Floats, first: Ints, second: Ints, heights: Floats, *, share_ties: bool
) -> tuple[Floats, Ints]:
    """The level at which each pit spills into a better one, and the pass that it takes, or -1."""
    return _raise_water(floors, first, second, heights, np.argsort(heights), share_ties)


def drain(table: Floats) -> tuple[Ints, Ints]:
    """The number of the pit that steepest descent leads each cell to, and each pit's flat index."""
    below, labels = np.empty((2, table.size), np.int64)
    _point_downhill(table, below, np.empty(table.shape[1]))
    count = _follow_to_pits(below, labels)
    return labels.reshape(table.shape), below[:count].copy()


@njit(cache=True, nogil=True)
def _point_downhill(table: Floats, below: Ints, steepest: Floats) -> None:
    rows, columns = table.shape
    for i in range(rows):
        for j in range(columns):
            below[i * columns + j], steepest[j] = i * columns + j, 0.0
        for k in range(max(i - 1, 0), min(i + 2, rows)):
            for aside in range(-1, 2):
                first = max(-aside, 0)
                here, there = table[i, first:], table[k, first + aside :]
                ways, drops = below[i * columns + first :], steepest[first:]
                nearness = 1.0 if k == i or not aside else 0.5**0.5
                earlier = k < i or (k == i and aside < 0)
                for j in range(columns - abs(aside)):
                    drop = (here[j] - there[j]) * nearness
                    # Level ground drains towards its first cell.
                    drop = _LEAST_DROP if earlier & (here[j] == there[j]) else drop
                    steeper = drop > drops[j]
                    ways[j] += (k * columns + first + aside + j - ways[j]) & -np.int64(steeper)
                    drops[j] = (drop if steeper else drops[j]) + 0.0


@njit(cache=True, nogil=True)
def _follow_to_pits(below: Ints, labels: Ints) -> int:
    """Label each cell. The pits are left at the start of `below`, and their number is returned."""
    # Two sweeps of short cuts leave most cells one step from their pit.
    for cell in range(len(below)):
        below[cell] = below[below[cell]]
    for cell in range(len(below) - 1, -1, -1):
        below[cell] = below[below[cell]]
    count = 0
    for cell in range(len(below)):
        labels[cell] = count
        count += below[cell] == cell
    for cell in range(len(below)):
        pit = below[cell]
        while below[pit] != pit:
            pit = below[pit]
        below[cell], labels[cell] = pit, labels[pit]
    for cell in range(len(below)):
        if below[cell] == cell:
            below[labels[cell]] = cell
    return count


@njit(cache=True, nogil=True)
def _list_passes(
    table: Floats, labels: Ints, latest: Ints, first: Ints, second: Ints, heights: Floats
) -> int:
    """List the steps between watersheds. A pass that is remembered is lowered, not repeated."""
    rows, columns = table.shape
    count = 0
    for i in range(rows):
        k = min(i + 1, rows - 1)
        for j in range(columns):
            own, left, right = labels[i, j], max(j - 1, 0), min(j + 1, columns - 1)
            around = (i, right), (k, left), (k, j), (k, right)
            if (
                (labels[i, right] == own)
                & (labels[k, left] == own)
                & (labels[k, j] == own)
                & (labels[k, right] == own)
            ):
                continue
            for row, column in around:
                other = labels[row, column]
                if other != own:
                    a, b = min(own, other), max(own, other)
                    height, last = max(table[i, j], table[row, column]), latest[a, b % _REMEMBERED]
                    if last >= 0 and second[last] == b:
                        heights[last] = min(heights[last], height)
                    else:
                        first[count], second[count], heights[count] = a, b, height
                        latest[a, b % _REMEMBERED], count = count, count + 1
    return count


@njit(cache=True, nogil=True)
def _raise_water(
    floors: Floats, first: Ints, second: Ints, heights: Floats, order: Ints, share_ties: bool
) -> tuple[Floats, Ints]:
    """Raise the water over the passes in `order`; where two pools meet, the shallower one ends."""
    parents, twins = np.arange(len(floors)), np.arange(len(floors))
    spills, outlets = np.full(len(floors), np.inf), np.full(len(floors), -1)
    for edge in order:
        a, b = root_of(parents, first[edge]), root_of(parents, second[edge])
        if a != b:
            if floors[b] < floors[a]:
                a, b = b, a
            parents[b], spills[b], outlets[b] = a, heights[edge], edge
            if share_ties and floors[a] == floors[b]:
                twins[b] = a
    for pit in range(len(floors)):
        spills[pit] = spills[root_of(twins, pit)]
    return spills, outlets
