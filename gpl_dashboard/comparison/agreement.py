"""How far two distance matrices agree, and which differences outlast a fresh sample."""

import math

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats

# Across independent samples, J is roughly the problems' own difference plus the samples'. At this
# ratio the first exceeds the second.
REAL_RATIO = 2
# The rank correlation between two sample sizes' distances at which the picture has settled.
SETTLED = 0.95


def to_others(distances: Floats) -> Floats:
    """The distances, with each problem infinitely far from itself."""
    return distances + np.diag(np.full(len(distances), np.inf))


def neighbours_kept(first: Floats, second: Floats, most: int) -> float:
    """The share of each problem's nearest in `second` that are as near in `first`. Ties count."""
    count = min(most, max(len(first) // 4, 1))
    first = to_others(first)
    nearest = np.argsort(to_others(second), axis=1, kind="stable")[:, :count]
    reach = np.sort(first, axis=1)[:, count - 1 : count]
    return float(np.mean(np.take_along_axis(first, nearest, axis=1) <= reach))


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's, over all pairs; NaN if either matrix has only one distance."""
    pairs = np.triu_indices(len(first), 1)
    ranks = pd.DataFrame({"first": first[pairs], "second": second[pairs]}).rank().to_numpy()
    return float(np.corrcoef(ranks.T)[0, 1]) if np.ptp(ranks, axis=0).all() else math.nan


def excess_over_resampling(crossed: Floats) -> Floats:
    """For each pair, its least divergence across samples over either problem's most from itself.

    `crossed[r, a, b]` is between problem a on the first sample and b on resample r.
    """
    between = np.minimum(crossed, crossed.transpose(0, 2, 1)).min(axis=0)
    own = crossed.diagonal(axis1=1, axis2=2).max(axis=0)
    noise = np.maximum.outer(own, own)
    return np.divide(between, noise, out=np.where(between > 0, np.inf, 0), where=noise > 0)
