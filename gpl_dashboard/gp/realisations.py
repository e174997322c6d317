"""Functions drawn from a posterior: a prior draw plus the exact update for the data.

See Wilson et al. (2020), "Efficiently sampling functions from Gaussian process posteriors".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.caching import cached_property
from gpl_dashboard.gp.catalogue import KERNELS, LINEAR, RBF, SMOOTHNESS
from gpl_dashboard.gp.elementary import compiled
from gpl_dashboard.gp.kernels import term_sums
from gpl_dashboard.gp.lapack import cholesky_solve
from gpl_dashboard.gp.model import NOISE_FLOOR, Model
from gpl_dashboard.gp.waves import Waves

# Samples are densest in two dimensions, where the variance then lies in the narrowest band.
_WAVES, _WAVES_IN_A_PLANE = 512, 1024
# The spectrum is followed until what is left is this share of the posterior's variance.
_NEGLIGIBLE_SHARE = 1e-5


@dataclass(frozen=True, eq=False)
class Plane:
    """A draw from the linear kernel's prior."""

    height: float
    slopes: Floats

    def __call__(self, points: Floats) -> Floats:
        return self.height + (points - 0.5) @ self.slopes

    def on_grid(self, first: Floats, second: Floats) -> Floats:
        return self.height + np.add.outer(
            (first - 0.5) * self.slopes[0], (second - 0.5) * self.slopes[1]
        )


@dataclass(frozen=True, eq=False)
class Term:
    """One term's part of a realisation, as a function of the inputs that it sees."""

    shape: int
    rates: Floats
    # The data's points, as columns, and each one's coefficient.
    columns: Floats
    coefficients: Floats
    prior: Waves | Plane | None
    amplitude: float

    def __call__(self, points: Floats) -> Floats:
        update = term_sums(self.shape, self.rates, points, self.columns, self.coefficients)
        return update + self.amplitude * self.prior(points) if self.prior else update


@compiled
def _add_curves(curves: Floats, points: Floats, sums: Floats) -> None:
    """Interpolate each input's curve by the cubic through its four nearest values."""
    last = curves.shape[1] - 1
    for i in range(len(points)):
        for axis in range(len(curves)):
            position = points[i, axis] * last
            j = min(max(int(position), 1), last - 2)
            t, curve = position - j, curves[axis]
            outer = (t + 1) * curve[j + 2] - (t - 2) * curve[j - 1]
            inner = (t - 1) * curve[j] - t * curve[j + 1]
            sums[i] += t * (t - 1) * outer / 6 + (t + 1) * (t - 2) * inner / 2


@dataclass(frozen=True, eq=False)
class Realisation:
    """A function on the unit cube, in the values' own units. Call it with points as rows."""

    offset: float
    # One term for each input, or none.
    additive: Sequence[Term]
    full: Term | None

    def __call__(self, points: Floats) -> Floats:
        values = self.full(points) if self.full else np.zeros(len(points))
        if self.additive:
            _add_curves(self._curves, np.array(points, float, order="C"), values)
        return values + self.offset

    @cached_property
    def _curves(self) -> Floats:
        """The additive terms, tabulated evenly from 0 to 1."""
        steepest = max(term.rates[0] for term in self.additive)
        fewest = 512 if self.additive[0].shape == RBF else 2048
        ticks = np.linspace(0, 1, int(np.clip(32 * steepest, fewest, 8192)) + 1)[:, None]
        return np.array([term(ticks) for term in self.additive])


def _assemble(
    model: Model, coefficients: Floats, priors: list[Waves | Plane | None], widening: float = 1.0
) -> Realisation:
    kernel, data, form = model.kernel, model.data, KERNELS[model.kernel.name]
    terms = [
        Term(
            int(shape),
            rates[rates > 0],
            np.array(data.points.T[rates > 0], float, order="C"),
            weight * data.scale * coefficients,
            prior,
            widening * model.amplitude * math.sqrt(weight),
        )
        for shape, weight, rates, prior in zip(
            kernel.shapes, kernel.weights, kernel.rates, priors, strict=True
        )
    ]
    full = None if form.full is None else terms.pop()
    return Realisation(data.offset, terms, full)


def _draw_prior(
    shape: int, rates: Floats, rarest: float, rng: np.random.Generator
) -> Waves | Plane:
    if shape == LINEAR:
        return Plane(rng.standard_normal(), rates * rng.standard_normal(len(rates)))
    count = _WAVES_IN_A_PLANE if len(rates) == 2 else _WAVES
    return Waves.draw(SMOOTHNESS[shape], rates, count, rarest, rng)


def realise(model: Model, seed: int, widening: float = 1.0) -> Realisation:
    """One function that the data leave possible. The same seed draws it again.

    `widening` multiplies its distance from the posterior mean.
    """
    rng, kernel, data = np.random.default_rng(seed), model.kernel, model.data
    noise_ratios = np.maximum(model.noise_ratio * data.noise_weights, NOISE_FLOOR)
    drawn = np.sqrt(noise_ratios) * rng.standard_normal(len(data))
    priors: list[Waves | Plane | None] = []
    for shape, weight, rates in zip(kernel.shapes, kernel.weights, kernel.rates, strict=True):
        rarest = min(_NEGLIGIBLE_SHARE * model.unexplained_share / weight, 1e-3)
        priors.append(prior := _draw_prior(shape, rates[rates > 0], rarest, rng))
        drawn += math.sqrt(weight) * prior(data.points[:, rates > 0])
    correction = math.sqrt(model.standard_signal) * cholesky_solve(model.factor, drawn)
    return _assemble(model, model.coefficients - widening * correction, priors, widening)


def mean_function(model: Model) -> Realisation:
    """The posterior mean, as quick to evaluate as a realisation."""
    return _assemble(model, model.coefficients, [None] * len(model.kernel.weights))
