"""Fit one kernel by marginal likelihood, from several starts or from a known model."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from gpl_dashboard.gp.climb import climb
from gpl_dashboard.gp.kernels import KERNELS, Kernel
from gpl_dashboard.gp.model import NOISE_FLOOR, Data, Model

# Starts are compared on at most this many points, and the winner is tuned on at most that many.
# The model is always conditioned on every point.
PILOT_POINTS, TUNING_POINTS = 400, 1600
# A start is given up once it trails the best by this many times its last two steps' gain.
_PATIENCE = 15


def sample_of(data: Data, size: int, seed: int) -> Data:
    """At most `size` points. A third are neighbours, to show detail as fine as all the data do."""
    if len(data) <= size:
        return data
    order = np.random.default_rng(seed).permutation(len(data))
    distances = np.square(data.points - np.median(data.points, axis=0)).sum(axis=1)
    # The extremes keep a rare feature, such as one spike on a plain, in the sample.
    rows = [[data.values.argmin(), data.values.argmax()], np.argsort(distances)[: size // 3], order]
    wanted = np.concatenate(rows)
    return data.subset(wanted[np.sort(np.unique(wanted, return_index=True)[1])[:size]])


def starting_models(data: Data, name: str) -> list[Model]:
    """From fine detail without noise to a broad trend with it: the likelihood often has both."""
    dim = data.points.shape[1]
    seen = dim if KERNELS[name].full is not None else 1
    spacing = (len(data) * seen / dim) ** (-1 / seen) * math.sqrt(seen)
    longest = 0.4 * math.sqrt(seen)
    lengths = np.geomspace(
        min(max(spacing * (0.5 if seen > 1 else 1.5), 0.01), longest / 3), longest, 3
    )
    pairs = zip(lengths, (1e-4, 1e-3, 1e-2), strict=True)
    return [Model(data, Kernel.of(name, dim, length), noise) for length, noise in pairs]


def best_from(starts: Iterable[Model], shared: bool = False) -> Model:
    """The most likely model that climbing from any of `starts` reaches."""
    finished: list[Model] = []
    for start in starts:
        best = max((model.log_likelihood for model in finished), default=-math.inf)
        recent: deque[float] = deque(maxlen=3)
        for model in climb(start, shared):
            recent.append(model.log_likelihood)
            if len(recent) == 3 and best - recent[-1] > _PATIENCE * (recent[-1] - recent[0]):
                break
        finished.append(model)
    return max(finished, key=lambda model: model.log_likelihood)


def refine(model: Model, *, shared: bool = False, seed: int = 0) -> Model:
    """Tune the hyperparameters of `model` to its data, starting from where they are."""
    if model.data.constant:
        return model
    sample = sample_of(model.data, TUNING_POINTS, seed)
    return best_from([model.on(sample)], shared).on(model.data)


def constant_model(data: Data, name: str) -> Model:
    return Model(data, Kernel.of(name, data.points.shape[1], 1.0), NOISE_FLOOR)


def fit(data: Data, name: str, *, shared: bool = False, seed: int = 0) -> Model:
    """Fit the kernel `name`, with one length scale if `shared` and otherwise one per input."""
    if data.constant:
        return constant_model(data, name)
    pilot = sample_of(data, PILOT_POINTS, seed)
    model = best_from(starting_models(pilot, name), shared)
    return model if pilot is data else refine(model.on(data), shared=shared, seed=seed)
