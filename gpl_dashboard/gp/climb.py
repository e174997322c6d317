"""Raise a model's likelihood by damped Newton steps on its hyperparameters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.kernels import LINEAR, Kernel
from gpl_dashboard.gp.likelihood import gradient_and_information
from gpl_dashboard.gp.model import NOISE_FLOOR, Model

LENGTH_LIMITS = (0.003, 300.0)
# A steeper linear kernel would dwarf the noise floor, and describes no other functions.
SHORTEST_LINEAR_LENGTH = 0.1
NOISE_LIMITS = (NOISE_FLOOR, 1e3)
# Against the heaviest term's at the start of a step.
_WEIGHT_LIMITS = (1e-12, 1e12)
# A gain in log likelihood that is not worth another step.
_TOLERANCE = 0.02
_MOST_STEPS = 60
# How far a logarithm may move in one step, at first and at most.
_FIRST_RADIUS, _LARGEST_RADIUS = 1.0, 3.0


@dataclass(frozen=True, eq=False)
class Space:
    """Hyperparameters as a vector, with one entry for each group that is tied together."""

    start: Model
    # Which of the likelihood's parameters (rows) each entry (columns) sets.
    ties: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def around(cls, start: Model, shared: bool) -> "Space":
        kernel = start.kernel
        terms, _ = np.nonzero(kernel.rates)
        shortest = np.where(
            kernel.shapes[terms] == LINEAR, SHORTEST_LINEAR_LENGTH, LENGTH_LIMITS[0]
        )
        limits = np.log(
            [_WEIGHT_LIMITS] * len(kernel.weights)
            + [(1 / LENGTH_LIMITS[1], 1 / length) for length in shortest]
            + [NOISE_LIMITS]
        )
        groups = np.arange(len(limits))
        if shared:  # The additive terms share one length scale, and the full term has another.
            groups[len(kernel.weights) : -1] = len(limits) + terms // kernel.dim
        _, first, member = np.unique(groups, return_index=True, return_inverse=True)
        return cls(start, np.eye(len(first))[member], *limits[first].T)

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

    def slope(self, model: Model) -> tuple[Floats, Floats]:
        gradient, information = gradient_and_information(model)
        # Weights are rescaled to sum to 1, so raising one lowers all.
        chain, count = np.eye(len(gradient)), len(model.kernel.weights)
        chain[:count, :count] -= model.kernel.weights
        chain = chain @ self.ties
        return gradient @ chain, chain.T @ information @ chain


def _newton_step(
    gradient: Floats, curvature: Floats, room_below: Floats, room_above: Floats, radius: float
) -> Floats:
    """The least damped Newton step that keeps within `radius`, and within the limits."""
    step, free = np.zeros(len(gradient)), np.ones(len(gradient), bool)
    dampings = np.geomspace(1e-3, 1e7, 41)
    while free.any():
        pull = (gradient - curvature @ (step * ~free))[free]
        strengths, directions = np.linalg.eigh(curvature[np.ix_(free, free)])
        steps = (pull @ directions / np.add.outer(dampings, np.abs(strengths))) @ directions.T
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


def climb(start: Model, shared: bool = False) -> Iterator[Model]:
    """Ever more likely models, beginning with `start`, until a local maximum."""
    space, model, radius = Space.around(start, shared), start, _FIRST_RADIUS
    yield model
    last: tuple[Floats, Floats] | None = None
    for _ in range(_MOST_STEPS):
        position = space.position(model)
        gradient, curvature = space.slope(model)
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
            gain = trial.log_likelihood - model.log_likelihood
            if gain < promised / 4:
                radius = float(np.abs(step).max()) / 3
            elif gain > promised * 0.7:
                radius = min(2 * radius, _LARGEST_RADIUS)
        model, last = trial, (step, gradient)
        yield model
