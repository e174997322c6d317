"""One step of Nelder–Mead, as a state machine that takes a cost and names the next point to try.

`work[row, column, lane]` holds a simplex in each lane, with a column for each coordinate and one
for the cost. Its rows are the vertices, best first; the point to try; the point tried before; and
the phase. The step selects rather than branches, so a loop over lanes becomes vector instructions.
"""

import numpy as np
from numba import njit

from gpl_dashboard.arrays import Floats

# A phase from 0 up is the vertex being evaluated, at the start or after a shrink.
_REFLECT, _EXPAND, _OUTSIDE, _INSIDE, DONE = -1.0, -2.0, -3.0, -4.0, -5.0
# A simplex this small whose costs are all the same has nothing to gain by shrinking further.
_LEVEL_EXTENT = 5e-4


@njit(forceinline=True, error_model="numpy")
def advance(work: Floats, lane: int, dim: int, tolerance: float) -> None:
    trial, newest, phase = dim + 1, dim + 2, work[dim + 3, 0, lane]
    # The usual coefficients, or Gao and Han's in the dimensions where those stall.
    ease = 0.5 if dim <= 5 else 1 / dim
    cost, reflection, worst = work[trial, dim, lane], work[newest, dim, lane], work[dim, dim, lane]
    expands = (phase == _REFLECT) & (cost < work[0, dim, lane])
    contracts = (phase == _REFLECT) & (cost >= work[dim - 1, dim, lane])
    shrinks = (phase == _OUTSIDE) & (cost > reflection) | (phase == _INSIDE) & (cost >= worst)
    retreats = (phase == _EXPAND) & (cost >= reflection)

    following = phase + 1 if (phase >= 0) & (phase < dim) else _REFLECT
    following = 1.0 if shrinks else _EXPAND if expands else following
    following = (_OUTSIDE if cost < worst else _INSIDE) if contracts else following
    contraction = 0.75 - ease / 2 if cost < worst else ease / 2 - 0.75
    reach = contraction if contracts else 1 + 2 * ease if expands else 1.0

    # The new point takes the place of a vertex, and moves up past those that it beats.
    vacant = -1.0 if expands | contracts | shrinks else phase if phase >= 0 else dim
    cost, rank = reflection if retreats else cost, vacant
    for vertex in range(dim):
        rank -= 1.0 if (vertex < vacant) & (cost < work[vertex, dim, lane]) else 0.0
    work[newest, dim, lane] = cost
    carried = cost
    for vertex in range(dim + 1):
        own, moves = work[vertex, dim, lane], (rank <= vertex) & (vertex <= vacant)
        # Adding 0 keeps this from becoming a masked store, which some processors are slow at.
        work[vertex, dim, lane] = (carried if moves else own) + 0.0
        carried = own if moves else carried

    extent, pull = 0.0, ease if shrinks else 0.0
    for axis in range(dim):
        kept, tried = work[newest, axis, lane], work[trial, axis, lane]
        work[newest, axis, lane] = new = (kept if retreats else tried) + 0.0
        above = work[0, axis, lane]
        work[0, axis, lane] = best = total = named = last = (new if rank == 0 else above) + 0.0
        for vertex in range(1, dim + 1):
            own = work[vertex, axis, lane]
            last = new if vertex == rank else above if (rank < vertex) & (vertex <= vacant) else own
            work[vertex, axis, lane] = last = last + pull * (best - last)
            total += last if vertex < dim else 0.0
            named, above = last if vertex == following else named, own
            extent = abs(last - best) if abs(last - best) > extent else extent
        # The point `reach` times as far beyond the centroid as the worst vertex is before it.
        aim = total / dim + reach * (total / dim - last)
        work[trial, axis, lane] = named if following > 0 else aim
    level = work[0, dim, lane] == work[dim, dim, lane]
    small = (extent <= tolerance) | level & ((extent <= _LEVEL_EXTENT) | (cost == np.inf))
    work[dim + 3, 0, lane] = DONE if small & (following == _REFLECT) else following
