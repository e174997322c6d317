"""Is any fit less likely than scikit-learn's optimum, under the same noise floor?"""

import numpy as np

from benchmarks.compare_peer import sample_of, scikit_learn_fit, study
from benchmarks.harness import print_table

# Each study, and which of its problems scikit-learn fits.
STUDIES = {
    "Families, 2-D, N = 1000": ({"preset": "paper", "dim": 2}, slice(None)),
    "Families, 5-D, N = 2500": ({"preset": "paper", "dim": 5}, [0, 3, 13, 28, 33, 38]),
    "BBOB, 5-D, N = 500": ({"problems": ["bbob:1-24:1-5"], "dim": 5, "samples": 500}, slice(None)),
    "BBOB, 2-D, N = 200": ({"problems": ["bbob:1-24:6-7"], "dim": 2, "samples": 200}, slice(None)),
    "BBOB, 20-D, N = 300": ({"problems": ["bbob:1-24:8"], "dim": 20, "samples": 300}, slice(None)),
}


def rows():
    for name, (settings, subset) in STUDIES.items():
        result = study(**settings)
        points, costs = sample_of(result)
        ours = result.fits(result.sizes[0])["log_likelihood"].to_numpy()
        gains = np.array(
            [
                own - scikit_learn_fit(points, row, same_floor=True).log_marginal_likelihood_value_
                for own, row in zip(ours[subset], costs[subset], strict=True)
                if np.ptp(row)
            ]
        )
        yield name, f"{len(gains)} of {len(ours)}", gains.min(), sum(gains < -1), sum(gains > 1)


if __name__ == "__main__":
    print_table(
        "Log likelihood minus scikit-learn's (target: none below −1; constants have none)",
        ["Study", "Fits checked", "Worst", "Below −1", "Above +1"],
        rows(),
    )
