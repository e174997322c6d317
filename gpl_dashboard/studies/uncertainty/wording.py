"""An uncertainty study's findings and caveats in plain sentences."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from gpl_dashboard.studies.uncertainty.subject import Fit, Subject
from gpl_dashboard.words import counted

_MOST_HEADLINES = 4
_optima = partial(counted, one="optimum", many="optima")


def rounded(number: float) -> str:
    """Two significant figures, without an exponent where that is no longer."""
    short = float(f"{number:.2g}")
    return f"{short:,.0f}" if 100 <= short < 1e7 else f"{short:g}"


def headline(fit: Fit) -> str:
    low, middle, high = fit.whole_interval
    depth, samples = rounded(fit.resolution), f"{fit.samples:,} samples"
    if not fit.resolution:
        return f"All {samples} have the same value, so they show one plateau and nothing more."
    if fit.blind:
        return (
            f"The optima cannot be counted with {samples}: the model's error would hide any "
            f"shallower than {depth}, which is more than the values' range."
        )
    if fit.undercounts:
        remedy = "a full count needs more starts or a higher node limit"
        return f"At least {_optima(low)} deeper than {depth} with {samples}; {remedy}."
    spread = f" ({low:,}–{high:,})" if low < high else ""
    unseen = f"shallower ones cannot be seen with {samples}"
    return f"About {_optima(middle)}{spread} deeper than {depth}; {unseen}."


def _against_truth(subject: Subject, fit: Fit) -> str:
    held, fits = sum(each.holds for each in subject.fits), len(subject.fits)
    found = subject.truth["metrics"]["nodes"]
    if fit.blind:
        return f"Descents on the function itself found {found:,}."
    return (
        f"The function itself has {fit.true_count:,} that deep, of {found:,} found. "
        f"The interval held the true count in "
        f"{held:,} of {counted(fits, 'fit')}."
    )


def _cautions(subject: Subject) -> Iterator[str]:
    network, fits = subject.landscape.network, subject.fits

    def sizes(bad: list[int]) -> str:
        return f"With {' or '.join(f'{samples:,}' for samples in bad)} samples"

    r2 = {n: [fit.record["errors"]["r2"] for fit in each] for n, each in subject.sizes.items()}
    if poor := [samples for samples, values in r2.items() if np.median(values) < 0.5]:
        yield f"{sizes(poor)}, the models explain under half of the function's variance."
    held = {n: np.mean([fit.holds for fit in each]) for n, each in subject.sizes.items()}
    if wrong := [samples for samples, share in held.items() if share < 0.7]:
        yield f"{sizes(wrong)}, the interval often misses the true count: do not rely on it."
    if network.truncated or network.unseen > 0.01:
        yield "The function has more optima than were found, so its own metrics are partial."
    if truncated := sum(fit.record["truncated"] for fit in fits):
        yield (
            f"{truncated:,} networks reached the node limit. Their counts are lower bounds, and "
            "they have no funnel metrics."
        )
    shares = [fit.record["unconverged_share"] for fit in fits]
    if (lost := max(float(np.mean(shares)), network.unconverged / network.starts)) > 0.02:
        yield f"Up to {lost:.0%} of descents reached no confirmed optimum and are left out."
    if coarse := sum(fit.record["grid_error"] > 1 for fit in fits):
        yield f"{coarse:,} of {len(fits):,} fits vary more finely than the largest grid can show."


def summary(subjects: Sequence[Subject]) -> list[str]:
    typical = [(each, each.typical_fit(max(each.sizes))) for each in subjects]
    if len(typical) == 1:
        return [headline(typical[0][1]), _against_truth(*typical[0])]
    lines = [f"{each.label}: {headline(fit)}" for each, fit in typical[:_MOST_HEADLINES]]
    if others := len(typical) - len(lines):
        lines.append(f"The summary table has these and {others} more.")
    return lines


def warnings(subjects: Sequence[Subject]) -> list[str]:
    """Problems that share a caution share its line."""
    labels: dict[str, list[str]] = {}
    for subject in subjects:
        for caution in _cautions(subject):
            labels.setdefault(caution, []).append(subject.label)
    if len(subjects) == 1:
        return list(labels)
    return [f"{', '.join(names)}: {caution}" for caution, names in labels.items()]
