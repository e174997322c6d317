"""The designs that are allowed: within the bounds, on any mixture, and whole where they must be.

Searches run on a cube of the region's own, which has one dimension fewer for each mixture.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.problems.tables.dataset import Axis, from_unit, to_unit
from gpl_dashboard.problems.tables.mixtures import Mixture


@dataclass(frozen=True, eq=False)
class Region:
    axes: tuple[Axis, ...]
    mixtures: tuple[Mixture, ...]

    @cached_property
    def bounds(self) -> Floats:
        """A row of lower bounds and a row of upper ones, in the user's units."""
        return np.array([axis.bounds for axis in self.axes]).T

    @cached_property
    def _unit_bounds(self) -> Floats:
        return to_unit(self.axes, self.bounds)

    @cached_property
    def free(self) -> list[int]:
        decided = {mixture.parts[-1] for mixture in self.mixtures}
        return [at for at in range(len(self.axes)) if at not in decided]

    @property
    def dim(self) -> int:
        return len(self.free)

    @cached_property
    def _turns(self) -> list[tuple[int, float, float, float, float, float | None]]:
        """Each part, its bounds, the sums of the later parts' bounds, and a first part's total."""
        turns: list[Any] = []
        for mixture in self.mixtures:
            for rank, part in enumerate(mixture.parts):
                later = self.bounds[:, mixture.parts[rank + 1 :]].sum(axis=1).tolist()
                turns.append(
                    (part, *self.axes[part].bounds, *later, None if rank else mixture.total)
                )
        return turns

    def _share_out(self, take: Callable[[int, Floats, Floats], Floats]) -> None:
        """Offer each part the range that lets later ones make up the total. It gives its amount."""
        for part, lower, upper, later_lower, later_upper, total in self._turns:
            if total is not None:
                left = np.array(total)
            least = np.maximum(left - later_upper, lower)
            left = left - take(part, least, np.minimum(left - later_lower, upper) - least)

    def points(self, cube: Floats) -> Floats:
        """The same places on the model's unit cube."""
        low, high = self._unit_bounds
        if not self.mixtures:
            return low + cube * (high - low)
        shares = np.zeros((len(cube), len(self.axes)))
        shares[:, self.free] = cube
        points = low + shares * (high - low)

        def take(part: int, least: Floats, room: Floats) -> Floats:
            amounts = least + shares[:, part] * room
            points[:, part] = self.axes[part].to_unit(amounts)
            return amounts

        self._share_out(take)
        return points

    def designs(self, cube: Floats) -> Floats:
        return from_unit(self.axes, self.points(cube)).clip(*self.bounds)

    def cube(self, designs: Floats) -> Floats:
        """The inverse of `designs`, for designs in the region or near it."""
        low, high = self._unit_bounds
        shares = (to_unit(self.axes, designs) - low) / (high - low)

        def take(part: int, least: Floats, room: Floats) -> Floats:
            amounts = designs[:, part].clip(least, least + room)
            shares[:, part] = (amounts - least) / np.where(room > 0, room, 1)
            return amounts

        self._share_out(take)
        return shares[:, self.free].clip(0, 1)

    def on_cube(self, function: BatchFunction) -> BatchFunction:
        return lambda cube: function(self.points(cube))

    def sample(self, count: int, seed: int) -> Floats:
        """Points of the cube whose designs are spread evenly."""
        cube = design("lhs", count, self.dim, seed)
        for mixture in self.mixtures:
            for later, part in enumerate(mixture.parts[-2::-1], 1):
                at = self.free.index(part)
                cube[:, at] = 1 - (1 - cube[:, at]) ** (1 / later)
        return cube

    def varied(self, designs: Floats, at: int, amounts: Floats) -> Floats:
        """Set one input. The other parts of its mixture make way, in proportion to their room."""
        varied = designs.copy()
        varied[:, at] = amounts
        for mixture in (mixture for mixture in self.mixtures if at in mixture.parts):
            others = [part for part in mixture.parts if part != at]
            lower, upper = self.bounds[:, others]
            varied[:, at] = amounts.clip(mixture.total - upper.sum(), mixture.total - lower.sum())
            excess = varied[:, mixture.parts].sum(axis=1, keepdims=True) - mixture.total
            room = np.where(excess > 0, varied[:, others] - lower, upper - varied[:, others])
            varied[:, others] -= excess * room / np.maximum(room.sum(axis=1, keepdims=True), 1e-300)
        return varied

    def rounded(self, designs: Floats) -> Floats:
        """Designs that someone could set up: whole numbers, or a ten-thousandth of the range."""
        rounded = np.column_stack([_round(a, designs[:, at]) for at, a in enumerate(self.axes)])
        rounded = rounded.clip(*self.bounds)
        rows = np.arange(len(designs))
        for mixture in self.mixtures:
            parts = np.array(mixture.parts)
            whole = np.array([self.axes[part].integer for part in parts])
            lower, upper = self.bounds[:, parts]
            for _ in parts:
                amounts = rounded[:, parts]
                missing = mixture.total - amounts.sum(axis=1, keepdims=True)
                moves = np.where(whole, np.round(missing).clip(-1, 1), missing)
                moves = (amounts + moves).clip(lower, upper) - amounts
                # A part that is not whole takes it all; else the one that rounding moved furthest.
                merit = ~whole + np.sign(missing) * (designs[:, parts] - amounts)
                taker = np.where(abs(moves) > 1e-12 * mixture.total, merit, -np.inf).argmax(axis=1)
                rounded[rows, parts[taker]] += moves[rows, taker]
            rounded[:, parts] = rounded[:, parts].round(12 - _decade(abs(mixture.total)))
        return rounded + 0.0


def _decade(size: float) -> int:
    return math.floor(math.log10(size))


def _round(axis: Axis, amounts: Floats) -> Floats:
    if axis.integer:
        return amounts.round()
    if axis.log and axis.bounds[1] > 2 * axis.bounds[0]:
        return np.array([float(f"{amount:.4g}") for amount in amounts])
    return amounts.round(3 - _decade(axis.bounds[1] - axis.bounds[0]))
