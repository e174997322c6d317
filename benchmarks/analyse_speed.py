"""Analyse beside scikit-learn and SciPy: `python -m benchmarks.analyse_speed [ROWS]`."""

import sys

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from benchmarks.analyse_accuracy import analyse_up_to, scikit_learn_fit
from benchmarks.harness import print_table, timed
from gpl_dashboard.gp.fitting import fit
from gpl_dashboard.gp.model import Data
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.analyse.spec import AnalyseSpec

INPUTS, DESCENTS, TIMED_DESCENTS = 5, 1000, 40


def _table(name, rows):
    points = design("lhs", rows, INPUTS, 0)
    values = resolve([name], dim=INPUTS)[0].values(points)
    return points, values + 0.05 * values.std() * np.random.default_rng(0).standard_normal(rows)


def _spec(points, values, **settings):
    table = {"file": TableFile.from_arrays(points, values), "direction": "minimise"}
    return AnalyseSpec.build({"table": table, **settings})


def _peers(points, values):
    fitting = 0
    for fold in range(10):
        kept = np.arange(len(values)) % 10 != fold
        seconds, model = timed(scikit_learn_fit, points[kept], values[kept])
        fitting += seconds
    options = {"method": "Nelder-Mead", "bounds": [(0, 1)] * INPUTS}
    descending = sum(
        timed(minimize, lambda x: model.predict(x[None])[0], start, **options)[0]
        for start in design("lhs", TIMED_DESCENTS, INPUTS, 1)
    )
    return fitting, descending * DESCENTS / TIMED_DESCENTS


def whole_result(rows):
    table = []
    for name in ("rosenbrock", "bbob:17:1", "styblinski-tang"):
        points, values = _table(name, rows)
        ours, result = timed(lambda: execute.run(_spec(points, values)))  # noqa: B023
        peers = _peers(points, values)
        table.append([name, result.validation["verdict"], ours, *peers, sum(peers) / ours])
    header = ["Function", "Verdict", "Whole result (s)", "scikit-learn, 10 fits (s)"]
    header += [f"SciPy, {DESCENTS:,} descents (s; {TIMED_DESCENTS} timed)", "Times faster"]
    print_table(f"A table of {rows:,} rows and {INPUTS} inputs", header, table)


def validation(rows):
    points, values = _table("rosenbrock", rows)
    with threadpool_limits(1):
        seconds, result = timed(analyse_up_to, "validation", TableFile.from_arrays(points, values))
        own = timed(lambda: fit(Data(points, values), "matern52").factor)[0]
        peer = timed(scikit_learn_fit, points, values)[0]
    fold = seconds / result.validation["folds"]
    header = [
        "Validation, per fold (s)",
        "Our plain fit (s)",
        "Ratio",
        "scikit-learn's fit (s)",
        "Ratio",
    ]
    print_table(f"{rows:,} rows, on one core", header, [[fold, own, fold / own, peer, fold / peer]])


if __name__ == "__main__":
    usual = int(sys.argv[1]) if sys.argv[1:] else 200
    execute.run(_spec(*_table("sphere", 40), realisations=8, networks=1))
    whole_result(usual)
    validation(10 * usual)
