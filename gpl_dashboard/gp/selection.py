"""Choose a kernel: by leave-one-out score, or as Karatas, Goodfellow and Fieldsend do."""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.catalogue import KERNELS, LINEAR, RBF
from gpl_dashboard.gp.climb import tuned_parameters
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
_PAPER_DRAWS = 60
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


def fit_as_paper(data: Data, seed: int = 0, names: tuple[str, ...] = PAPER_KERNELS) -> Model:
    """The random hyperparameters that best predict 30% of the points from the rest, on them all."""
    if data.constant:
        return constant_model(data, names[0])
    rng, dim = np.random.default_rng(seed), data.points.shape[1]
    split = [int(_PAPER_TRAINING_SHARE * len(data))]
    training, validation = map(data.subset, np.split(rng.permutation(len(data)), split))

    def draw(name: str) -> Model:
        common = rng.uniform(math.log(0.02), math.log(2))
        lengths = np.exp(common + rng.uniform(-0.4, 0.4, dim)) * math.sqrt(dim / 2)
        if KERNELS[name].full == LINEAR:
            lengths = np.maximum(lengths, 0.1)
        noise_ratio = math.exp(rng.uniform(math.log(NOISE_FLOOR), 0))
        return Model(training, Kernel.of(name, dim, lengths), noise_ratio)

    def error(model: Model) -> float:
        return float(
            np.linalg.norm((model.mean(validation.points) - validation.values) / data.scale)
        )

    return min((draw(name) for name in names for _ in range(_PAPER_DRAWS)), key=error).on(data)
