"""One task for each true function, and for each fit, one that fits and one that draws."""

from dataclasses import replace
from itertools import product

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.gp import fitting, selection
from gpl_dashboard.gp.grids import choose_grid
from gpl_dashboard.gp.model import Data
from gpl_dashboard.gp.resolution import resolution
from gpl_dashboard.lon.descent import costs_at
from gpl_dashboard.lon.metrics import measure
from gpl_dashboard.lon.network import Network, Rules
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.sampling import design, evaluate
from gpl_dashboard.studies import networks
from gpl_dashboard.studies.task import Record, Task, derive_seed
from gpl_dashboard.studies.uncertainty.accuracy import errors_of
from gpl_dashboard.studies.uncertainty.ensemble import MEAN, Ensemble, Search
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec

_TEST_POINTS = 2000
_SLICE_POINTS = 401
# Optima are counted at these depths, as shares of the true function's range.
_DEPTH_LADDER = np.geomspace(1e-4, 1, 81)
_MOST_MAPPED_OPTIMA = 200
# Off a grid a network is too slow to draw again, so it is kept: for this many fits of each size,
# and this many realisations of each.
KEPT_NETWORKS = 10


def counts_at(depths: Floats, least: Floats | float) -> Ints:
    """How many of `depths`, which come deepest first, are this deep. The best always is."""
    return np.maximum(np.searchsorted(-depths, -np.asarray(least), side="right"), 1)


def resolved_points(network: Network, least: float) -> Floats:
    return network.points[(network.depths >= least) | network.is_global][:_MOST_MAPPED_OPTIMA]


def slice_points(through: Floats, axis: int, count: int) -> Floats:
    points = np.tile(through, (count, 1))
    points[:, axis] = np.linspace(0, 1, count)
    return points


def _sampled(problem: Problem, count: int, seed: int) -> Data:
    points = design("lhs", count, problem.dim, seed)
    return Data(points, problem.sign * evaluate(problem, points))


def survey_truth(problem: Problem, label: str, starts: int, rules: Rules, seed: int) -> Record:
    test = _sampled(problem, _TEST_POINTS, derive_seed(seed, "test"))
    search = Search(problem.dim, starts, rules, derive_seed(seed, "starts"))
    landscape = search.landscape(problem.costs)
    network, grid, depths = landscape.network, landscape.grid, landscape.depths
    drawn_rules = rules.model_copy(update={"step": network.step, "smooth": True})
    slices = [slice_points(network.points[0], axis, _SLICE_POINTS) for axis in range(problem.dim)]
    return {
        "name": problem.name,
        "label": label,
        "lower": problem.lower,
        "upper": problem.upper,
        "sign": problem.sign,
        "search": replace(search, rules=drawn_rules).to_record(),
        "network": networks.to_record(network),
        "metrics": measure(network),
        "depths": depths,
        "ladder": (depths[0] or 1.0) * _DEPTH_LADDER,
        "grid": None if grid is None else grid[(slice(None, None, 4),) * problem.dim].copy(),
        # The costs along each input, through the best optimum.
        "slices": costs_at(problem.costs, np.array(slices)),
        "test": {"points": test.points, "costs": test.values},
    }


def fit_model(problem: Problem, samples: int, kernel: str, tuning: str, seed: int) -> Record:
    data, tuning_seed = _sampled(problem, samples, seed), derive_seed(seed, "tuning")
    if tuning == "random-search":
        names = selection.PAPER_KERNELS if kernel == "auto" else (kernel,)
        model = selection.fit_as_paper(data, tuning_seed, names)
    elif kernel == "auto":
        model = selection.fit_best(data, tuning_seed)
    else:
        model = fitting.fit(data, kernel, seed=tuning_seed)
    shape, grid_error = choose_grid(model, Spline) if problem.dim <= 2 else ((), 0.0)
    return {
        "seed": seed,
        "points": data.points,
        "costs": data.values,
        "model": model.to_record(),
        "resolution": resolution(model),
        "grid": list(shape),
        "grid_error": grid_error,
    }


