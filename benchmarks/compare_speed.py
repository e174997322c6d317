"""A whole comparison (fits, three views, maps) beside scikit-learn's fits alone.

scikit-learn is timed on a subset of the problems and scaled up. Both may use every core.
"""

import sys

import numpy as np

from benchmarks.compare_peer import sample_of, scikit_learn_fit, study
from benchmarks.harness import print_table, timed
from gpl_dashboard.problems.families import FAMILIES
from gpl_dashboard.studies.compare.spec import CompareSpec

# The members that scikit-learn fits in each dimension, counted from 0.
MEMBERS = {2: [1, 5, 9], 5: [5]}


def peer_seconds(result, subset):
    points, costs = sample_of(result)
    return len(costs) * np.mean([timed(scikit_learn_fit, points, row)[0] for row in costs[subset]])


def rows(shrink):
    def row(name, count, fitted, ours, peer, target="–"):
        return name, ours, peer, f"{fitted} of {count}", f"{peer / ours:.0f}×", target

    for dim, size, target in ((2, 1000 // shrink, "10×"), (5, 2500 // shrink, "20×")):
        members, total = MEMBERS[dim], 0
        for name, family in FAMILIES.items():
            seconds, result = timed(study, problems=[name], dim=dim, samples=size)
            total += (peer := peer_seconds(result, members))
            yield row(f"{family.label}, {dim}-D, N = {size}", 11, len(members), seconds, peer)
        seconds, _ = timed(study, problems=list(FAMILIES), dim=dim, samples=size)
        yield row(f"All four, {dim}-D, N = {size}", 44, 4 * len(members), seconds, total, target)
    seconds, result = timed(study, problems=["bbob:1-24:1-5"], dim=5, samples=500 // shrink)
    peer = peer_seconds(result, slice(None, None, 5))
    yield row(f"BBOB, 5-D, N = {500 // shrink}", 120, 24, seconds, peer, "4×")


if __name__ == "__main__":
    study(**CompareSpec.warm_up[0])
    print_table(
        "Compare beside scikit-learn",
        [
            "Study",
            "Whole study (s)",
            "scikit-learn's fits (s)",
            "Fits timed",
            "Faster by",
            "Target",
        ],
        rows(shrink=10 if "--small" in sys.argv else 1),
    )
