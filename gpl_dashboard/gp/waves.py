"""Draws from a stationary prior, as sums of random waves.

Dense, exact data explain every common frequency, so the posterior's variance lies far out in the
spectrum's tail, where plain random features never fall. Frequencies are therefore spread into the
tail, each weighted by the probability that it stands for.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaincinv

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.elementary import compiled, cosine_of_turns

_WIDTHS = 8


def _matern_spectrum(
    smoothness: float, dim: int, count: int, rarest: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A Student's t, with one frequency in each of `count` shells."""
    # A third of the shells are even in probability, and the rest in its logarithm.
    ladder = np.geomspace(rarest, 1, 200)
    share = (ladder - rarest) / (1 - rarest) / 3 + np.linspace(0, 2 / 3, len(ladder))
    edges = np.exp(np.interp(np.linspace(0, 1, count + 1), share, np.log(ladder)))
    weights = np.diff(edges)
    betas = betaincinv(smoothness, dim / 2, edges[:-1] + weights * rng.random(count))
    directions = rng.standard_normal((count, dim))
    radii = np.sqrt(2 * smoothness * (1 / betas - 1))
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None], weights


def _normal_spectrum(
    rates: Floats, count: int, rarest: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A normal, sampled from ever wider ones. Inputs with short length scales widen most."""
    ladder = 1 + np.outer(np.geomspace(1e-3, 100, 200), rates / rates.max())
    divergences = (ladder - 1 - np.log(ladder)).sum(axis=1) / 2
    wanted = np.linspace(0, 1, _WIDTHS) ** 2 * -math.log(rarest) * 0.6
    variances = ladder[np.minimum(np.searchsorted(divergences, wanted), len(ladder) - 1)]
    frequencies = rng.standard_normal((count, len(rates)))
    frequencies *= np.sqrt(variances[np.arange(count) % _WIDTHS])
    log_ratios = (frequencies**2 @ (1 - 1 / variances).T - np.log(variances).sum(axis=1)) / 2
    weights = 1 / np.exp(log_ratios).sum(axis=1)
    return frequencies, weights / weights.sum()


@compiled
def _add_up(
    frequencies: Floats,
    phases: Floats,
    amplitudes: Floats,
    points: Floats,
    sums: Floats,
    turns: Floats,
) -> None:
    for i in range(len(points)):
        for wave in range(len(phases)):
            turns[wave] = phases[wave]
        for axis in range(len(frequencies)):
            coordinate, along = points[i, axis], frequencies[axis]
            for wave in range(len(phases)):
                turns[wave] += coordinate * along[wave]
        total = 0.0
        for wave in range(len(phases)):
            total += amplitudes[wave] * cosine_of_turns(turns[wave])
        sums[i] = total


@compiled
def _fill_cosines(frequencies: Floats, phases: Floats, ticks: Floats, table: Floats) -> None:
    for i in range(len(ticks)):
        tick, row = ticks[i], table[i]
        for wave in range(len(phases)):
            row[wave] = cosine_of_turns(phases[wave] + tick * frequencies[wave])


@dataclass(frozen=True, eq=False)
class Waves:
    """Σ amplitude · cos 2π(frequency · x + phase). Frequencies are by input, then wave."""

    frequencies: Floats
    phases: Floats
    amplitudes: Floats

    @classmethod
    def draw(
        cls, smoothness: float, rates: Floats, count: int, rarest: float, rng: np.random.Generator
    ) -> Self:
        """A draw of variance 1, true to the spectrum out to a tail probability of `rarest`."""
        if smoothness == math.inf:
            frequencies, weights = _normal_spectrum(rates, count, rarest, rng)
        else:
            frequencies, weights = _matern_spectrum(smoothness, len(rates), count, rarest, rng)
        turns = np.array((frequencies * rates / math.tau).T, order="C")
        return cls(turns, rng.random(count), np.sqrt(weights) * rng.rayleigh(size=count))

    def __call__(self, points: Floats) -> Floats:
        sums, turns = np.empty(len(points)), np.empty(len(self.phases))
        points = np.array(points, float, order="C")
        _add_up(self.frequencies, self.phases, self.amplitudes, points, sums, turns)
        return sums

    def on_grid(self, first: Floats, second: Floats) -> Floats:
        """Two inputs: cos(a + b) = cos a cos b − sin a sin b makes it one matrix product."""
        shifts = (self.phases, self.phases + 0.25), (0 * self.phases, 0 * self.phases - 0.25)
        tables = [np.empty((len(ticks), 2 * len(self.phases))) for ticks in (first, second)]
        for axis, ticks in enumerate((first, second)):
            frequencies = np.tile(self.frequencies[axis], 2)
            _fill_cosines(frequencies, np.concatenate(shifts[axis]), ticks, tables[axis])
        tables[0] *= np.tile(self.amplitudes, 2)
        return tables[0] @ tables[1].T
