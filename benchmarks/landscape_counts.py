"""The default Landscape study's counts, on functions whose optima are known another way."""

import numpy as np

from benchmarks.harness import print_table
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.landscape.spec import LandscapeSpec

PAPER = {"schwefel": 49, "levy": 40, "griewank": 5, "styblinski-tang": 4, "rastrigin": 121}
# Global optima of the CEC 2013 niching problems (Li, Engelbrecht and Epitropakis).
NICHING = {1: 2, 2: 5, 3: 1, 4: 4, 5: 2, 6: 18, 7: 36, 9: 216, 10: 12}
UNIMODAL_BBOB = (1, 2, 5, 6, 10, 11, 12, 13, 14)
# Sums of one term per input, whose optima are all combinations of the terms' own.
SEPARABLE = [
    ("rastrigin", 1), ("rastrigin", 3), ("rastrigin", 5), ("schwefel", 3), ("alpine", 2),
    ("styblinski-tang", 5), ("styblinski-tang", 7), ("styblinski-tang", 10), ("bbob:3:1", 2),
    ("bbob:4:1", 2),
]  # fmt: skip


def run(problem, **settings):
    return execute.run(LandscapeSpec.build({"problem": problem, **settings}), threads=1)


def separable_count(problem):
    """The product of the numbers of minima on a dense line along each input."""
    count = 1
    for axis in range(problem.dim):
        line = np.full((100_001, problem.dim), 0.37)
        line[:, axis] = np.linspace(0, 1, len(line))
        costs = np.pad(problem.costs(line), 1, constant_values=np.inf)
        count *= int(((costs[1:-1] < costs[:-2]) & (costs[1:-1] <= costs[2:])).sum())
    return count


def verdict(result, known):
    found, complete = len(result.network), result.record["complete"]
    right = found == known if complete else found <= known
    return [known, f"{found}" if complete else f"at least {found}", "yes" if right else "NO"]


if __name__ == "__main__":
    print_table(
        "Interior optima",
        ["Function", "Known", "Found with seeds 0 to 4"],
        [
            [name, known, [run(name, seed=seed).metrics["interior_nodes"] for seed in range(5)]]
            for name, known in PAPER.items()
        ],
    )
    print_table(
        "Global optima of CEC 2013 niching problems",
        ["Problem", "Known", "Found"],
        [[n, known, run(f"cec2013:{n}").metrics["global_nodes"]] for n, known in NICHING.items()],
    )
    print_table(
        f"Nodes of the unimodal BBOB functions {UNIMODAL_BBOB}, instance 4",
        ["Inputs", "Starts", "Nodes"],
        [
            [
                dim,
                starts,
                [len(run(f"bbob:{n}:4", dim=dim, starts=starts).network) for n in UNIMODAL_BBOB],
            ]
            for dim, starts in ((2, 10_000), (5, 500), (10, 100))
        ],
    )
    results = ((name, dim, run(name, dim=dim)) for name, dim in SEPARABLE)
    print_table(
        "Separable functions, beside a dense search along each input",
        ["Function", "Inputs", "Optima", "Reported", "True statement"],
        [[name, dim, *verdict(r, separable_count(r.problem))] for name, dim, r in results],
    )
