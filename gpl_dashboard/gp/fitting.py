"""Fit one kernel by marginal likelihood, from several starts or from a known model."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.climb import POOLED, climb
from gpl_dashboard.gp.kernels import Kernel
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
    extremes = np.argsort(data.values)[[0, -1]]
    wanted = np.concatenate([extremes, np.argsort(distances)[: size // 3], order])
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


def best_from(starts: Iterable[Model], spread: float = POOLED) -> Model:
    """The best model that climbing from any of `starts` reaches."""
    best = -math.inf
    for start in starts:
        recent: deque[float] = deque(maxlen=3)
        for merit, model in climb(start, spread):
            recent.append(merit)
            if merit > best:
                best, winner = merit, model
            elif len(recent) == 3 and best - merit > _PATIENCE * (merit - recent[0]):
                break
    return winner


def refine(model: Model, *, spread: float = POOLED, seed: int = 0) -> Model:
    """Tune the hyperparameters of `model` to its data, starting from where they are."""
    if model.data.constant:
        return model
    sample = sample_of(model.data, TUNING_POINTS, seed)
    return best_from([model.on(sample)], spread).on(model.data)


def constant_model(data: Data, name: str) -> Model:
    return Model(data, Kernel.of(name, data.points.shape[1], 1.0), NOISE_FLOOR)


def fit(data: Data, name: str, *, spread: float = POOLED, seed: int = 0) -> Model:
    """Fit the kernel `name`. `spread` is `SHARED` for one length scale, else one per input."""
    if data.constant:
        return constant_model(data, name)
    pilot = sample_of(data, PILOT_POINTS, seed)
    model = best_from(starting_models(pilot, name), spread)
    return model if pilot is data else refine(model.on(data), spread=spread, seed=seed)
