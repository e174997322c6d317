"""Each problem's likelihood over a grid of length scales and noise levels, and its peaks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.interpolate import CubicSpline, RectBivariateSpline
from scipy.spatial.distance import cdist

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.scan import NOISE_RATIOS, scan

LOG_RATIOS = np.log(NOISE_RATIOS)
_FINE_RATIOS = np.linspace(LOG_RATIOS[0], LOG_RATIOS[-1], 8 * len(LOG_RATIOS) - 7)
# A true peak can top the interpolated one by about this share of its rise over one grid step.
_UNDERSHOOT = 0.3


def length_grid(points: Floats) -> Floats:
    """From too short to link neighbouring points, to so long that the kernel is a polynomial."""
    dim = points.shape[1]
    distances = cdist(points[:: 1 + len(points) // 256], points)
    nearest = np.where(distances > 0, distances, math.sqrt(dim)).min(axis=1)
    shortest, spacing = np.log(np.maximum(np.quantile(nearest, [0.1, 0.5]) / [3, 1], 1e-4))
    diagonal = math.log(dim) / 2
    # Where each stretch of the grid ends, and its step. Peaks are narrow with few inputs, and once
    # the kernel is nearly singular: each degree of polynomial that sinks below the noise makes one.
    stretches = [
        (spacing - 0.3, 0.4),
        (spacing + 1.5, 0.2 if dim <= 2 else 0.3),
        (diagonal - 0.3, 0.1 if dim <= 2 else 0.2),
        (diagonal + 1, 0.2),
        (diagonal + 2.5, 0.3),
        (diagonal + 4.7, 0.6),
    ]
    logs = [shortest]
    for end, step in stretches:
        while logs[-1] < end:
            logs.append(logs[-1] + step)
    return np.exp(logs)


def scan_lengths(name: str, points: Floats, lengths: Floats, values: Floats) -> dict[str, Any]:
    """Scan standardised values, a column for each problem, under the named kernel."""
    # Rounding depends on a column's place, and identical problems must get identical models.
    distinct, columns = np.unique(values, axis=1, return_inverse=True)
    misfits = np.empty((len(lengths), len(NOISE_RATIOS), distinct.shape[1]))
    log_determinants = np.empty(misfits.shape[:2])
    for row, length in enumerate(lengths):
        matrix = Kernel.of(name, points.shape[1], length).lower_triangle(points)
        misfits[row], log_determinants[row] = scan(matrix, distinct)
    return {
        "lengths": lengths,
        "misfits": misfits[:, :, columns.ravel()],
        "log_determinants": log_determinants,
    }


class Peak(NamedTuple):
    # The most that the log likelihood is likely to reach near here.
    ceiling: float
    log_length: float
    log_ratio: float


@dataclass(frozen=True, eq=False)
class Surface:
    """The two terms of one problem's likelihood, by length scale and noise ratio."""

    size: int
    log_lengths: Floats
    log_misfits: Floats
    log_determinants: Floats

    @classmethod
    def of(cls, scans: Sequence[dict[str, Any]], column: int, size: int) -> Self:
        """From `scan_lengths` over parts of one grid. The problem must not be constant."""
        lengths = np.concatenate([part["lengths"] for part in scans])
        misfits = np.concatenate([part["misfits"][:, :, column] for part in scans])
        log_determinants = np.concatenate([part["log_determinants"] for part in scans])
        order = np.argsort(lengths)
        return cls(size, np.log(lengths[order]), np.log(misfits[order]), log_determinants[order])

    def spline(self, table: Floats, degree: int = 3) -> RectBivariateSpline:
        return RectBivariateSpline(self.log_lengths, LOG_RATIOS, table, kx=degree, ky=degree)

    def likelihood(self, log_misfits: Floats, log_determinants: Floats) -> Floats:
        """With the signal variance at its most likely value, which is misfit / N."""
        constant = math.log(math.tau * math.e / self.size)
        return -0.5 * (self.size * (log_misfits + constant) + log_determinants)

    def peaks(self) -> list[Peak]:
        """The local maxima along the length scale, the highest first."""
        table = self.likelihood(self.log_misfits, self.log_determinants)
        surface = self.spline(table)
        # Ridges run aslant, so a surface interpolated across them has false peaks; this has none.
        profile = surface(self.log_lengths, _FINE_RATIOS).max(axis=1)
        curve = CubicSpline(self.log_lengths, profile)
        padded = np.pad(profile, 1, constant_values=-np.inf)
        tops = np.flatnonzero((profile >= padded[:-2]) & (profile > padded[2:]))
        peaks = []
        for top in tops[np.argsort(-profile[tops], kind="stable")]:
            around = self.log_lengths[max(top - 1, 0) : top + 2]
            lengths = np.linspace(around[0], around[-1], 81)
            heights = curve(lengths)
            length = lengths[heights.argmax()]
            ratio = _FINE_RATIOS[surface(length, _FINE_RATIOS).argmax()]
            peaks.append(Peak(heights.max() + _UNDERSHOOT * np.ptp(heights), length, ratio))
        return peaks
