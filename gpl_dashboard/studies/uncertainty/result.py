"""An uncertainty study's findings."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gpl_dashboard.studies import networks
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.uncertainty import tables
from gpl_dashboard.studies.uncertainty.ensemble import MEAN
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec
from gpl_dashboard.studies.uncertainty.subject import Fit, Subject, landscape_of
from gpl_dashboard.studies.uncertainty.tasks import fit_name, truth_name

if TYPE_CHECKING:
    import networkx as nx

_MOST_HEADLINES = 4


def rounded(number: float) -> str:
    """Two significant figures, without an exponent where that is no longer."""
    short = float(f"{number:.2g}")
    return f"{short:,.0f}" if 100 <= short < 1e7 else f"{short:g}"


def _optima(count: int) -> str:
    return f"{count:,} {'optimum' if count == 1 else 'optima'}"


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
        f"{held:,} of {fits:,} {'fit' if fits == 1 else 'fits'}."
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
        yield f"{truncated:,} networks reached the node limit, and have no funnel metrics."
    shares = [fit.record["unconverged_share"] for fit in fits]
    if (lost := max(float(np.mean(shares)), network.unconverged / network.starts)) > 0.02:
        yield f"Up to {lost:.0%} of descents reached no confirmed optimum and are left out."
    if coarse := sum(fit.record["grid_error"] > 1 for fit in fits):
        yield f"{coarse:,} of {len(fits):,} fits vary more finely than the largest grid can show."


def _fit_findings(fit: Fit) -> dict[str, Any]:
    return {
        "kernel": fit.kernel.name,
        "length_scales": fit.length_scales,
        **fit.record["errors"],
        **{
            key: fit.record[key]
            for key in ("resolution", "true_resolved_nodes", "mean_metrics", "metrics")
        },
    }


class UncertaintyResult(Result[UncertaintySpec]):
    @cached_property
    def subjects(self) -> list[Subject]:
        """The problems that have a fit."""
        done: dict[int, dict[int, list[int]]] = {}
        names = (name.split("-")[1:] for name in self.records if name.startswith("fit-"))
        for position, samples, index in sorted(tuple(map(int, parts)) for parts in names):
            done.setdefault(position, {}).setdefault(samples, []).append(index)
        return [self._subject(position, sizes) for position, sizes in done.items()]

    def _subject(self, position: int, sizes: dict[int, list[int]]) -> Subject:
        truth = self.records[truth_name(position)]
        fits = {
            samples: [
                Fit(truth, samples, index, self.records[fit_name(position, samples, index)])
                for index in indices
            ]
            for samples, indices in sizes.items()
        }
        return Subject(truth["label"], truth, fits)

    @property
    def ready(self) -> bool:
        return bool(self.subjects)

    def summary(self) -> list[str]:
        typical = [(each, each.typical_fit(max(each.sizes))) for each in self.subjects]
        if len(typical) == 1:
            return [headline(typical[0][1]), _against_truth(*typical[0])]
        lines = [f"{each.label}: {headline(fit)}" for each, fit in typical[:_MOST_HEADLINES]]
        if others := len(typical) - len(lines):
            lines.append(f"The summary table has these and {others} more.")
        return lines

    def warnings(self) -> list[str]:
        """Problems that share a caution share its line."""
        labels: dict[str, list[str]] = {}
        for subject in self.subjects:
            for caution in _cautions(subject):
                labels.setdefault(caution, []).append(subject.label)
        if len(self.subjects) == 1:
            return list(labels)
        return [f"{', '.join(names)}: {caution}" for caution, names in labels.items()]

    def table(self, build: Callable[[Subject], pd.DataFrame]) -> pd.DataFrame:
        """One of the `tables` module's tables, for all the problems."""
        parts = {position: build(subject) for position, subject in enumerate(self.subjects)}
        for position, part in parts.items():
            part.insert(0, "problem", self.subjects[position].label)
        return pd.concat(parts.values(), ignore_index=True)

    def tables(self) -> dict[str, pd.DataFrame]:
        builders = tables.summary, tables.errors, tables.fits, tables.metrics, tables.realisations
        return {build.__name__: self.table(build) for build in builders}

    def graphs(self) -> dict[str, "nx.DiGraph"]:
        """Each truth, and the mean and first realisation of the fit that the headline quotes."""
        found = {}
        for position, subject in enumerate(self.subjects, 1):
            fit = subject.typical_fit(max(subject.sizes))
            drawn = {"mean": landscape_of(fit, MEAN), "realisation": landscape_of(fit, 0)}
            prefix = f"problem-{position}-" if len(self.subjects) > 1 else ""
            for name, landscape in ({"truth": subject.landscape} | drawn).items():
                if landscape:
                    found[prefix + name] = networks.to_graph(landscape.network, subject.frame)
        return found

    def findings(self) -> dict[str, Any]:
        return {
            "problems": [
                {
                    "name": subject.truth["name"],
                    "truth": subject.truth["metrics"],
                    "sizes": [
                        {"samples": samples, "fits": [_fit_findings(fit) for fit in fits]}
                        for samples, fits in subject.sizes.items()
                    ],
                }
                for subject in self.subjects
            ]
        }
