"""Telling optima from places where a simplex merely stalled.

An optimum draws a descent back from a small nudge. On a plateau or a level valley floor the descent
ends elsewhere at the same cost. On a ridge or a slope it ends elsewhere at another.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Bools, Floats, Ints
from gpl_dashboard.lon.descent import costs_at, descend, mirror

# Points nearer than this are one optimum.
MERGE_RADIUS = 2.5e-4
# Level ground narrower than this is no plateau, and a gap narrower than this does not split one.
PLATEAU_GRAIN = 4e-3
# The kinds of mark. One that draws descents back to the very spot is 2.
STALLED, LEVEL = 0, 1

# A cusp's value needs its place to far more digits than a smooth optimum's does.
FINE_TOLERANCE, SMOOTH_TOLERANCE = 1e-12, 1e-8
_RETURNS_NEEDED, _MISSES_ALLOWED = 3, 4


@dataclass(eq=False)
class Marks:
    """Ends of descents, and how each has stood up to restarts."""

    points: Floats
    costs: Floats
    # Costs that differ from this one by less are equal to it.
    slack: Floats
    # The last move, if the last restart made one worth following.
    strides: Floats
    # Restarts in a row that came back, those that came back or ended level, and all that failed.
    returns: Ints
    holds: Ints
    misses: Ints

    @classmethod
    def at(cls, points: Floats, costs: Floats) -> Self:
        counters = np.zeros((3, len(costs)), dtype=np.int64)
        return cls(points, costs, np.zeros(len(costs)), np.zeros_like(points), *counters)

    def extend(self, other: "Marks") -> None:
        for name in (field.name for field in fields(self)):
            setattr(self, name, np.concatenate([getattr(self, name), getattr(other, name)]))

    @property
    def kinds(self) -> Ints:
        return (self.holds >= _RETURNS_NEEDED).astype(np.int64) + (self.returns >= _RETURNS_NEEDED)

    @property
    def undecided(self) -> Bools:
        return (self.holds < _RETURNS_NEEDED) & (self.misses < _MISSES_ALLOWED)


def axis_changes(function: BatchFunction, points: Floats, costs: Floats, step: float) -> Floats:
    """How much each cost changes a step either way along each axis, shaped (points, 2, dim)."""
    steps = step * np.eye(points.shape[1])
    around = mirror(points[:, None, None] + np.stack([steps, -steps]))
    return np.abs(costs_at(function, around) - costs[:, None, None])


def slack_at(function: BatchFunction, points: Floats, costs: Floats, spread: float) -> Floats:
    """What rounding, or a billionth of the box, can do to each cost."""
    # The gentler side of each axis, since an optimum may sit at the foot of a cliff.
    gentler = axis_changes(function, points, costs, 1e-9).min(axis=1)
    local = np.where(gentler < 1e-3 * spread, gentler, 0).max(axis=1)
    # Terms that cancel leave an error in proportion to the relief nearby, even at a cost of 0.
    relief = axis_changes(function, points, costs, PLATEAU_GRAIN).min(axis=1)
    relief = np.where(relief < np.inf, relief, 0).max(axis=1)
    return np.minimum(4 * local + 1e-10 * relief, 1e-5 * spread) + 2e-15 * np.abs(costs)


def restart(
    function: BatchFunction, marks: Marks, chosen: Ints, turn: int, spread: float, tolerance: float
) -> None:
    """Nudge the chosen marks, descend, and keep whichever point is better."""
    points, costs, strides = marks.points[chosen], marks.costs[chosen], marks.strides[chosen]
    direction = np.random.default_rng(turn).standard_normal(points.shape[1])
    # Failing may mean that the nudge left a tiny basin, so later ones are gentler.
    softened = np.clip(marks.misses[chosen] - 1, 0, 2)
    # So are the first, and one after a level end, which may have been a hop to an equal optimum.
    checking = (marks.holds[chosen] > 0) & (marks.returns[chosen] == 0)
    nudges = MERGE_RADIUS / 8.0 ** (softened + (checking | (turn == 0)))
    starts = points + nudges[:, None] * direction / np.linalg.norm(direction)
    # A mark that is sliding down a valley is sent on ahead, with a simplex to match.
    sizes = np.maximum(nudges, np.linalg.norm(strides, axis=1) / 2)[:, None] * np.sign(direction)
    ends = descend(function, mirror(starts + 2 * strides), sizes, tolerance, patience=1000)

    moved = np.linalg.norm(ends.points - points, axis=1)
    # A simplex may hop into the next basin. That takes a real gain, and a mark that has not held.
    leaves = (ends.costs < costs - marks.slack[chosen]) & (marks.holds[chosen] == 0)
    better = np.where(moved > 2 * MERGE_RADIUS, leaves, ends.costs < costs)
    marks.points[chosen[better]] = ends.points[better]
    marks.costs[chosen[better]] = ends.costs[better]
    slack = slack_at(function, marks.points[chosen], marks.costs[chosen], spread)
    returned = moved < nudges / 50
    level = (np.abs(ends.costs - costs) <= slack) & (softened == 0)
    held = (returned & ends.converged) | level
    # The first restart only finishes the descent, however far it goes.
    sliding = better & ~held & (moved > nudges) & (turn > 0)
    overshot = strides.any(axis=1)

    marks.slack[chosen] = slack
    marks.strides[chosen] = np.where(sliding[:, None], ends.points - points, 0)
    # A return to the very spot is too unlikely by chance to need as much repeating.
    credit = 1 + (moved < nudges / 1000) * (1 + checking)
    marks.returns[chosen] = np.where(held & returned, marks.returns[chosen] + credit, 0)
    marks.holds[chosen] = np.where(held, marks.holds[chosen] + credit, 0)
    marks.misses[chosen] += ~(held | better | overshot)
