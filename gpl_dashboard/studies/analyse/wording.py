"""The findings of Analyse in plain sentences."""

import math
from collections.abc import Iterator

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.tables.dataset import Axis, Dataset
from gpl_dashboard.studies.analyse import validation
from gpl_dashboard.studies.analyse.scales import Scale
from gpl_dashboard.studies.analyse.surrogate import Z90
from gpl_dashboard.studies.networks import from_record
from gpl_dashboard.studies.task import Record
from gpl_dashboard.words import counted, listed

WELL_SUPPORTED = 0.8


def to_precision(value: float, width: float) -> str:
    """With the digits that matter beside a difference of `width`."""
    digits = 2 + math.log10(abs(value) / width) if value and 0 < width < math.inf else 3
    return f"{float(f'{value:.{int(min(max(digits, 3), 15))}g}'):.15g}"


def verdict(dataset: Dataset, checked: Record) -> str:
    r2, coverage, designs = checked["r2"], checked["coverage90"], len(dataset.designs)
    if math.isnan(r2):
        return f"Unreliable: {dataset.objective} is the same for all {designs:,} designs."
    # Rounded down, so that a figure just short of a threshold is not shown as reaching it.
    figures = (
        f"R² {math.floor(100 * r2) / 100:.2f}" if r2 > -10 else "R² far below 0"
    ) + f", and {math.floor(100 * coverage)}% of values inside their 90% intervals"
    needed = validation.DESIGNS_PER_INPUT * dataset.dim
    if designs < needed:
        return f"Unreliable: {designs} designs are too few for {counted(dataset.dim, 'input')}."
    if checked["verdict"] == "unreliable":
        finding = f"cannot predict {dataset.objective} for designs that it has not seen"
    elif checked["verdict"] == "good":
        finding = f"predicts {dataset.objective} well for designs that it has not seen"
    elif r2 < validation.GOOD_R2:
        finding = f"catches the broad trend of {dataset.objective}, but not the detail"
    else:
        finding = f"predicts {dataset.objective} well, but is too sure of itself"
    return f"{checked['verdict'].title()}: the model {finding} ({figures})."


def advice(dataset: Dataset, checked: Record, scale: Scale) -> Iterator[str]:
    """What would help, when the verdict is unreliable."""
    designs, dim = len(dataset.designs), dataset.dim
    if math.isnan(checked["r2"]):
        yield "No optima are shown. Check that this column is the objective, or widen the ranges."
        return
    if designs < 2 * validation.DESIGNS_PER_INPUT * dim:
        more = 2 * validation.DESIGNS_PER_INPUT * dim - designs
        fewer = ", or study fewer inputs" if dim > 1 else ""
        yield f"No optima are shown. Evaluate about {more} more designs, for ten per input{fewer}."
    else:
        yield (
            "No optima are shown. Check that no important input is missing, and that the rows are "
            "all of one problem. More designs, or narrower ranges, may also help."
        )
    _, counts, noise = dataset.merged
    if not noise:
        yield "Repeating a few designs would show how much of the variation is noise."
    elif noise * np.mean(1 / counts) > 0.5 * dataset.values.var():
        yield "Replicates differ nearly as much as designs do, so less noise would help most."
    if scale.kind != "linear":
        yield "A few extreme values decide R². Narrowing the ranges to leave them out may help."


def _step(axis: Axis, amount: float) -> float:
    """A two-hundredth of the input's range, around this amount."""
    return abs(axis.from_unit(axis.to_unit(np.array([amount])) + 0.005)[0] - amount)


def place(dataset: Dataset, design: Floats) -> str:
    amounts = [
        f"{axis.name} = {to_precision(amount, 1 if axis.integer else _step(axis, amount))}"
        for axis, amount in zip(dataset.axes, design, strict=True)
    ]
    return listed(amounts, 6)


def optima(dataset: Dataset, found: Record, resolution: float) -> list[str]:
    value, low, high = (
        to_precision(v, np.ptp(found["predictions"][:, 0])) for v in found["predictions"][:, 0]
    )
    best = (
        f"Best prediction: {value} (90% interval {low} to {high}) at "
        f"{place(dataset, found['designs'][0])}."
    )
    supported = int((found["support"] >= WELL_SUPPORTED).sum())
    count = (
        f"It is the best optimum in {found['p_best'][0]:.0%} of realisations. Well supported: "
        f"{supported} of {counted(len(found['support']), 'candidate')}. Optima shallower than "
        f"{to_precision(resolution, math.inf)} may go unseen."
    )
    return [best, count]


def doubts(dataset: Dataset, checked: Record) -> Iterator[str]:
    if checked["verdict"] == "rough" and checked["coverage90"] < validation.GOOD_COVERAGE:
        widening = checked["widening"]
        if np.mean(abs(checked["scores"]) <= widening * Z90) < validation.GOOD_COVERAGE:
            yield "The intervals missed too often, so every interval and share is too confident."
        else:
            yield (
                f"The model’s own intervals missed too often, so they are made {widening:.1f} "
                "times as wide. Support, chances and suggestions allow for that."
            )
    if checked["verdict"] == "rough" and checked["r2"] < 0.5 and len(dataset.designs) < 50:
        yield "With so few designs, noise alone reaches such an R² now and then."


def gaps(mean: Record) -> Iterator[str]:
    if mean and (lucky := int((from_record(mean["network"]).hits <= 1).sum())) > 1:
        yield f"{lucky:,} optima were found by luck, so others may be missing. Raise the starts."


def _loosely_placed(dataset: Dataset, spread: Floats) -> list[str]:
    """The inputs along which the realisations disagree by over a quarter of the range."""
    return [
        f"{axis.name} ({ends[0]:.4g} to {ends[1]:.4g})"
        for axis, ends in zip(dataset.axes, spread.T, strict=True)
        if np.ptp(axis.to_unit(ends)) > 0.25
    ]


def cautions(dataset: Dataset, found: Record, suggested: Record, batch: int) -> Iterator[str]:
    for mixture in dataset.mixtures:
        names = listed([dataset.names[part] for part in sorted(mixture.parts)])
        yield f"{names} sum to {mixture.total:g}, so optima and suggestions do too."
    if found and found["far"][0]:
        yield "The best candidate lies far from the data. Evaluate it before relying on it."
    if found and (loose := _loosely_placed(dataset, found["spreads"][0])):
        yield f"The data barely fix the best candidate's {listed(loose, 6)}."
    if found and found["near_failure"][0]:
        yield "The best candidate lies near a failed trial."
    if found and (elsewhere := 1 - found["p_best"].sum()) > 0.2:
        yield f"In {elsewhere:.0%} of the realisations, the best optimum is none of the candidates."
    if suggested and (count := len(suggested["designs"])) < batch:
        yield f"The bounds leave only {counted(count, 'new design')} to suggest."
