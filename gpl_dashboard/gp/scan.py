"""The likelihood of many problems at every noise level, from one factorisation of their kernel.

With K = Q T Qᵀ and T tridiagonal, K + λI = Q (T + λI) Qᵀ, so each problem and each λ costs O(N).
"""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp import lapack
from gpl_dashboard.gp.elementary import compiled
from gpl_dashboard.gp.model import NOISE_FLOOR

# The noise variance over the signal's, from an exact function to nothing but noise.
NOISE_RATIOS = np.geomspace(NOISE_FLOOR, 1e4, 57)
# What a low-rank factor may leave on the diagonal. It is lost beside the least noise.
_NEGLIGIBLE = 1e-4 * NOISE_FLOOR
# Above this share of full rank, compressing costs more than it saves.
_USEFUL_RANK = 0.6


def scan(matrix: Floats, values: Floats) -> tuple[Floats, Floats]:
    """yᵀ (K + λI)⁻¹ y, by λ in `NOISE_RATIOS` and column y of values, and log |K + λI| by λ.

    Only the lower triangle of the Fortran-ordered kernel matrix is read, and it is overwritten.
    """
    size, beyond = len(matrix), np.zeros(values.shape[1])
    part = math.ceil(_USEFUL_RANK * size)
    # If a corner of the matrix already has too high a rank, so has the whole.
    corner = np.asfortranarray(matrix[:part, :part])
    if lapack.pivoted_cholesky(corner, _NEGLIGIBLE).shape[1] < part:
        triangle, rotated = lapack.rotate_onto(lapack.pivoted_cholesky(matrix, _NEGLIGIBLE), values)
        matrix, values = triangle @ triangle.T, rotated[: len(triangle)]
        # Only noise can explain what lies in the directions where the kernel is zero.
        beyond = np.square(rotated[len(triangle) :]).sum(axis=0)
    misfits = beyond / NOISE_RATIOS[:, None]
    log_determinants = (size - len(matrix)) * np.log(NOISE_RATIOS)
    diagonal, beside, rotated = lapack.tridiagonalise(matrix, values)
    rows, beside = np.array(rotated, order="C"), np.append(0.0, beside)
    _eliminate(diagonal, beside, rows, NOISE_RATIOS, misfits, log_determinants)
    return misfits, log_determinants


@compiled
def _eliminate(
    diagonal: Floats,
    beside: Floats,
    rows: Floats,
    ratios: Floats,
    misfits: Floats,
    log_determinants: Floats,
) -> None:
    """Add yᵀ (T + λI)⁻¹ y and log |T + λI|, by the forward sweep of an L D Lᵀ factorisation."""
    carried = rows[0].copy()
    for level in range(len(ratios)):
        pivot, misfit = 1.0, misfits[level]
        for i in range(len(diagonal)):
            multiplier = beside[i] / pivot
            pivot = diagonal[i] + ratios[level] - multiplier * beside[i]
            log_determinants[level] += math.log(pivot)
            weight = 1 / pivot
            for j in range(len(carried)):
                carried[j] = rows[i, j] - multiplier * carried[j]
                misfit[j] += weight * carried[j] * carried[j]
