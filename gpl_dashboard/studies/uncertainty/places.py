"""Where the realisations put their optima."""

from collections.abc import Sequence

import numpy as np

from gpl_dashboard.arrays import Floats

# How near an optimum must be to count, as a share of the range.
NEARBY = 0.03
_SIDE = 134


def optimum_chances(optima: Sequence[Floats]) -> Floats:
    """On a grid of one or two inputs, the share of realisations that have an optimum nearby."""
    dim, reach = optima[0].shape[1], NEARBY * (_SIDE - 1)
    offsets = np.indices((2 * round(reach) + 1,) * dim).reshape(dim, -1).T - round(reach)
    disc = offsets[np.linalg.norm(offsets, axis=1) <= reach]
    counts = np.zeros((_SIDE,) * dim)
    for points in optima:
        cells = np.rint(points * (_SIDE - 1)).astype(int)[:, None] + disc
        # A cell that is named twice is still raised only once.
        counts[tuple(cells.clip(0, _SIDE - 1).reshape(-1, dim).T)] += 1
    return counts / len(optima)
