"""A function with its box and direction."""

from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """Studies see the unit cube and a minimisation; users see the box and their own direction."""

    name: str
    function: BatchFunction
    lower: Floats
    upper: Floats
    maximise: bool = False
    # A Python callable can change under the same name, so results on it are never reused.
    reusable: bool = True
    # A short name for plots and tables. By default, the name itself.
    label: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or self.name)

    @property
    def dim(self) -> int:
        return len(self.lower)

    @property
    def sign(self) -> float:
        """Multiplying by this turns values into costs, and costs back into values."""
        return -1.0 if self.maximise else 1.0

    @property
    def identity(self) -> object:
        """Everything that decides this problem's values, for a task's key."""
        return [self.name, self.lower.tolist(), self.upper.tolist(), self.maximise]

    def to_box(self, unit_points: Floats) -> Floats:
        # Rounding could otherwise step just outside, where a function may be undefined.
        return np.minimum(self.lower + unit_points * (self.upper - self.lower), self.upper)

    def values(self, unit_points: Floats) -> Floats:
        return self.function(self.to_box(unit_points))

    def costs(self, unit_points: Floats) -> Floats:
        return self.sign * self.values(unit_points)
