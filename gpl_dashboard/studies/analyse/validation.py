"""Cross-validation, and the verdict that it leads to."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.gp.scores import rmse_and_r2
from gpl_dashboard.lon.grouping import first_within
from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.studies.analyse.surrogate import (
    Z90,
    Surrogate,
    fit_surrogate,
    merged_costs,
    noise_weights,
    part_of,
)
from gpl_dashboard.studies.task import Record

Verdict: TypeAlias = Literal["good", "rough", "unreliable"]

GOOD_R2, GOOD_COVERAGE, USABLE_R2, DESIGNS_PER_INPUT = 0.8, 0.8, 0.3, 5
# Designs this close on every input count as replicates when folds are drawn.
_TWINS = 0.002
# Up to here every fold also chooses its own scale and kernels.
MOST_DESIGNS_FITTED_AFRESH = 300
# The score of a value that no interval could hold.
_LOST = 1e6


def assign_folds(points: Floats, seed: int) -> Ints:
    """Ten folds, or twenty for a small table, which would miss a tenth of its designs badly."""
    twins = first_within(points, np.arange(len(points)), _TWINS)
    groups = np.unique(twins, return_inverse=True)[1]
    if groups.max() < 2:
        groups = np.arange(len(points))
    count = 20 if len(points) <= 100 else 10
    return np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % count


def predict_fold(dataset: Dataset, held_out: Ints, start: Surrogate | None, seed: int) -> Record:
    """Fit the other designs, afresh or from `start`, and predict the means of those held out."""
    training = part_of(dataset, np.setdiff1d(np.arange(len(dataset.designs)), held_out))
    surrogate = start.refitted(training, seed) if start else fit_surrogate(training, seed)
    test = part_of(dataset, held_out)
    means, deviations = surrogate.predict(test.points)
    # A held-out value may lie where the fold's logarithm is undefined. That counts as a miss.
    with np.errstate(divide="ignore", invalid="ignore"):
        costs, counts, _ = merged_costs(test, surrogate.scale)
        noise = surrogate.noise_variance * noise_weights(counts, surrogate.averaging)
        deviations = np.sqrt(deviations**2 + noise)
        scores = dataset.sign * (costs - means) / deviations
        doubts = deviations / surrogate.models[0].data.scale
    return {
        "designs": held_out,
        "predictions": surrogate.interval(means, deviations),
        "scores": np.nan_to_num(scores, nan=_LOST, posinf=_LOST, neginf=-_LOST),
        # Each prediction's standard deviation, as a share of the training values'.
        "doubts": np.nan_to_num(doubts, nan=1.0, posinf=1.0),
    }


def verdict_for(r2: float, coverage: float, designs: int, inputs: int) -> Verdict:
    if not r2 >= USABLE_R2 or designs < DESIGNS_PER_INPUT * inputs:
        return "unreliable"
    return "good" if r2 >= GOOD_R2 and coverage >= GOOD_COVERAGE else "rough"


def widening_for(scores: Floats, doubts: Floats) -> float:
    """How many times wider a 90% interval must be to hold a new design nine times in ten.

    This is the conformal quantile of the held-out scores. It stops where a typical prediction
    would be as unsure as the values are spread, which is as unsure as knowing nothing.
    """
    misses = np.sort(abs(scores[abs(scores) < _LOST]))
    if not len(misses):
        return 1.0
    rank = min(math.ceil(9 * (len(misses) + 1) / 10), len(misses))
    return max(min(float(misses[rank - 1]) / Z90, 1 / float(np.median(doubts))), 1.0)


def gather(dataset: Dataset, folds: Sequence[Record]) -> Record:
    order = np.argsort(np.concatenate([fold["designs"] for fold in folds]))
    predictions = np.hstack([fold["predictions"] for fold in folds])[:, order]
    scores = np.concatenate([fold["scores"] for fold in folds])[order]
    rmse, r2 = rmse_and_r2(predictions[0], dataset.values)
    coverage = math.nan if math.isnan(r2) else float(np.mean(abs(scores) <= Z90))
    verdict = verdict_for(r2, coverage, len(scores), dataset.dim)
    doubts = np.concatenate([fold["doubts"] for fold in folds])
    return {
        "folds": len(folds),
        "predictions": predictions,
        "scores": scores,
        "r2": r2,
        "rmse": rmse,
        "coverage90": coverage,
        "verdict": verdict,
        "widening": 1.0 if verdict == "unreliable" else widening_for(scores, doubts),
    }
