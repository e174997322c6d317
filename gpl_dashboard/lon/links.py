"""Finding marks that lie apart and yet belong to one node."""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Bools, Ints
from gpl_dashboard.lon.descent import costs_at, descend
from gpl_dashboard.lon.grouping import join, levels, neighbours
from gpl_dashboard.lon.restarts import (
    FINE_TOLERANCE,
    LEVEL,
    MERGE_RADIUS,
    PLATEAU_GRAIN,
    STALLED,
    Marks,
)

_NEIGHBOURS, _PATHS = 6, 2
_HALVINGS, _MOST_HALVINGS = 3, 8
# Unevenly spaced, so that no regular ripple can hide between the samples.
_CHORD = np.linspace(0, 1, 26) ** 1.5
# A difference of up to this many times the slack may still be a matter of rounding.
_ROUNDING = 1e3


def drain(function: BatchFunction, marks: Marks, groups: Ints, stalled: Ints) -> Ints:
    """Join each stalled mark to a better one that a straight path reaches without climbing."""
    first, second = _better_neighbours(marks, stalled, np.unique(groups))
    # A shelf is a node of its own, unless it is only a step of rounding above the next.
    gain = marks.costs[first] - marks.costs[second]
    keep = (marks.holds[first] == 0) | (gain < _ROUNDING * marks.slack[first])
    first, second = _without_a_climb(function, marks, first[keep], second[keep])
    _, nearest = np.unique(first, return_index=True)
    return join(groups, first[nearest], second[nearest], marks.costs)


def fading(function: BatchFunction, marks: Marks, groups: Ints, level: Ints) -> Ints:
    """The level marks that lie on a slope too slight for floating point, like a bell's tail.

    A true shelf has an edge, whereas here the fall is still minute just past where it first shows.
    """
    heads = np.unique(groups)
    pits = heads[marks.kinds[heads] > LEVEL]
    pairs = [_better_neighbours(marks, level, among) for among in (heads, pits) if len(among)]
    first, second = _without_a_climb(function, marks, *np.hstack(pairs))
    start, way = marks.points[first], marks.points[second] - marks.points[first]
    costs, slack = marks.costs[first], marks.slack[first]
    edge = np.zeros(len(first))
    for step in 0.5 ** np.arange(1, 13):
        edge += step * (costs_at(function, start + (edge + step)[:, None] * way) >= costs - slack)
    past = np.minimum(edge + 1e-3 / np.linalg.norm(way, axis=1), 1)
    fall = costs - costs_at(function, start + past[:, None] * way)
    return first[fall < np.maximum(_ROUNDING * slack, 1e-9 * (costs - marks.costs[second]))]


def _better_neighbours(marks: Marks, asking: Ints, among: Ints) -> tuple[Ints, Ints]:
    """Pairs of each mark with the better of its neighbours, nearest first, and with the best."""
    first, second = neighbours(marks.points, asking, among, _NEIGHBOURS)
    first = np.append(first, asking)
    second = np.append(second, np.full(len(asking), marks.costs.argmin()))
    better = marks.costs[second] < marks.costs[first]
    return first[better], second[better]


def _without_a_climb(
    function: BatchFunction, marks: Marks, first: Ints, second: Ints
) -> tuple[Ints, Ints]:
    # The rim of a small basin is close by, so the path is sampled most densely at its start.
    near = np.geomspace(MERGE_RADIUS / 8, 0.1, 10)
    for share in (0.5, *near, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9):
        path = marks.points[first] + share * (marks.points[second] - marks.points[first])
        low = costs_at(function, path) <= marks.costs[first] + marks.slack[first]
        first, second = first[low], second[low]
    return first, second


