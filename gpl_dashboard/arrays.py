"""Array types shared by the numerical packages."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

# Takes points as rows, shape (n, dim), and gives one value for each, shape (n,).
BatchFunction: TypeAlias = Callable[[Floats], Floats]
