"""Maps of a distance matrix in the plane, and how far to believe them."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist, squareform

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison.agreement import neighbours_kept, rank_correlation

_ITERATIONS = 300
# Without a weak pull to the centre, t-SNE's clusters drift apart until each looks like one dot.
_PULL = 1e-4


def mds(distances: Floats) -> Floats:
    """Metric scaling: stress majorisation (SMACOF) from the classical solution."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    variances, axes = np.linalg.eigh(-centred / 2)
    places = axes[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))
    for _ in range(_ITERATIONS):
        drawn = cdist(places, places)
        ratios = np.divide(distances, drawn, out=np.zeros_like(drawn), where=drawn > 0)
        before = places
        places = (ratios.sum(axis=1)[:, None] * places - ratios @ places) / len(places)
        if abs(places - before).max() <= 1e-5 * distances.max():
            break
    return places


def tsne(distances: Floats, start: Floats) -> Floats:
    """Exact t-SNE (van der Maaten and Hinton, 2008), by L-BFGS from another map of the same."""
    count = len(distances)
    if count <= 3 or not start.any():  # The plane holds three distances exactly.
        return start
    wanted = affinities(distances, perplexity(count))

    def cost(flat: Floats) -> tuple[float, Floats]:
        places = flat.reshape(-1, 2)
        spread = 1 + cdist(places, places, "sqeuclidean")
        closeness = 1 / spread
        total = closeness.sum() - count
        forces = (wanted - closeness / total) * closeness
        gradient = 4 * (forces.sum(axis=1)[:, None] * places - forces @ places)
        divergence = np.vdot(wanted, np.log(spread)) + math.log(total)
        pull = _PULL * flat / count
        return divergence + pull @ flat, gradient.ravel() + 2 * pull

    options = {"maxiter": _ITERATIONS, "gtol": 1e-7}
    flat = (start / start.std()).ravel()
    return minimize(cost, flat, jac=True, method="L-BFGS-B", options=options).x.reshape(-1, 2)


def perplexity(count: int) -> float:
    """How many neighbours t-SNE attends to."""
    return min(max((count - 1) / 3, 2), 15)


def affinities(distances: Floats, neighbours: float) -> Floats:
    """t-SNE's joint probabilities, with each row's bandwidth found by bisection."""
    others = ~np.eye(len(distances), dtype=bool)
    squares = (distances**2)[others].reshape(len(distances), -1)
    squares = (squares - squares.min(axis=1, keepdims=True)) / (squares.max() or 1)
    log_rate = np.full((len(distances), 1), 20.0)
    for step in 20 / 2 ** np.arange(20):
        exponents = np.minimum(np.exp(log_rate) * squares, 60)
        weights = np.exp(-exponents)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * exponents).sum(axis=1, keepdims=True) / total
        log_rate += np.where(entropy > math.log(neighbours), step, -step)
    conditional = np.zeros_like(distances)
    conditional[others] = (weights / total).ravel()
    return (conditional + conditional.T) / (2 * len(distances))


def faithfulness(distances: Floats, places: Floats) -> dict[str, float]:
    drawn = squareform(pdist(places))
    return {
        "neighbours_kept": neighbours_kept(distances, drawn, most=5),
        "rank_correlation": rank_correlation(distances, drawn),
    }
