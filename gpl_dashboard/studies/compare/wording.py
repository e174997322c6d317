"""A comparison's findings in words, for its largest sample size."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gpl_dashboard.comparison.agreement import REAL_RATIO, SETTLED, to_others
from gpl_dashboard.comparison.goodness import POOR_R2
from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.problems.families import FAMILIES
from gpl_dashboard.words import listed

if TYPE_CHECKING:
    from gpl_dashboard.studies.compare.result import CompareResult

_listed = partial(listed, most=4, last=" and ")


def summary(result: "CompareResult") -> list[str]:
    size = result.sizes[-1]
    headline = _family_order(result, size) or _instances(result, size) or _closest(result, size)
    trust = f"{_resampling(result, size)} {_settling(result)}".strip()
    return [line for line in (headline, _quality(result, size), trust) if line]


def warnings(result: "CompareResult") -> list[str]:
    size, labels = result.sizes[-1], np.array(result.labels)
    found = []
    if poor := labels[result.poor(size)].tolist():
        found.append(
            f"Poor fits, marked ✕: {_listed(poor)}. A poor fit's divergences describe the model "
            "more than the problem; more samples may help."
        )
    if constant := labels[result.fits(size)["log_likelihood"].isna()].tolist():
        found.append(f"Constant on this sample, so without a likelihood: {_listed(constant)}.")
    if result.spec.tables and result.spec.resamples:
        found.append("Tables cannot be sampled again, so the resampling check leaves them out.")
    return found + list(result.records["problems"]["notes"])


def _family_order(result: "CompareResult", size: int) -> str:
    """The paper's finding, if the study is made of whole families."""
    if sum(map(len, result.families.values())) != len(result.labels):
        return ""
    adjacent = 0
    for members in result.families.values():
        within = to_others(result.pictures[size, "values"].divergence[np.ix_(members, members)])
        beside = np.eye(len(members), k=1) + np.eye(len(members), k=-1)
        adjacent += (beside * (within == within.min(axis=1, keepdims=True))).any(axis=1).sum()
    return (
        f"In values, {adjacent} of the {len(result.labels)} problems are nearest, within their "
        "family, to the member before or after them."
    )


def _instances(result: "CompareResult", size: int) -> str:
    """How well BBOB functions are recognised, if the study has several instances of each."""
    kinds, counts = np.unique(result.kin, return_counts=True)
    if len(kinds) < 2 or counts.min() < 2 or {"", *FAMILIES} & set(kinds):
        return ""
    kin = np.array(result.kin)
    found = {v: np.sum(kin[result.pictures[size, v].neighbours[:, 0]] == kin) for v in VIEWS}
    return (
        f"In structure, {found['structure']} of the {len(kin)} problems are nearest to another "
        f"instance of the same function ({found['values']} in values, {found['shape']} in shape)."
    )


def _closest(result: "CompareResult", size: int) -> str:
    labels, pictures = result.labels, {view: result.pictures[size, view] for view in VIEWS}
    values, poor = pictures["values"].divergence, result.poor(size)
    if not values.any():
        return f"{_listed(labels)} are identical on this sample."
    if len(labels) == 2:
        gaps = [f"{picture.divergence[0, 1]:.3g} in {view}" for view, picture in pictures.items()]
        return f"{_listed(labels)} diverge by {_listed(gaps)}; 0 would mean identical."

    def named(view: str) -> str:
        return _listed(
            [labels[p] + " (poor fit)" * bool(poor[p]) for p in pictures[view].closest_pair]
        )

    aside = ["exact matches"] * any(np.triu(p.divergence == 0, 1).any() for p in pictures.values())
    aside += ["poor fits"] * bool(poor.any() and "(poor fit)" not in named("values"))
    opening = f"Leaving aside {_listed(aside)}, the closest two" if aside else "The closest two"
    if named("values") == named("structure"):
        return f"{opening} in both values and structure are {named('values')}."
    return f"{opening} in values are {named('values')}; in structure, {named('structure')}."


def _quality(result: "CompareResult", size: int) -> str:
    good, count = int(np.sum(~result.poor(size))), len(result.labels)
    share = f"{good} of the {count}" if good < count else "Both" if count == 2 else f"All {count}"
    samples = "" if result.spec.tables else f" on {size:,} samples"
    verb = "predicts" if good == 1 else "predict"
    return f"{share} models{samples} in {result.dim}-D {verb} unseen points well (R² ≥ {POOR_R2})."


def _resampling(result: "CompareResult", size: int) -> str:
    counts, checked = [], 0
    for view in VIEWS:
        if (excess := result.pictures[size, view].excess) is not None:
            pairs = excess[np.triu_indices(len(excess), 1)]
            checked = int(np.sum(~np.isnan(pairs)))
            counts.append(f"{np.sum(pairs > REAL_RATIO):,} in {view}")
    if not checked:
        return ""
    return f"Pairs whose difference exceeds resampling's, out of {checked:,}: {_listed(counts)}."


def _settling(result: "CompareResult") -> str:
    last = result.settling().tail(len(VIEWS)).dropna()
    if last.empty:
        return ""
    moving = last["view"][last["rank_correlation"] < SETTLED].tolist()
    state = f"is still changing in {_listed(moving)}" if moving else "has settled"
    return f"From {result.sizes[-2]:,} to {result.sizes[-1]:,} samples the picture {state}."