def draw(truth: Record, fit: Record, realisations: int, keep_networks: bool) -> Record:
    ensemble, least = Ensemble.from_records(truth, fit), fit["resolution"]
    measured, counts, optima, unconverged, truncated = [], [], [], 0, 0
    kept: list[Record] = []
    for landscape in ensemble.landscapes(range(MEAN, realisations)):
        network, depths = landscape.network, landscape.depths
        measured.append({"resolved_nodes": int(counts_at(depths, least)), **measure(network)})
        counts.append(counts_at(depths, truth["ladder"]))
        optima.append(resolved_points(network, least))
        unconverged += network.unconverged
        truncated += network.truncated
        if keep_networks and len(kept) <= KEPT_NETWORKS:
            kept.append(networks.to_record(network))
    return fit | {
        "errors": errors_of(ensemble.model.mean(truth["test"]["points"]), truth["test"]["costs"]),
        "true_resolved_nodes": int(counts_at(truth["depths"], least)),
        "mean_metrics": measured[0],
        "metrics": {key: [each[key] for each in measured[1:]] for key in measured[0]},
        # By realisation, then by the truth's ladder of depths.
        "depth_counts": np.array(counts[1:], dtype=np.int32),
        # The realisations' resolved optima, one realisation after another, and how many each has.
        "optima": np.concatenate(optima[1:]).astype(np.float32),
        "optima_counts": [len(points) for points in optima[1:]],
        # The mean's, then the first realisations'.
        "networks": kept,
        "unconverged_share": unconverged / (len(measured) * ensemble.search.starts),
        "truncated": truncated,
    }


def truth_name(position: int) -> str:
    return f"truth-{position}"


def fit_name(position: int, samples: int, index: int) -> str:
    return f"fit-{position}-{samples}-{index}"


def _fit_seconds(samples: int) -> float:
    return 0.05 + 0.6 * min(samples / 400, 1) ** 2 + 0.5 * (samples / 1000) ** 2


def _draw_seconds(spec: UncertaintySpec, dim: int, samples: int) -> float:
    assert spec.starts and spec.escapes and spec.realisations
    descents = spec.starts + 30 * (spec.escapes if spec.edge_rule == "escape" else 2**dim)
    each = {1: 5e-6, 2: 0.8e-6}.get(dim, 20 * dim**2 * (1.5e-6 + 2e-9 * samples))
    return (spec.realisations + 1) * (0.035 + descents * each)


def plan(spec: UncertaintySpec) -> list[Task]:
    """Every size gets its first fit before any gets its second, so that plots fill in evenly."""
    rounds: list[tuple[int, Task]] = []
    for position, problem in enumerate(spec.resolved_problems()):
        full = spec.for_dimension(problem.dim)
        assert full.fits and full.starts
        truth = Task(
            truth_name(position),
            survey_truth,
            {
                "problem": problem,
                "label": problem.label,
                "starts": full.starts,
                "rules": full.rules(problem),
                "seed": spec.seed,
            },
            f"Finding the true optima of {problem.label}",
            seconds=0.3 + 2e-5 * full.starts * problem.dim,
        )
        rounds.append((0, truth))
        shared = {"problem": problem, "kernel": spec.kernel, "tuning": spec.tuning}
        for index, samples in product(range(full.fits), reversed(spec.samples)):
            seed = derive_seed(spec.seed, "fit", samples, index)
            label = f"{problem.label}: fit {index + 1} of {full.fits} on {samples:,} samples"
            megabytes = 200 + 3e-5 * samples**2
            # Models need no truth, so other cores fit them while one surveys it.
            model = Task(
                f"model-{position}-{samples}-{index}",
                fit_model,
                shared | {"samples": samples, "seed": seed},
                label,
                _fit_seconds(samples),
                megabytes,
            )
            arguments = {"truth": truth, "fit": model, "realisations": full.realisations}
            drawn = Task(
                fit_name(position, samples, index),
                draw,
                arguments | {"keep_networks": problem.dim > 2 and index < KEPT_NETWORKS},
                label,
                _draw_seconds(full, problem.dim, samples),
                megabytes,
            )
            rounds += [(index, model), (index, drawn)]
    return [task for _, task in sorted(rounds, key=lambda pair: pair[0])]
