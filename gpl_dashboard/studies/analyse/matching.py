"""Candidate optima: those of the realisations, matched with the mean's and with one another."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.problems.tables.dataset import to_unit
from gpl_dashboard.studies.analyse.search import REACH, Search
from gpl_dashboard.studies.analyse.suggestions import near_failures
from gpl_dashboard.studies.task import Record

MOST_CANDIDATES = 150
# A candidate is listed if it has this much support, or this chance of being the best.
_LEAST_SUPPORT, _LEAST_P_BEST = 0.25, 0.05
_MOST_STRAYS = 3000
# However smooth the model, a dent is beside an optimum only within this share of the range.
_BESIDE = 0.2


def match(search: Search, anchors: Floats, realisations: Sequence[Record]) -> Record:
    """A realisation contains a candidate if it has an optimum there deeper than the usual doubt."""
    dataset, surrogate = search.dataset, search.surrogate
    pooled = {key: np.concatenate([each[key] for each in realisations]) for key in realisations[0]}
    source = np.repeat(np.arange(len(realisations)), [len(each["costs"]) for each in realisations])
    is_best = np.concatenate(
        [np.arange(len(r["costs"])) == r["costs"].argmin() for r in realisations]
    )
    deep = is_best | (pooled["depths"] > search.doubt)

    places = search.in_length_scales(pooled["designs"])
    labels = np.append(_heads(search, anchors), -1)[pooled["matches"]]
    strays = np.flatnonzero((labels < 0) & deep)
    strays = strays[np.argsort(pooled["costs"][strays])[:_MOST_STRAYS]]
    groups, medoids = _cluster(places[strays], is_best[strays])
    labels[strays] = np.where(groups < 0, -1, len(anchors) + groups)
    designs = np.vstack([anchors, pooled["designs"][strays[medoids]]])

    def total(chosen: np.ndarray, weights: Floats | float = 1.0) -> Floats:
        """The sum of `weights` over the chosen optima, for each candidate in each realisation."""
        sums = np.zeros((len(designs) + 1, len(realisations)))
        np.add.at(sums, (labels[chosen], source[chosen]), weights)
        return sums[:-1]

    support, p_best = (total(deep) > 0).mean(axis=1), total(is_best).mean(axis=1)
    means, deviations = surrogate.predict(to_unit(dataset.axes, designs))
    listed = (support >= _LEAST_SUPPORT) | (p_best >= _LEAST_P_BEST) | (means == means.min())
    order = np.flatnonzero(listed)[np.argsort(means[listed], kind="stable")][:MOST_CANDIDATES]
    spreads, depths = [], []
    for candidate in order:
        members = np.flatnonzero(deep & (labels == candidate))
        found = np.vstack([designs[candidate], pooled["designs"][members]])
        spreads.append(np.quantile(found, [0.05, 0.95], axis=0))
        deepest = np.zeros(len(realisations))
        np.maximum.at(deepest, source[members], pooled["depths"][members])
        depths.append(np.median(deepest))
    rims = surrogate.scale.to_values(means[order] + depths)
    predictions = surrogate.interval(means[order], deviations[order])
    return {
        "designs": designs[order],
        "predictions": predictions,
        "support": support[order],
        "p_best": p_best[order],
        "basins": total(labels >= 0, pooled["basins"][labels >= 0]).mean(axis=1)[order],
        "depths": abs(rims - predictions[0]),
        "spreads": np.array(spreads),
        "realisations": len(realisations),
        **_surroundings(search, designs[order]),
    }


def _heads(search: Search, anchors: Floats) -> Ints:
    """A mere dent in the mean counts as the better optimum beside it, and not as its rival."""
    cube, places = search.region.cube(anchors), search.in_length_scales(anchors)
    depths = search.depths(search.mean, cube, search.mean(cube))
    heads = np.arange(len(anchors))
    beside = min(REACH, _BESIDE / search.surrogate.length_scales.min())
    for at in np.flatnonzero(depths[1:] < 2 * search.doubt) + 1:
        distances = np.linalg.norm(places[:at] - places[at], axis=1)
        if distances.min() <= beside:
            heads[at] = heads[distances.argmin()]
    return heads


def _cluster(places: Floats, is_best: np.ndarray) -> tuple[Ints, Ints]:
    """Take the place with most others within reach, and those others, for as long as any has."""
    near = cdist(places, places) <= REACH
    weights = 1.0 + 4 * is_best
    crowds, groups = near @ weights, np.full(len(places), -1)
    medoids: list[int] = []
    while (groups < 0).any() and len(medoids) < MOST_CANDIDATES:
        members = np.flatnonzero(near[np.where(groups < 0, crowds, -1).argmax()] & (groups < 0))
        groups[members] = len(medoids)
        offsets = places[members] - places[members].mean(axis=0)
        medoids.append(members[np.linalg.norm(offsets, axis=1).argmin()])
        crowds -= near[:, members] @ weights[members]
    return groups, np.array(medoids, dtype=int)


def _surroundings(search: Search, designs: Floats) -> Record:
    """Far means further from any design than 95% of the designs are from their own neighbours."""
    dataset = search.dataset
    tree, points = KDTree(dataset.points), to_unit(dataset.axes, designs)
    distances, nearest = tree.query(points)
    usual = np.quantile(tree.query(dataset.points, [2])[0], 0.95)
    return {
        "nearest": nearest,
        "distances": distances,
        "far": distances > usual,
        "near_failure": near_failures(dataset, points),
    }
