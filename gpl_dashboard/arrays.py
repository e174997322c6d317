"""Array types and grids shared by the numerical packages."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

# Takes points as rows, shape (n, dim), and gives one value for each, shape (n,).
BatchFunction: TypeAlias = Callable[[Floats], Floats]


def grid_points(shape: Sequence[int]) -> Floats:
    """An even grid on the unit cube, shaped (*shape, dim)."""
    return np.stack(np.meshgrid(*(np.linspace(0, 1, side) for side in shape), indexing="ij"), -1)


def grid_rows(shape: Sequence[int]) -> Floats:
    """The same points as rows, in the order that `reshape(shape)` expects."""
    return grid_points(shape).reshape(-1, len(shape))
