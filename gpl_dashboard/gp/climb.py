"""Raise a model's likelihood by damped Newton steps on its hyperparameters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.catalogue import LINEAR
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.likelihood import gradient_and_information
from gpl_dashboard.gp.model import NOISE_FLOOR, Model

LENGTH_LIMITS = (0.003, 300.0)
# A steeper linear kernel would dwarf the noise floor, and describes no other functions.
SHORTEST_LINEAR_LENGTH = 0.4
NOISE_LIMITS = (NOISE_FLOOR, 1e3)
# Against the heaviest term's at the start of a step.
_WEIGHT_LIMITS = (1e-12, 1e12)
# A gain in log likelihood that is not worth another step.
_TOLERANCE = 0.02
_MOST_STEPS = 60
# How far a logarithm may move in one step, at first and at most.
_FIRST_RADIUS, _LARGEST_RADIUS = 1.0, 3.0
_DAMPINGS = np.geomspace(1e-3, 1e7, 41)


# The prior standard deviation of the inputs' log length scales about their mean. Without one, few
# noisy points in many dimensions are fitted by chance patterns in the inputs that do not matter.
SHARED, POOLED, FREE = 0.0, 0.7, math.inf
# Additive terms' log variances may differ this many times as much.
_WEIGHT_SPREAD = 1.5


@dataclass(frozen=True, eq=False)
class Space:
    """Hyperparameters as a vector, with one entry for each group that is tied together."""

    start: Model
    # Which of the likelihood's parameters (rows) each entry (columns) sets.
    ties: Floats
    lower: Floats
    upper: Floats
    # The prior's precision matrix.
    pull: Floats

    @classmethod
    def around(cls, start: Model, spread: float) -> "Space":
        kernel, count = start.kernel, len(start.kernel.weights)
        terms, _ = np.nonzero(kernel.rates)
        linear = kernel.shapes[terms] == LINEAR
        limits = np.log(
            [_WEIGHT_LIMITS] * count
            + [
                (1 / LENGTH_LIMITS[1], 1 / shortest)
                for shortest in np.where(linear, SHORTEST_LINEAR_LENGTH, LENGTH_LIMITS[0])
            ]
            + [NOISE_LIMITS]
        )
        # The additive terms' weights are one family, their rates another, the full term's a third.
        families = np.concatenate([np.arange(count) // kernel.dim, 2 + terms // kernel.dim, [-1]])
        is_rate = families >= 2
        groups = np.where(is_rate & (spread == SHARED), -families, np.arange(len(families)))
        _, first, member = np.unique(groups, return_index=True, return_inverse=True)
        related = families[first, None] == families[first]
        centring = np.eye(len(first)) - related / related.sum(axis=1)
        spreads = np.where(is_rate[first], 1, _WEIGHT_SPREAD) * (spread or FREE)
        lower, upper = limits[first].T
        return cls(start, np.eye(len(first))[member], lower, upper, centring / spreads**2)

    def merit(self, model: Model, position: Floats) -> float:
        """The log likelihood plus the log prior."""
        return model.log_likelihood - float(position @ self.pull @ position) / 2

    def position(self, model: Model) -> Floats:
        weights, rates = model.kernel.weights, model.kernel.rates
        logs = np.log(
            np.concatenate([weights / weights.max(), rates[rates > 0], [model.noise_ratio]])
        )
        return np.clip(logs @ self.ties / self.ties.sum(axis=0), self.lower, self.upper)

    def model(self, position: Floats) -> Model:
        values, kernel = np.exp(self.ties @ position), self.start.kernel
        weights, rates = values[: len(kernel.weights)], kernel.rates.copy()
        rates[rates > 0] = values[len(weights) : -1]
        fitted = Kernel(kernel.name, weights / weights.sum(), rates)
        return Model(self.start.data, fitted, max(float(values[-1]), NOISE_FLOOR))

    def slope(self, model: Model, position: Floats) -> tuple[Floats, Floats]:
        gradient, information = gradient_and_information(model)
        # Weights are rescaled to sum to 1, so raising one lowers all.
        chain, count = np.eye(len(gradient)), len(model.kernel.weights)
        chain[:count, :count] -= model.kernel.weights
        chain = chain @ self.ties
        return gradient @ chain - self.pull @ position, chain.T @ information @ chain + self.pull


def tuned_parameters(model: Model) -> float:
    """How many hyperparameters the data, rather than the prior, decided."""
    space = Space.around(model, POOLED)
    curvature = space.slope(model, space.position(model))[1]
    vague = 0.1 * np.eye(len(curvature))
    return float(np.trace(np.linalg.solve(curvature + vague, curvature - space.pull)))


def _newton_step(
    gradient: Floats, curvature: Floats, room_below: Floats, room_above: Floats, radius: float
) -> Floats:
    """The least damped Newton step that keeps within `radius`, and within the limits."""
    step, free = np.zeros(len(gradient)), np.ones(len(gradient), bool)
    while free.any():
        pull = (gradient - curvature @ (step * ~free))[free]
        strengths, directions = np.linalg.eigh(curvature[np.ix_(free, free)])
        steps = (pull @ directions / np.add.outer(_DAMPINGS, np.abs(strengths))) @ directions.T
        step[free] = steps[min(np.sum(np.abs(steps).max(axis=1) > radius), len(steps) - 1)]
        beyond = (step < room_below) | (step > room_above)
        if not beyond.any():
            break
        step, free = np.clip(step, room_below, room_above), free & ~beyond
    return step


def _with_secant(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """Correct the curvature along the last step to what was seen there (a BFGS update)."""
    expected = curvature @ step
    if change @ step <= 0 or expected @ step <= 1e-9:
        return curvature
    seen = np.outer(change, change) / (change @ step)
    return curvature - np.outer(expected, expected) / (expected @ step) + seen


def climb(start: Model, spread: float) -> Iterator[tuple[float, Model]]:
    """Ever better models with their merits, beginning with `start`, until a local maximum."""
    space, model, radius = Space.around(start, spread), start, _FIRST_RADIUS
    position = space.position(model)
    merit = space.merit(model, position)
    yield merit, model
    last: tuple[Floats, Floats] | None = None
    for _ in range(_MOST_STEPS):
        gradient, curvature = space.slope(model, position)
        if last:
            curvature = _with_secant(curvature, last[0], last[1] - gradient)
        gain = -math.inf
        while gain <= 0:
            room = space.lower - position, space.upper - position
            step = _newton_step(gradient, curvature, *room, radius)
            promised = step @ gradient - step @ curvature @ step / 2
            if promised < _TOLERANCE:
                return
            trial = space.model(position + step)
            reached = space.position(trial)
            gain = space.merit(trial, reached) - merit
            if gain < promised / 4:
                radius = float(np.abs(step).max()) / 3
            elif gain > promised * 0.7:
                radius = min(2 * radius, _LARGEST_RADIUS)
        model, position, merit, last = trial, reached, merit + gain, (step, gradient)
        yield merit, model
