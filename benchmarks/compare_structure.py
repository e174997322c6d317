"""How often is a BBOB problem's nearest another instance of the same function?

The priors were chosen on instances 1 to 20, and on other samples than these.
"""

from collections import Counter

import numpy as np

from benchmarks.compare_peer import study
from benchmarks.harness import print_table
from gpl_dashboard.comparison.agreement import to_others

FUNCTIONS = np.repeat(np.arange(1, 25), 5)
# Dimension, sample size, first instance and seed.
STUDIES = [(5, 500, 101 + 5 * run, 101 + run) for run in range(6)]
STUDIES += [(2, 500, 201, 201), (10, 500, 206, 202), (5, 100, 211, 203)]


def main():
    rows, confused = [], Counter()
    for dim, size, first, seed in STUDIES:
        instances = f"{first}-{first + 4}"
        result = study(problems=[f"bbob:1-24:{instances}"], dim=dim, samples=size, seed=seed)
        structure = result.pictures[size, "structure"]
        matrices = [result.pictures[size, view].divergence for view in ("values", "shape")]
        matrices += [structure.divergence - structure.parts["density"], structure.divergence]
        nearest = [FUNCTIONS[to_others(matrix).argmin(axis=1)] for matrix in matrices]
        rows.append(
            [dim, size, instances, seed, *(f"{np.mean(n == FUNCTIONS):.0%}" for n in nearest)]
        )
        if (dim, size) == (5, 500):
            pairs = zip(FUNCTIONS, nearest[-1], strict=True)
            confused.update(
                f"f{min(pair)} and f{max(pair)}" for pair in pairs if pair[0] != pair[1]
            )
    print_table(
        "Nearest is the same function, 24 functions × 5 instances (target in 5-D, N = 500: 80%)",
        ["Inputs", "N", "Instances", "Seed", "values", "shape", "structure, GPs only", "structure"],
        rows,
    )
    print_table(
        f"The commonest of structure's {confused.total()} misses in 5-D, N = 500",
        ["Functions", "Misses"],
        confused.most_common(3),
    )


if __name__ == "__main__":
    main()
