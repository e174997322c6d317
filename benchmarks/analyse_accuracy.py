"""Is Analyse right?

    python -m benchmarks.analyse_accuracy [tables FOLDER | support | regret | intervals]

`tables` needs the PV-Lab and Olympus files named below, which the project does not ship.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from benchmarks.harness import print_table
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.descent import descend
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.studies import catalogue
from gpl_dashboard.studies.analyse.spec import AnalyseSpec
from gpl_dashboard.studies.analyse.surrogate import Surrogate

TABLES = {
    "pvlab_autoam.csv": "maximise",
    "pvlab_agnp.csv": "minimise",
    "pvlab_p3ht.csv": "maximise",
    "olympus_snar.csv": "minimise",
}


def analyse_up_to(last, file, direction="minimise", bounds=(), **settings):
    """The result with only the task `last`, and those that it needs, done."""
    table = {"file": file, "direction": direction, "bounds": bounds}
    spec, records = AnalyseSpec.build({"table": table, **settings}), {}

    def finish(task):
        if task.name not in records:
            for need in task.needs:
                finish(need)
            records[task.name] = task.function(**task.arguments_from(records))

    for task in catalogue.plan(spec):
        if task.name in ("fit", last):
            finish(task)
    return catalogue.assemble(spec, records)


def scikit_learn_fit(points, values):
    kernel = ConstantKernel() * Matern(np.ones(points.shape[1]), (1e-2, 1e3), nu=2.5)
    model = GaussianProcessRegressor(kernel + WhiteKernel(0.1, (1e-8, 10)), normalize_y=True)
    with warnings.catch_warnings(action="ignore"):
        return model.fit(points, values)


def _scikit_learn_on_the_same_folds(result):
    points, values = result.dataset.points, result.dataset.values
    means, deviations = np.empty((2, len(values)))
    for number in range(result.validation["folds"]):
        held_out = result.records[f"fold/{number}"]["designs"]
        model = scikit_learn_fit(np.delete(points, held_out, 0), np.delete(values, held_out))
        means[held_out], deviations[held_out] = model.predict(points[held_out], return_std=True)
    errors = values - means
    return 1 - np.mean(errors**2) / values.var(), np.mean(abs(errors) < 1.645 * deviations)


def _spread(values):
    return f"{values[0]:.3f} ({min(values):.3f}–{max(values):.3f})"


def tables(folder):
    rows = []
    for name, direction in TABLES.items():
        file = TableFile.from_path(Path(folder) / name)
        results = [analyse_up_to("validation", file, direction, seed=seed) for seed in range(5)]
        dataset = results[0].dataset
        values = np.random.default_rng(0).permutation(dataset.values)
        shuffled = analyse_up_to("validation", TableFile.from_arrays(dataset.designs, values))
        rows.append(
            [
                name,
                *(_spread([r.validation[key] for r in results]) for key in ("r2", "coverage90")),
                "{:.3f} / {:.3f}".format(*_scikit_learn_on_the_same_folds(results[0])),
                results[0].validation["verdict"],
                shuffled.validation["verdict"],
            ]
        )
    header = ["Table", "R²", "Coverage", "scikit-learn, same folds", "Verdict", "Shuffled"]
    print_table("Cross-validation: seed 0 (range over five seeds)", header, rows)


def support():
    """A true optimum's support is that of a candidate in its true basin, or 0 without one."""
    rows = []
    names = ("himmelblau", "styblinski-tang", "griewank", "cec2013:5", "branin", "hartmann3")
    for problem in (resolve([name])[0] for name in names):
        truth = build_network(problem.costs, design("lhs", 2000, problem.dim, 0))
        bounds = [f"{low}:{high}" for low, high in zip(problem.lower, problem.upper, strict=True)]
        supports, invented = [], 0
        for seed, noise in ((0, 0.02), (1, 0.05), (2, 0.1)):
            points = design("lhs", 150, problem.dim, seed)
            costs = problem.costs(points)
            costs += noise * costs.std() * np.random.default_rng(seed).standard_normal(len(costs))
            file = TableFile.from_arrays(problem.to_box(points), costs)
            result = analyse_up_to("candidates", file, bounds=bounds, seed=seed)
            found = result.part("candidates")
            places = (found["designs"] - problem.lower) / (problem.upper - problem.lower)
            near = cdist(truth.points, descend(problem.costs, places).points) < 0.01
            supports += [*(near * found["support"]).max(axis=1)[truth.depths > result.resolution]]
            # A second well-supported candidate in one true basin is an optimum that does not exist.
            claims = near & (found["support"] >= 0.8)
            invented += int((found["support"] >= 0.8).sum() - claims.any(axis=1).sum())
        held = sum(share >= 0.8 for share in supports)
        rows.append([problem.label, len(supports), held, min(supports), invented])
    header = ["Function", "True optima deeper than the resolution", "With support ≥ 0.8"]
    header += ["Least support", "False optima with support ≥ 0.8"]
    print_table("Support on 150 samples with 2%, 5% and 10% noise", header, rows)


