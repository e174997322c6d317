"""How often a fit's 5th to 95th percentiles hold the true count of optima.

The resolution's formula was settled on the first set of functions. The second set, and the seeds
of both, played no part in that.
"""

import numpy as np

from benchmarks.harness import print_table
from gpl_dashboard.gp.resolution import ERRORS_PER_RESOLUTION
from gpl_dashboard.studies import catalogue
from gpl_dashboard.studies.execute import execute
from gpl_dashboard.studies.pools import open_pool
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec
from gpl_dashboard.studies.uncertainty.subject import ensemble_of
from gpl_dashboard.studies.uncertainty.tasks import counts_at, truth_name

SETS = {
    "Development": [
        *("schwefel", "levy", "griewank", "rastrigin", "eggholder", "alpine", "michalewicz"),
        *("himmelblau", "cec2013:6", "cec2013:7", "cec2013:11", "cec2022:3", "cec2022:9"),
        *(f"bbob:{function}:1" for function in (3, 7, 9, 13, 15, 16, 17, 19, 21, 23)),
    ],
    "Held out": [
        *("branin", "six-hump-camel", "goldstein-price", "dixon-price", "sphere-to-rastrigin:3"),
        *("rastrigin-to-flat:4", "cec2013:5", "cec2013:10", "cec2013:12"),
        *(f"cec2022:{function}" for function in (4, 5, 10, 11, 12)),
        *(f"bbob:{function}:2" for function in (2, 4, 6, 8, 14, 18, 20, 22, 24)),
    ],
}
SIZES, SEEDS = (50, 100, 400), (1, 2, 3)


def holds(counts, truth):
    low, high = np.percentile(counts, [5, 95])
    return low <= truth <= high


def judge(fit):
    errors = ensemble_of(fit).model.leave_one_out[0]
    ladder, depths = fit.truth["ladder"], fit.truth["depths"]
    # The stored depth nearest to a plain four errors, which it misses by at most 6%.
    plain = np.abs(ladder - ERRORS_PER_RESOLUTION * np.sqrt(np.mean(errors**2))).argmin()
    return {
        "holds": fit.holds,
        "count": fit.true_count,
        "width": (fit.interval[2] - fit.interval[0]) / fit.true_count,
        "blind": fit.blind,
        "raw": holds(fit.values("nodes"), fit.truth["metrics"]["nodes"]),
        "plain": holds(fit.record["depth_counts"][:, plain], counts_at(depths, ladder[plain])),
        "resolved": fit.true_count / fit.truth["metrics"]["nodes"],
    }


def fits_of(name):
    """The study's own tasks, with one survey of the truth for all the seeds."""
    # Edges play no part in the count, so one escape from each optimum is enough.
    settings = {"problems": [name], "dim": 2, "samples": SIZES, "fits": 1, "escapes": 1}
    records = {}
    for seed in SEEDS:
        spec = UncertaintySpec.build(settings | {"seed": seed})
        tasks = catalogue.plan(spec)
        records = {key: record for key, record in records.items() if key == truth_name(0)}
        with open_pool(tasks) as pool:
            list(execute(tasks, records, pool))
        yield from map(judge, catalogue.assemble(spec, records).subjects[0].fits)


def share(fits, key):
    return f"{np.mean([fit[key] for fit in fits]):.1%}"


def row(label, fits):
    several = [fit for fit in fits if fit["count"] >= 3]
    seeing = [fit for fit in fits if not fit["blind"]]
    return [
        label,
        f"{share(fits, 'holds')} of {len(fits)}",
        f"{share(several, 'holds')} of {len(several)}",
        f"{np.median([fit['width'] for fit in several]):.2f}",
        f"{share(seeing, 'holds')} of {len(seeing)}",
        share(fits, "plain"),
        share(fits, "raw"),
        share(fits, "resolved"),
    ]


def main():
    judged = {
        label: [fit for name in names for fit in fits_of(name)] for label, names in SETS.items()
    }
    judged["Both"] = [fit for fits in judged.values() for fit in fits]
    header = ["Functions", "Coverage", "With 3 or more resolved", "Their median width / count"]
    header += ["Where the resolution is under the range", "At a plain 4 × RMSE", "Raw count's"]
    print_table(
        f"Calibration in 2-D: {sum(map(len, SETS.values()))} functions × samples {SIZES} × 3 seeds",
        [*header, "True optima resolved"],
        [row(label, fits) for label, fits in judged.items()],
    )


if __name__ == "__main__":
    main()
