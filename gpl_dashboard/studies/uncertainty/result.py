"""An uncertainty study's findings."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from gpl_dashboard.studies import networks
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.uncertainty import tables, wording
from gpl_dashboard.studies.uncertainty.ensemble import MEAN
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec
from gpl_dashboard.studies.uncertainty.subject import Fit, Subject, landscape_of
from gpl_dashboard.studies.uncertainty.tasks import fit_name, truth_name

if TYPE_CHECKING:
    import networkx as nx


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
        return wording.summary(self.subjects)

    def warnings(self) -> list[str]:
        return wording.warnings(self.subjects)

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
