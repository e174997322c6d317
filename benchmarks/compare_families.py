"""Does `values` recover each family's order, and are the fits as good as the paper's?"""

import numpy as np

from benchmarks.compare_peer import sample_of, study
from benchmarks.harness import print_table
from gpl_dashboard.comparison.agreement import to_others

SEEDS = range(5)


def neighbours_nearest(divergence, costs):
    """How many members have an adjacent member nearest. Only identical samples may tie."""
    count = 0
    for member, row in enumerate(to_others(divergence)):
        tied = np.flatnonzero(row == row.min())
        count += bool((costs[tied] == costs[tied[0]]).all() and (abs(tied - member) == 1).any())
    return count


def main():
    order, errors = [], []
    for dim in (2, 5):
        counts, ratios = [], []
        for seed in SEEDS:
            result = study(preset="paper", dim=dim, seed=seed)
            size, (_, costs) = result.sizes[0], sample_of(result)
            divergence = result.pictures[size, "values"].divergence
            families = result.families
            counts.append(
                sum(
                    neighbours_nearest(divergence[np.ix_(m, m)], costs[m])
                    for m in families.values()
                )
            )
            fits = result.fits(size).iloc[families["sphere-to-rastrigin"][1:]]
            ratios.append((fits["nmse"] / fits["published_nmse"]).max())
        order.append([f"{dim}-D, N = {size}", *counts, float(np.mean(counts))])
        errors.append([f"{dim}-D, N = {size}", *ratios, max(ratios)])
    seeds = [f"Seed {seed}" for seed in SEEDS]
    print_table(
        "Problems of 44 whose nearest in their family is an adjacent member (target: mean of 40)",
        ["Study", *seeds, "Mean"],
        order,
    )
    print_table(
        "Worst NMSE over the published one, Sphere to Rastrigin 2–11 (target in 5-D: 1.15)",
        ["Study", *seeds, "Worst"],
        errors,
    )


if __name__ == "__main__":
    main()
