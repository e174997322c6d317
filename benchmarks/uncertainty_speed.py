"""Descents on realisations, a whole study and one fit, beside SciPy and scikit-learn."""

import os
import warnings

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from benchmarks.harness import peak_gigabytes, print_table, timed
from gpl_dashboard.gp.climb import FREE, LENGTH_LIMITS
from gpl_dashboard.gp.fitting import best_from, fit, starting_models
from gpl_dashboard.gp.grids import choose_grid, tabulate
from gpl_dashboard.gp.model import Data
from gpl_dashboard.gp.realisations import realise
from gpl_dashboard.gp.selection import fit_best
from gpl_dashboard.lon.descent import TOLERANCE, descend, mirror
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec


def sampled(name, dim, count):
    points = design("lhs", count, dim, 0)
    return Data(points, resolve([name], dim=dim)[0].costs(points))


def scipy_seconds_per_descent(function, starts):
    """From the same first simplex, with mirrored walls and the same stopping rule."""
    corners = 0.01 * np.eye(starts.shape[1] + 1, starts.shape[1], k=-1)

    def run():
        for start in starts:
            options = {"xatol": TOLERANCE, "fatol": np.inf, "initial_simplex": start + corners}
            options["maxfev"] = 400 * len(start)
            minimize(
                lambda x: function(mirror(x[None]))[0], start, method="Nelder-Mead", options=options
            )

    return timed(run)[0] / len(starts)


def realisation_of(model):
    drawn = realise(model, 1)
    if model.kernel.dim > 2:
        return drawn
    return Spline(tabulate([drawn], choose_grid(model, Spline)[0])[0])


def descents():
    rows = []
    cases = [("schwefel", 2, None), ("bbob:21:1", 2, None), ("styblinski-tang", 5, None)]
    for name, dim, kernel in [*cases, ("bbob:21:1", 5, "rbf"), ("bbob:15:1", 5, "matern52")]:
        data = sampled(name, dim, 400)
        model = fit(data, kernel) if kernel else fit_best(data)
        function, starts = (
            realisation_of(model),
            design("lhs", 10_000 if dim == 2 else 1000, dim, 1),
        )
        descend(function, starts[:10])
        ours = timed(descend, function, starts, repeats=5 if dim == 2 else 2)[0]
        subset = 300 if dim == 2 else 60
        peer = len(starts) * scipy_seconds_per_descent(function, starts[:subset])
        rows.append([name, dim, model.kernel.name, len(starts), ours, peer, subset, peer / ours])
    header = [
        "Function",
        "Inputs",
        "Kernel",
        "Starts",
        "Ours (s)",
        "SciPy (s)",
        "SciPy starts timed",
    ]
    print_table("Descents on a realisation, N = 400, one core", [*header, "Times faster"], rows)


def whole_study_rows():
    for name in ("schwefel", "bbob:21:1", "bbob:15:3", "eggholder", "cec2022:5", "bbob:3:1"):
        function = realisation_of(fit_best(sampled(name, 2, 400)))
        spec = UncertaintySpec.build({"problems": [name], "samples": 400})
        # On either side of ours, because a shared machine's speed drifts.
        before = scipy_seconds_per_descent(function, design("lhs", 5000, 2, 1))
        ours, result = timed(execute.run, spec)
        after = scipy_seconds_per_descent(function, design("lhs", 5000, 2, 2))
        peer = 30 * 30 * 10_000 * (before + after) / 2
        optima = round(np.median(result.subjects[0].values(400, "nodes")))
        yield [name, optima, ours, round(peer), round(peer / ours), peak_gigabytes()]


def whole_studies():
    print_table(
        f"30 fits × 30 realisations × 10,000 starts at N = 400, on {os.cpu_count()} cores",
        [
            "Function",
            "A realisation's optima",
            "Whole study (s)",
            "SciPy's descents alone, from 10,000 (s)",
            "Times faster",
            "Peak GB",
        ],
        whole_study_rows(),
    )


def scikit_learn_fit(data, starts, smoothness):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    best = -np.inf
    for start in starts:
        signal = start.standard_signal
        shape = kernels.Matern(start.kernel.length_scales, LENGTH_LIMITS, smoothness)
        if smoothness == np.inf:
            shape = kernels.RBF(start.kernel.length_scales, LENGTH_LIMITS)
        # Scaling the noise with the signal gives both fits the same floor.
        noise = kernels.WhiteKernel(start.noise_ratio, (1e-10, 1e3))
        kernel = kernels.ConstantKernel(signal, (1e-8, 1e12)) * (shape + noise)
        peer = GaussianProcessRegressor(kernel, alpha=0).fit(data.points, data.standard_values)
        best = max(best, peer.log_marginal_likelihood_value_ - len(data) * np.log(data.scale))
    return best


def fits():
    rows = []
    for name, dim, count, kernel, smoothness in [
        ("levy", 2, 50, "rbf", np.inf),
        ("schwefel", 2, 400, "rbf", np.inf),
        ("bbob:21:1", 2, 400, "matern32", 1.5),
        ("bbob:8:1", 5, 400, "matern52", 2.5),
        ("bbob:15:1", 10, 300, "matern52", 2.5),
    ]:
        data = sampled(name, dim, count)
        ours, model = timed(lambda: best_from(starting_models(data, kernel), FREE), repeats=2)  # noqa: B023
        peer, likelihood = timed(scikit_learn_fit, data, starting_models(data, kernel), smoothness)
        gain = model.log_likelihood - likelihood
        rows.append([name, dim, count, kernel, ours, peer, peer / ours, f"{gain:+.2f}"])
    header = ["Function", "Inputs", "N", "Kernel", "Ours (s)", "scikit-learn (s)", "Times faster"]
    title = "One fit with a length scale per input, from the same three starts, one core"
    print_table(title, [*header, "Our log likelihood's lead"], rows)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        for settings in UncertaintySpec.warm_up:
            execute.run(UncertaintySpec.build(settings))
        whole_studies()
        descents()
        scikit_learn_fit(sampled("levy", 2, 10), [], np.inf)
        fits()
