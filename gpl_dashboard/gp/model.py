"""A Gaussian process conditioned on data. Equations are Rasmussen and Williams's (2006)."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.caching import cached_property
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.lapack import cholesky, cholesky_solve, invert_lower, solve_lower

# The least noise variance, as a share of the signal's, that keeps a Cholesky factor accurate.
NOISE_FLOOR = 1e-10
# Predictions go in batches whose kernel matrix has about this many entries.
_BATCH_ENTRIES = 1_000_000


def standardise(values: Floats) -> tuple[Floats, float, float]:
    """Values with mean 0 and variance 1, the mean and the standard deviation.

    Values that differ only by rounding give zeros and a standard deviation of 0.
    """
    size = float(np.abs(values).max())
    if np.ptp(values) <= 8 * np.finfo(float).eps * size:
        return np.zeros(len(values)), float(values[0]), 0.0
    # Squares of very large or very small values would leave the floating-point range.
    offset, scale = size * float(np.mean(values / size)), size * float(np.std(values / size))
    return (values - offset) / scale, offset, scale


@dataclass(frozen=True, eq=False)
class Data:
    """Points of the unit cube, as rows, and their values."""

    points: Floats
    values: Floats
    # Each value's noise variance is the model's times this: 1/n for a mean of n replicates.
    noise_weights: Floats | float = 1.0
    # The measured noise variance of one evaluation. The model's noise is at least this.
    known_noise: float = 0.0

    def __len__(self) -> int:
        return len(self.values)

    def subset(self, rows: np.ndarray) -> "Data":
        weights = np.broadcast_to(self.noise_weights, len(self))[rows]
        return Data(self.points[rows], self.values[rows], weights, self.known_noise)

    @cached_property
    def _standardised(self) -> tuple[Floats, float, float]:
        return standardise(self.values)

    @property
    def standard_values(self) -> Floats:
        return self._standardised[0]

    @property
    def offset(self) -> float:
        return self._standardised[1]

    @property
    def scale(self) -> float:
        return self._standardised[2]

    @property
    def constant(self) -> bool:
        return self.scale == 0

    @property
    def standard_known_noise(self) -> float:
        return 0.0 if self.constant else (math.sqrt(self.known_noise) / self.scale) ** 2


def noisy_factor(kernel: Kernel, points: Floats, noise_ratios: Floats | float) -> Floats:
    """The Cholesky factor of the kernel's matrix with noise on its diagonal."""
    matrix = kernel.lower_triangle(points)
    np.einsum("ii->i", matrix)[:] += np.maximum(noise_ratios, NOISE_FLOOR)
    return cholesky(matrix, overwrite=True)


@dataclass(frozen=True, eq=False)
class Model:
    """The posterior, in the values' own units. The signal variance is the most likely one."""

    data: Data
    kernel: Kernel
    # The noise variance over the signal variance.
    noise_ratio: float

    @cached_property
    def factor(self) -> Floats:
        ratios = self.noise_ratio * self.data.noise_weights
        return noisy_factor(self.kernel, self.data.points, ratios)

    @cached_property
    def coefficients(self) -> Floats:
        """α of Algorithm 2.1, for the standardised values."""
        return cholesky_solve(self.factor, self.data.standard_values)

    @cached_property
    def _misfit(self) -> float:
        return float(self.data.standard_values @ self.coefficients)

    @property
    def standard_signal(self) -> float:
        """The signal variance of the standardised values."""
        return max(self._misfit / len(self.data), self.data.standard_known_noise / self.noise_ratio)

    @property
    def at_known_noise(self) -> bool:
        """Whether the measured noise holds the signal variance above its most likely value."""
        return self.standard_signal > self._misfit / len(self.data)

    @property
    def amplitude(self) -> float:
        """The signal's prior standard deviation."""
        return self.data.scale * math.sqrt(self.standard_signal)

    @property
    def noise_variance(self) -> float:
        """That of one evaluation."""
        return self.amplitude**2 * self.noise_ratio

    @property
    def log_likelihood(self) -> float:
        """That of the centred values (Eq. 2.30); NaN if they are constant."""
        if self.data.constant:
            return math.nan
        normaliser = len(self.data) * math.log(math.sqrt(math.tau) * self.amplitude)
        half_log_determinant = float(np.log(self.factor.diagonal()).sum())
        return -self._misfit / self.standard_signal / 2 - half_log_determinant - normaliser

    def _batches(self, points: Floats) -> list[Floats]:
        return np.array_split(points, 1 + len(points) * len(self.data) // _BATCH_ENTRIES)

    def _explained(self, points: Floats) -> Floats:
        return solve_lower(self.factor, self.kernel(points, self.data.points).T)

    def mean(self, points: Floats) -> Floats:
        parts = [
            self.kernel(part, self.data.points) @ self.coefficients
            for part in self._batches(points)
        ]
        return self.data.offset + self.data.scale * np.concatenate(parts)

    def deviation(self, points: Floats) -> Floats:
        """The standard deviation of the function itself, without the noise."""
        parts = [np.square(self._explained(part)).sum(axis=0) for part in self._batches(points)]
        left = self.kernel.diagonal(points) - np.concatenate(parts)
        return self.amplitude * np.sqrt(np.maximum(left, 0))

    def covariance(self, points: Floats) -> Floats:
        """That of the function itself, without the noise."""
        explained = self._explained(points)
        return self.amplitude**2 * (self.kernel(points, points) - explained.T @ explained)

    @cached_property
    def leave_one_out(self) -> tuple[Floats, Floats]:
        """Each value's error when predicted from the others, and that error's standard deviation.

        Both come from the inverse's diagonal (Eq. 5.12).
        """
        inverse = invert_lower(self.factor)
        precisions = np.einsum("ij,ij->j", inverse, inverse)
        return self.data.scale * self.coefficients / precisions, self.amplitude / np.sqrt(
            precisions
        )

    @cached_property
    def unexplained_share(self) -> float:
        """The posterior's typical variance among the data, as a share of the prior's."""
        points = self.data.points[:: 1 + len(self.data) // 32]
        between = 0.9 * points + 0.1 * np.roll(points, 1, axis=0)
        left = self.kernel.diagonal(between) - np.square(self._explained(between)).sum(axis=0)
        return max(float(np.median(left)), NOISE_FLOOR / len(self.data))

    def on(self, data: Data) -> "Model":
        """The same hyperparameters, conditioned on `data`."""
        return self if data is self.data else Model(data, self.kernel, self.noise_ratio)

    def to_record(self) -> dict[str, Any]:
        """The hyperparameters, which with the data give the model back."""
        return {"kernel": self.kernel.to_record(), "noise_ratio": self.noise_ratio}

    @classmethod
    def from_record(cls, data: Data, record: dict[str, Any]) -> Self:
        return cls(data, Kernel.from_record(record["kernel"]), float(record["noise_ratio"]))
