"""A problem before its dimension is settled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from gpl_dashboard.arrays import BatchFunction, Floats

MAX_DIM = 40
ANY_DIM = range(1, MAX_DIM + 1)
TWO_OR_MORE = range(2, MAX_DIM + 1)

# One (lower, upper) pair for all inputs, or one for each.
Box: TypeAlias = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Definition:
    name: str
    label: str
    description: str
    function: BatchFunction
    # None for a user's own function, whose box the user must give.
    box: Box | None
    dims: Sequence[int] = ANY_DIM
    maximise: bool = False
    # The dimension to use when none is asked for, if the problem suggests one.
    own_dim: int | None = None
    reusable: bool = True


@dataclass(frozen=True)
class ByInput:
    """Calls `function` with one row for each input, the layout in which NumPy reduces fastest."""

    function: Callable[[Floats], Floats]

    def __call__(self, points: Floats) -> Floats:
        return self.function(np.ascontiguousarray(points.T))


def describe_dims(dims: Sequence[int]) -> str:
    if len(dims) > 1 and isinstance(dims, range):
        return f"{dims[0]} to {dims[-1]} dimensions"
    *others, last = map(str, dims)
    return f"{', '.join(others)} or {last} dimensions" if others else f"{last}-D"
