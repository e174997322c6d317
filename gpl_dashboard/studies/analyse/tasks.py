"""The tasks of Analyse. Those that look for optima do nothing if the verdict is unreliable."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.lon.network import Rules
from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.problems.tables.loading import load
from gpl_dashboard.studies.analyse import effects, matching, suggestions, validation
from gpl_dashboard.studies.analyse.scales import plausible_scales
from gpl_dashboard.studies.analyse.search import Search
from gpl_dashboard.studies.analyse.spec import AnalyseSpec
from gpl_dashboard.studies.analyse.surrogate import Surrogate, fit_surrogate
from gpl_dashboard.studies.compare.resemblance import similar_bbob
from gpl_dashboard.studies.networks import from_record
from gpl_dashboard.studies.task import Record, Task, derive_seed

_REALISATIONS_PER_TASK, _NETWORKS_PER_TASK = 8, 4
# The mean is searched with at least this many times as many starts as each realisation.
_MEAN_EFFORT = 8


def keep_dataset(dataset: Record) -> Record:
    """Stored with the run, so that it opens the same however tables are read later."""
    return dataset


def fit_table(data: Record, seed: int) -> Record:
    surrogate = fit_surrogate(Dataset.from_record(data), seed)
    return surrogate.to_record() | {"resolution": surrogate.resolution()}


def validate_fold(data: Record, held_out: Ints, start: Record | None, seed: int) -> Record:
    dataset = Dataset.from_record(data)
    surrogate = Surrogate.from_record(dataset, start) if start else None
    return validation.predict_fold(dataset, held_out, surrogate, seed)


def judge_folds(data: Record, folds: Sequence[Record]) -> Record:
    return validation.gather(Dataset.from_record(data), folds)


def _search(data: Record, fit: Record, checked: Record, seed: int) -> Search:
    dataset = Dataset.from_record(data)
    surrogate = replace(Surrogate.from_record(dataset, fit), widening=checked["widening"])
    return Search(dataset, surrogate, seed)


def _trusted(checked: Record, **_: Any) -> bool:
    return checked["verdict"] != "unreliable"


def search_mean(starts: int, rules: Rules, **model: Any) -> Record:
    if not _trusted(**model):
        return {}
    search = _search(**model)
    mean = search.network(search.mean, starts, rules)
    anchors = search.anchors(from_record(mean["network"]))
    return mean | {"anchors": anchors[: matching.MOST_CANDIDATES]}


def search_realisations(mean: Record, numbers: Sequence[int], starts: int, **model: Any) -> Record:
    return {"optima": _search(**model).optima(numbers, starts, mean["anchors"])} if mean else {}


def match_optima(mean: Record, batches: Sequence[Record], **model: Any) -> Record:
    if not mean:
        return {}
    search = _search(**model)
    realisations = [optima for batch in batches for optima in batch["optima"]]
    candidates = matching.match(search, mean["anchors"], realisations)
    return candidates | {"slices": effects.slices(search, candidates["designs"])}


def connect_realisations(
    mean: Record, numbers: Sequence[int], starts: int, rules: Rules, **model: Any
) -> Record:
    if not mean:
        return {}
    search = _search(**model)
    # One step serves the whole study, so that its networks compare.
    rules = rules.model_copy(update={"step": mean["network"]["step"]})
    if (dim := search.region.dim) > 2 and not rules.node_limit:
        # A rough realisation has ripples without end, and each would cost many descents.
        limit = max(8 + 2 * len(mean["anchors"]), 120 // dim)
        rules = rules.model_copy(update={"node_limit": limit})
    return {"networks": [search.network(search.realisation(n), starts, rules) for n in numbers]}


def weigh_inputs(**model: Any) -> Record:
    return effects.importance(_search(**model)) if _trusted(**model) else {}


def suggest_designs(count: int, **model: Any) -> Record:
    return suggestions.suggest(_search(**model), count, _trusted(**model))


def find_similar(points: Floats, costs: Floats) -> Record:
    return similar_bbob(points, costs) if np.ptp(costs) else {"names": []}


def _batches(count: int, size: int) -> list[list[int]]:
    return [list(range(first, min(first + size, count))) for first in range(0, count, size)]


def plan(spec: AnalyseSpec) -> list[Task]:
    dataset = load(spec.table)
    size, dim = len(dataset.designs), dataset.dim - len(dataset.mixtures)
    starts = spec.starts or (2000 if dim <= 2 else max(600 // dim**2, 4))
    usual_networks = 32 if dim <= 2 else 12 if dim <= 10 else 0
    networks = usual_networks if spec.networks is None else spec.networks
    rules = spec.rules().model_copy(update={"smooth": True})
    tasks: list[Task] = []

    def add(
        name: str, work: Callable[..., Record], label: str, seconds: float, **given: Any
    ) -> Task:
        factorising = 0.02 + (size / 3200) ** 3
        tasks.append(Task(name, work, given, label, seconds + factorising, 60 + 5e-5 * size**2))
        return tasks[-1]

    scales = plausible_scales(dataset.evaluations, dataset.sign, dataset.log_objective)
    fitting = len(scales) * (0.1 + min(size, 400) * dim / 6000)
    tuning = (min(size, 1600) / 1400) ** 3
    evaluation = 1.5e-6 + size * (2 + dim / 5) * 1e-9
    descent = 60 * dim * evaluation
    searching = 1e4 * evaluation if dim <= 2 else (starts + 60) * descent

    data = add("data", keep_dataset, "Reading the table", 0, dataset=dataset.to_record())
    fit = add("fit", fit_table, "Fitting the model", fitting + tuning, data=data, seed=spec.seed)
    start = None if size <= validation.MOST_DESIGNS_FITTED_AFRESH else fit
    fold_of = validation.assign_folds(dataset.points, derive_seed(spec.seed, "folds"))
    fold = {"data": data, "start": start, "seed": spec.seed}
    folds = [
        add(f"fold/{number}", validate_fold, "Cross-validating", tuning / 3 if start else fitting,
            held_out=np.flatnonzero(fold_of == number), **fold)
        for number in range(fold_of.max() + 1)
    ]  # fmt: skip
    checked = add("validation", judge_folds, "Cross-validating", 0, data=data, folds=folds)

    model = {"data": data, "fit": fit, "checked": checked, "seed": spec.seed}
    effort = {"starts": _MEAN_EFFORT * (spec.starts or max(starts, 2500 // dim**2)), "rules": rules}
    label = "Finding optima"
    mean = add("mean", search_mean, label, 10 * searching, **effort, **model)
    shared = {"mean": mean, "starts": starts, **model}
    batches = [
        add(
            f"realisations/{n[0]}",
            search_realisations,
            label,
            len(n) * searching,
            numbers=n,
            **shared,
        )
        for n in _batches(spec.realisations, _REALISATIONS_PER_TASK)
    ]
    add("candidates", match_optima, "Matching optima", 0.05, mean=mean, batches=batches, **model)
    add(
        "next",
        suggest_designs,
        "Choosing designs",
        spec.batch * 20 * descent,
        count=spec.batch,
        **model,
    )
    add("importance", weigh_inputs, "Weighing the inputs", 2e4 * dim * evaluation, **model)
    costs = dataset.sign * dataset.values
    add("similar", find_similar, "Comparing with BBOB", 0.5, points=dataset.points, costs=costs)
    label, shared["rules"] = "Building networks", rules
    for n in _batches(networks, _NETWORKS_PER_TASK):
        add(
            f"networks/{n[0]}",
            connect_realisations,
            label,
            5 * len(n) * searching,
            numbers=n,
            **shared,
        )
    return tasks