def join_plateaus(function: BatchFunction, marks: Marks, groups: Ints, new: Ints) -> Ints:
    """Join the new marks to those that a level path connects them with."""
    flat = np.flatnonzero(marks.kinds != STALLED)
    # Each level is set far from the others, so that neighbours are sought within it.
    ranks = np.zeros(len(groups))
    ranks[flat] = levels(marks.costs[flat], marks.slack[flat])
    places = np.column_stack([marks.points, 10 * ranks])
    flat = flat[np.lexsort(marks.points[flat].T)]
    tried = np.empty(0, dtype=np.int64)
    # Thinning the marks lets each pass bridge wider gaps than the last.
    for thinning in (1, 1, 1, 4, 16, 64, 256, len(flat)):
        _, one_each = np.unique(groups[flat], return_index=True)
        if len(one_each) == ranks.max() + 1:
            break
        pool = np.union1d(flat[::thinning], flat[one_each])
        asking = pool[np.isin(groups[pool], groups[new])]
        first, second = neighbours(places, asking, pool, 2 * _NEIGHBOURS)
        apart = (groups[first] != groups[second]) & (ranks[first] == ranks[second])
        apart &= np.minimum(marks.kinds[first], marks.kinds[second]) == LEVEL
        apart &= ~np.isin(first * len(groups) + second, tried)
        first, second = first[apart], second[apart]
        low, high = np.sort([groups[first], groups[second]], axis=0)
        _, closest = np.unique(low * len(groups) + high, return_index=True)
        first, second = first[np.sort(closest)], second[np.sort(closest)]
        # Paths are costly to follow, so each group tries only its shortest few in a pass.
        by_group = np.argsort(groups[first], kind="stable")
        asked = groups[first][by_group]
        few = by_group[np.arange(len(asked)) - np.searchsorted(asked, asked) < _PATHS]
        first, second = first[few], second[few]
        tried = np.concatenate([tried, first * len(groups) + second, second * len(groups) + first])
        level = _level_between(function, marks, first, second)
        groups = join(groups, first[level], second[level], marks.costs)
        # If hardly any of many short paths are level, longer ones will not be.
        if len(level) > 200 and level.mean() < 0.1:
            break
    return groups


def _level_between(function: BatchFunction, marks: Marks, first: Ints, second: Ints) -> Bools:
    """Halve each path repeatedly, letting the midpoints settle so that it can follow a curve."""
    slack = np.maximum(marks.slack[first], marks.slack[second])
    least = np.minimum(marks.costs[first], marks.costs[second]) - slack
    most = np.maximum(marks.costs[first], marks.costs[second]) + slack
    a, b = marks.points[first], marks.points[second]
    # A chord across a bend has a hump or two. Many humps mean many valleys.
    chords = np.maximum(costs_at(function, a + _CHORD[:, None, None] * (b - a)), most)
    level = ((chords[1:-1] > chords[:-2]) & (chords[1:-1] >= chords[2:])).sum(axis=0) <= 2
    pairs, a, b = np.flatnonzero(level), a[level], b[level]
    first_rises = np.zeros(len(first))
    for halving in range(_MOST_HALVINGS):
        # A little off centre, or evenly spaced optima would put one at each midpoint.
        lengths, on_chord = np.linalg.norm(b - a, axis=1), a + 0.4713 * (b - a)
        middles = on_chord.copy()
        costs = costs_at(function, middles)
        rises = costs - most[pairs]
        # On a line there is no way round a bump.
        high = (rises > 0) & (a.shape[1] > 1)
        settled = descend(function, middles[high], lengths[high, None] / 32, FINE_TOLERANCE)
        middles[high], costs[high] = settled.points, settled.costs
        longer = np.maximum(*np.linalg.norm([middles - a, middles - b], axis=2))
        gap = (longer > 0.85 * lengths) & (lengths > 4 * MERGE_RADIUS)
        level[pairs[gap | (costs > most[pairs]) | (costs < least[pairs])]] = False
        # A bend's hump shrinks with its chord. A wall between two valleys does not.
        aside = np.linalg.norm(middles - on_chord, axis=1) > MERGE_RADIUS / 4
        stubborn = aside & (rises > 0.7**halving * first_rises[pairs])
        if not halving:
            first_rises[pairs] = rises
        # One such stretch of each path is enough to follow.
        _, one_each = np.unique(pairs[stubborn], return_index=True)
        stubborn[np.delete(np.flatnonzero(stubborn), one_each)] = False
        on = level[pairs] & (stubborn | ((longer > PLATEAU_GRAIN) & (halving < _HALVINGS)))
        pairs = np.tile(pairs[on], 2)
        a, b = np.vstack([a[on], middles[on]]), np.vstack([middles[on], b[on]])
    level[pairs] = False
    return level
