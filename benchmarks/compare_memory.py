"""Peak memory of the largest comparisons, each in a process of its own on two threads."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks.compare_peer import study
from benchmarks.harness import peak_gigabytes, print_table
from gpl_dashboard.studies.compare.spec import MAX_SAMPLES

STUDIES = [("bbob:1-24:1-10", 5, 2500), ("bbob:1-4:1", 5, 5000), ("bbob:1-2:1", 2, MAX_SAMPLES)]


def measure(problems, dim, size):
    result = study(threads=2, problems=[problems], dim=dim, samples=size)
    finite = all(np.isfinite(picture.divergence).all() for picture in result.pictures.values())
    result.to_dict()
    return len(result.labels), dim, size, peak_gigabytes(), "yes" if finite else "no"


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print_table(
            "Compare's peak memory (target for 240 problems: 3 GB)",
            ["Problems", "Inputs", "N", "Peak (GB)", "Every divergence finite"],
            pool.map(measure, *zip(*STUDIES, strict=True)),
        )