def regret():
    rows = []
    for name in ("branin", "ackley", "hartmann3"):
        (problem,) = resolve([name])
        least = build_network(problem.costs, design("lhs", 2000, problem.dim, 0)).costs[0]
        bounds = [f"{low}:{high}" for low, high in zip(problem.lower, problem.upper, strict=True)]
        ours, random = [], []
        for seed in range(10):
            first = designs = problem.to_box(design("lhs", 5 * problem.dim, problem.dim, seed))
            for _ in range(5):
                file = TableFile.from_arrays(designs, problem.function(designs))
                suggested = analyse_up_to("next", file, bounds=bounds, seed=seed).part("next")
                designs = np.vstack([designs, suggested["designs"]])
            at_random = problem.to_box(design("uniform", 25, problem.dim, 100 + seed))
            ours.append(problem.function(designs).min() - least)
            random.append(problem.function(np.vstack([first, at_random])).min() - least)
        wins = int(np.less(ours, random).sum())
        rows.append([problem.label, np.median(ours), np.median(random), f"{wins} of 10"])
    header = ["Function", "Suggestions", "Random sampling", "Seeds won"]
    print_table(
        "Median regret after five rounds of five, from five designs per input", header, rows
    )


def _held_by_intervals(problem, count, seed):
    """The shares of new designs, and of best predictions, that are held: plain, then widened."""
    points, new = np.split(design("uniform", count + 1000, problem.dim, seed), [count])
    file = TableFile.from_arrays(points, problem.costs(points))
    result = analyse_up_to("candidates", file, bounds=["0:1"] * problem.dim, seed=seed)
    if not result.trusted:
        return None
    places = np.vstack([result.part("candidates")["designs"][0], new])
    surrogate = Surrogate.from_record(result.dataset, result.records["fit"])
    means, deviations = surrogate.predict(places)
    truth, shares = problem.costs(places), []
    for widening in (1, result.validation["widening"]):
        _, low, high = surrogate.interval(means, widening * deviations)
        held = (low <= truth) & (truth <= high)
        shares += [held[1:].mean(), held[0]]
    return [*shares, result.validation["widening"]]


def intervals():
    names = ["himmelblau", "branin", "styblinski-tang", "levy", "griewank", "rosenbrock"]
    problems = [*resolve(names, dim=2), *resolve(["hartmann3"]), *resolve(["bbob:1-24:9"], dim=3)]
    rows = []
    for per_input in (6, 12, 25):
        found = [_held_by_intervals(p, per_input * p.dim, at) for at, p in enumerate(problems)]
        *shares, widenings = np.transpose([each for each in found if each])
        means = [f"{np.mean(shares[at]):.0%}" for at in (0, 2, 1, 3)]
        rows.append([per_input, len(widenings), np.median(widenings), *means])
    header = ["Designs per input", "Tables", "Median widening", "New designs, plain", "Widened"]
    title = f"The truth inside its 90% interval, on {len(problems)} functions"
    print_table(title, [*header, "Best prediction, plain", "Widened"], rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        parts = {"tables": tables, "support": support, "regret": regret, "intervals": intervals}
        parts[sys.argv[1]](*sys.argv[2:])
    else:
        support()
        regret()
        intervals()
