"""Choose a kernel: by leave-one-out score, or as Karatas, Goodfellow and Fieldsend do."""

import math
from itertools import chain

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.catalogue import KERNELS, LINEAR, RBF
from gpl_dashboard.gp.climb import LENGTH_LIMITS, SHORTEST_LINEAR_LENGTH, tuned_parameters
from gpl_dashboard.gp.fitting import (
    PILOT_POINTS,
    best_from,
    constant_model,
    refine,
    sample_of,
    starting_models,
)
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import NOISE_FLOOR, Data, Model

_USUAL_KERNEL = "matern52"
PAPER_KERNELS = ("rbf", "matern32", "linear")
# Each round of the random search draws this many settings, ever closer to the best so far.
_PAPER_DRAWS, _PAPER_REACHES = 20, (1, 0.5, 0.25, 0.12, 0.06)
_PAPER_TRAINING_SHARE = 0.7


def leave_one_out_scores(model: Model) -> Floats:
    """The log density of each value given the others, less its part of a charge for tuning.

    The hyperparameters saw every value, so without that charge the richest kernel would win.
    """
    errors, deviations = model.leave_one_out
    charge = tuned_parameters(model) * math.log(len(errors)) / (2 * len(errors))
    return -((errors / deviations) ** 2) / 2 - np.log(deviations / model.data.scale) - charge


def _most_convincing(models: list[Model]) -> Model:
    """The model whose lead over the usual kernel is largest, less its standard error."""
    scores = {model.kernel.name: leave_one_out_scores(model) for model in models}

    def lead(model: Model) -> float:
        gains = scores[model.kernel.name] - scores[_USUAL_KERNEL]
        return float(gains.mean() - gains.std() / math.sqrt(len(gains)))

    return max(models, key=lead)


def _reshaped(model: Model, name: str) -> Model:
    """A rougher kernel needs longer length scales to describe the same function."""
    kernel = Kernel(name, model.kernel.weights, model.kernel.rates / 1.5)
    return Model(model.data, kernel, max(model.noise_ratio, 1e-6))


def _joined(additive: Model, full: Model, name: str) -> Model:
    variances = [
        model.kernel.weights * min(model.standard_signal, 100) for model in (additive, full)
    ]
    weights = np.concatenate(variances) / np.concatenate(variances).sum()
    kernel = Kernel(name, weights, np.vstack([additive.kernel.rates, full.kernel.rates]))
    return Model(full.data, kernel, min(additive.noise_ratio, full.noise_ratio))


def candidates(data: Data) -> list[Model]:
    """Every kernel, fitted. Rougher and richer ones start from the RBF fits that they extend."""
    dim = data.points.shape[1]
    fitted: dict[tuple[int | None, int | None], Model] = {}
    for name, form in KERNELS.items():
        if form.additive is not None and dim == 1:
            continue
        if form.additive is not None and form.full is not None:
            starts = [_joined(fitted[form.additive, None], fitted[None, form.full], name)]
        elif RBF in (form.additive, form.full):
            starts = starting_models(data, name)
        elif form.full == LINEAR:
            starts = starting_models(data, name)[-1:]
        else:
            smooth = fitted[(None, RBF) if form.additive is None else (RBF, None)]
            starts = [_reshaped(smooth, name)]
        fitted[form.additive, form.full] = best_from(starts)
    return list(fitted.values())


def fit_best(data: Data, seed: int = 0) -> Model:
    """The fitted kernel with the best leave-one-out score."""
    if data.constant:
        return constant_model(data, "rbf")
    pilot = sample_of(data, PILOT_POINTS, seed)
    model = _most_convincing(candidates(pilot))
    return model if pilot is data else refine(model.on(data), seed=seed)


def _random_search(best: Model, rng: np.random.Generator) -> Model:
    """The most likely of many random hyperparameters, or those of `best`."""
    data, name, dim = best.data, best.kernel.name, best.kernel.dim
    shortest = SHORTEST_LINEAR_LENGTH if KERNELS[name].full == LINEAR else LENGTH_LIMITS[0]

    def near(centre: Model, reach: float) -> Model:
        shifts = 1.5 * (rng.uniform(-1, 1) + rng.uniform(-1, 1, dim))
        lengths = centre.kernel.length_scales * np.exp(reach * shifts)
        kernel = Kernel.of(name, dim, np.clip(lengths, shortest, LENGTH_LIMITS[1]))
        noise_ratio = centre.noise_ratio * 1e5 ** rng.uniform(-reach, reach)
        # The likelihood is level at low noise, so small moves would never find the way up.
        if rng.random() < 0.5:
            noise_ratio = 1e-6 ** rng.random()
        return Model(data, kernel, float(np.clip(noise_ratio, NOISE_FLOOR, 1)))

    for reach in _PAPER_REACHES:
        drawn = (near(best, reach) for _ in range(_PAPER_DRAWS))
        best = max(chain([best], drawn), key=lambda model: model.log_likelihood)
    return best


def fit_as_paper(data: Data, seed: int = 0, names: tuple[str, ...] = PAPER_KERNELS) -> Model:
    """Tune each kernel on 70% of the points; tune the one that best predicts the rest on all."""
    rng = np.random.default_rng(seed)
    split = [int(_PAPER_TRAINING_SHARE * len(data))]
    training, validation = map(data.subset, np.split(rng.permutation(len(data)), split))
    if training.constant:
        return constant_model(data, names[0])

    def error(model: Model) -> float:
        misses = model.mean(validation.points) - validation.values
        return float(np.linalg.norm(misses / data.scale))

    dim = data.points.shape[1]
    starts = (Model(training, Kernel.of(name, dim, 0.15 * dim**0.5), 1e-5) for name in names)
    chosen = min((_random_search(start, rng) for start in starts), key=error)
    return _random_search(chosen.on(data), rng)
