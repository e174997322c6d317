"""Counts of optima under the defaults, R² under the paper's preset, and single draws' variance."""

import numpy as np

from benchmarks.harness import print_table
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.realisations import realise
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec

INTERIOR_OPTIMA = {
    "levy": 40,
    "griewank": 5,
    "styblinski-tang": 4,
    "rastrigin": 121,
    "schwefel": 49,
}
PUBLISHED_R2 = {"schwefel": 0.978, "levy": 0.995, "styblinski-tang": 1.0}


def subject_of(name, **settings):
    return execute.run(UncertaintySpec.build({"problems": [name], **settings})).subjects[0]


def counts():
    rows = []
    for name, published in INTERIOR_OPTIMA.items():
        found = subject_of(name, samples=100).values(100, "interior_nodes")
        within = np.mean(np.abs(found - published) <= 0.05 * published)
        rows.append([name, published, float(np.median(found)), f"{within:.0%}"])
    header = ["Function", "Interior optima", "Median realisation", "Realisations within 5%"]
    print_table("The defaults with 100 samples (30 fits × 30 realisations)", header, rows)


def paper_fits():
    rows = []
    for name, published in PUBLISHED_R2.items():
        subject = subject_of(name, preset="paper", samples=400, realisations=1)
        r2 = [fit.record["errors"]["r2"] for fit in subject.fits]
        rows.append([name, *(f"{value:.3f}" for value in (published, np.mean(r2), np.min(r2)))])
    header = ["Function", "Table II", "Mean of 30 fits", "Worst fit"]
    print_table("R² under the paper's preset with 400 samples", header, rows)


def single_draws():
    rows, points, probes = [], design("lhs", 400, 2, 0), design("lhs", 500, 2, 1)
    for name in KERNELS:
        model = Model(Data(points, np.sin(5 * points).sum(axis=1)), Kernel.of(name, 2, 0.2), 1e-10)
        ours = np.array([realise(model, seed)(probes) for seed in range(400)]) - model.mean(probes)
        strengths, directions = np.linalg.eigh(model.covariance(probes))
        exact = np.random.default_rng(0).standard_normal((4000, len(probes)))
        exact = exact * np.sqrt(np.maximum(strengths, 0)) @ directions.T
        shares = (np.mean((each / model.deviation(probes)) ** 2, axis=1) for each in (ours, exact))
        cells = ("{1:.2f} ({0:.2f}–{2:.2f})".format(*np.percentile(s, [5, 50, 95])) for s in shares)
        rows.append([name, *cells])
    title = "One draw's variance over the posterior's: median (5th–95th), N = 400, noise 1e-10"
    print_table(title, ["Kernel", "Our realisations", "Exact draws"], rows)


if __name__ == "__main__":
    single_draws()
    paper_fits()
    counts()
