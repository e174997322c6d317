"""The optima of one function that descents have found so far."""

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Bools, Floats, Ints
from gpl_dashboard.errors import InputError
from gpl_dashboard.lon.descent import TOLERANCE, Descents, costs_at, descend
from gpl_dashboard.lon.grouping import best_first, join, leaders, levels
from gpl_dashboard.lon.links import drain, fading, join_plateaus
from gpl_dashboard.lon.network import Optima
from gpl_dashboard.lon.restarts import (
    FINE_TOLERANCE,
    LEVEL,
    MERGE_RADIUS,
    PLATEAU_GRAIN,
    SMOOTH_TOLERANCE,
    STALLED,
    Marks,
    axis_changes,
    restart,
)
from gpl_dashboard.lon.spline import Spline

_WALL = 1e-5
# Evaluations per input. Every arrival in a level valley is a new place, so nodes set no bound.
_EFFORT_PER_NODE = 10_000
# Every mark gets the first turns. The best few from the starts, if still sliding, get the rest.
_TURNS_FOR_ALL, _TURNS, _FOLLOWED = 8, 30, 32


class Atlas:
    """Files the ends of descents as marks, and groups the marks into nodes."""

    def __init__(self, function: BatchFunction, dim: int, smooth: bool) -> None:
        self.function = function
        smooth |= isinstance(function, Spline)
        self.tolerance = SMOOTH_TOLERANCE if smooth else FINE_TOLERANCE
        self.marks = Marks.at(np.empty((0, dim)), np.empty(0))
        # Each mark's group, which goes by its best mark.
        self.groups = np.empty(0, dtype=np.int64)
        # Marks on ground that only looks level. Their groups are not nodes.
        self.faded = np.empty(0, dtype=np.int64)
        # Whether optima have been turned away for lack of room.
        self.full = False
        self._effort = 0
        costs = costs_at(function, np.random.default_rng(0).random((256, dim)))
        costs = np.sort(costs[np.isfinite(costs)])
        # A typical difference in cost, which neither towering walls nor a pole can inflate.
        self.spread = float(costs[len(costs) // 2] - costs[len(costs) // 20]) if len(costs) else 0.0

    def file(self, descents: Descents, limit: float = np.inf) -> Ints:
        """Each descent's mark, or -1. New places, best first, are taken up to `limit` groups."""
        known = len(self.groups)
        defined = np.flatnonzero(np.isfinite(descents.costs))
        points = np.concatenate([self.marks.points, descents.points[defined]])
        costs = np.concatenate([self.marks.costs, descents.costs[defined]])
        arrivals = known + best_first(points[known:], costs[known:])
        followed = leaders(points, np.concatenate([np.arange(known), arrivals]), MERGE_RADIUS)
        new = arrivals[followed[arrivals] == arrivals]
        mark_of = np.full(len(points), -1)
        mark_of[:known] = np.arange(known)
        while len(new) and (room := limit - (distinct := len(np.unique(self.groups)))) > 0:
            if self._effort > _EFFORT_PER_NODE * limit * points.shape[1]:
                break
            # The more places have proved to be one node, the more are worth trying at once.
            size = max(room, (len(self.groups) - distinct) // 4)
            lot, new = np.split(new, [int(min(len(new), size))])
            mark_of[lot] = len(self.groups) + np.arange(len(lot))
            self.groups = np.append(self.groups, mark_of[lot])
            self.marks.extend(Marks.at(points[lot], costs[lot]))
            self._settle(mark_of[lot], _TURNS if limit == np.inf else _TURNS_FOR_ALL)
        self.full |= bool(len(new))
        filed = np.full(len(descents.costs), -1)
        filed[defined] = mark_of[followed[known:]]
        return filed

    def follow(self, starts: Floats, sizes: Floats | float, limit: float) -> Ints:
        """Descend and `file`. On a spline, a descent may stop once it closes in on a known pit."""
        filed, sizes = np.full(len(starts), -1), np.broadcast_to(sizes, starts.shape)
        # A cubic has no room for another optimum within a quarter of its cell.
        reach = self.function.cell / 4 if isinstance(self.function, Spline) else 0
        if reach > TOLERANCE:
            marks = self.marks
            crowds = leaders(marks.points, np.arange(len(self.groups)), 4 * reach)
            pits = np.flatnonzero((np.bincount(crowds)[crowds] == 1) & (marks.kinds > LEVEL))
            ends = descend(self.function, starts, sizes, reach).points
            points = np.concatenate([marks.points[pits], ends])
            nearest = leaders(points, np.arange(len(points)), reach)[len(pits) :]
            filed = np.append(pits, -1)[np.minimum(nearest, len(pits))]
        rest = filed < 0
        filed[rest] = self.file(descend(self.function, starts[rest], sizes[rest]), limit)
        return filed

    def _settle(self, new: Ints, turns: int) -> None:
        marks = self.marks
        function = self.function if isinstance(self.function, Spline) else self._counting
        for turn in range(turns):
            chosen = new[(self.groups[new] == new) & marks.undecided[new]]
            if turn >= _TURNS_FOR_ALL:
                chosen = chosen[np.argsort(marks.costs[chosen])[:_FOLLOWED]]
            if not len(chosen):
                break
            restart(function, marks, chosen, turn, self.spread, self.tolerance)
            self._merge_close()
            stalled = chosen[(self.groups[chosen] == chosen) & (marks.holds[chosen] == 0)]
            if turn and len(stalled):
                self.groups = drain(function, marks, self.groups, stalled)
        if (marks.kinds[new] == LEVEL).any():
            self.groups = join_plateaus(function, marks, self.groups, new)
            heads = np.unique(self.groups[new])
            self.groups = drain(function, marks, self.groups, heads)
            heads = heads[(self.groups[heads] == heads) & (marks.kinds[heads] == LEVEL)]
            self.faded = np.union1d(self.faded, fading(function, marks, self.groups, heads))

    def _counting(self, points: Floats) -> Floats:
        self._effort += len(points)
        return self.function(points)

    def _merge_close(self) -> None:
        marks = self.marks
        followed = leaders(marks.points, best_first(marks.points, marks.costs), MERGE_RADIUS)
        self.groups = join(self.groups, np.arange(len(followed)), followed, marks.costs)
        # Where marks meet there is probably an optimum, which a stride would leap out of.
        marks.strides[np.bincount(followed, minlength=len(followed)) > 1] = 0

    def _confirmed(self) -> Bools:
        """Whether each mark heads a group in which an equally good mark stood up to restarts."""
        marks = self.marks
        sound = (marks.kinds != STALLED) & (marks.costs - marks.slack <= marks.costs[self.groups])
        confirmed = np.bincount(self.groups[sound], minlength=len(self.groups)) > 0
        tails = self.groups[self.faded]
        confirmed[tails[marks.kinds[tails] == LEVEL]] = False
        return confirmed

    def heads(self) -> Ints:
        """The best mark of each node. The best of all counts even if it is not confirmed."""
        is_node = self._confirmed()
        if len(is_node):
            is_node[self.groups[self.marks.costs.argmin()]] = True
        return np.flatnonzero(is_node)

    @property
    def best_confirmed(self) -> bool:
        return bool(self._confirmed()[self.groups[self.marks.costs.argmin()]])

    def optima(self, filed: Ints) -> tuple[Optima, Ints]:
        """The nodes, with basins from the starts' marks, and the table from marks to nodes.

        The table's last entry is -1, so that it leaves -1 as it is.
        """
        heads = self.heads()
        if not len(heads):
            raise InputError("The function has no finite value at any of the starts.")
        points, plateau = self._places(heads)
        ranks = levels(self.marks.costs[heads], self.marks.slack[heads])
        costs = np.full(len(heads), np.inf)
        np.minimum.at(costs, ranks, self.marks.costs[heads])
        # Equal optima go in order of place, coarsely enough that rounding cannot swap them.
        order = np.lexsort((*np.rint(points.T[::-1] * 1009 + 0.25), ranks))
        node_of = np.full(len(self.groups), -1)
        node_of[heads[order]] = np.arange(len(heads))
        node_of = np.append(node_of[self.groups], -1)
        labels, points = node_of[filed], points[order]
        basins = np.bincount(labels[labels >= 0], minlength=len(heads)) / len(labels)
        on_boundary = np.minimum(points, 1 - points).min(axis=1) < _WALL
        optima = Optima(points, costs[ranks[order]], basins, on_boundary, plateau[order], labels)
        return optima, node_of

    def _places(self, heads: Ints) -> tuple[Floats, Bools]:
        """Where to show each node, and whether it is a plateau."""
        marks = self.marks
        points, costs, slack = marks.points[heads], marks.costs[heads], marks.slack[heads]
        changes = axis_changes(self.function, points, costs, PLATEAU_GRAIN)
        plateau = (changes.min(axis=(1, 2)) <= slack) & (marks.kinds[heads] == LEVEL)
        flat = np.flatnonzero(marks.kinds == LEVEL)
        sizes = np.bincount(self.groups[flat], minlength=len(self.groups))
        for node in np.flatnonzero(sizes[heads] > 1):
            members = flat[self.groups[flat] == heads[node]]
            if np.ptp(marks.points[members], axis=0).max() > PLATEAU_GRAIN:
                plateau[node] = True
                lowest = marks.points[members[marks.costs[members] <= costs[node] + slack[node]]]
                if len(lowest):
                    points[node] = lowest[((lowest - lowest.mean(0)) ** 2).sum(1).argmin()]
        on_walls = np.where(np.minimum(points, 1 - points) < _WALL, np.rint(points), points)
        no_worse = costs_at(self.function, on_walls) <= costs + slack
        return np.where(no_worse[:, None], on_walls, points), plateau
