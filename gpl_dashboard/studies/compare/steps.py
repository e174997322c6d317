"""What a comparison's tasks compute. Lists of records keep the problems in their given order."""

import math
from collections.abc import Sequence

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison import embedding, views
from gpl_dashboard.comparison.goodness import goodness
from gpl_dashboard.errors import InputError
from gpl_dashboard.gp.fitting import constant_model
from gpl_dashboard.gp.model import Data, standardise
from gpl_dashboard.gp.scan_polish import polish
from gpl_dashboard.gp.scan_surface import Surface, scan_lengths
from gpl_dashboard.gp.structure import fit_structure
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.sampling import evaluate
from gpl_dashboard.studies.task import Record


def sample(problems: Sequence[Problem], points: Floats) -> Record:
    costs = [within_limits(each.label, each.sign * evaluate(each, points)) for each in problems]
    return {"costs": np.array(costs)}


def within_limits(label: str, costs: Floats) -> Floats:
    if (largest := abs(costs).max()) > views.LARGEST_VALUE:
        raise InputError(
            f"{label} reaches {largest:.3g}, and values beyond ±{views.LARGEST_VALUE:g} cannot be "
            "compared. Narrow the bounds, or compare its logarithm.",
            "problems",
        )
    return costs


def _costs(samples: Sequence[Record]) -> Floats:
    return np.vstack([part["costs"] for part in samples])


def scan(points: Floats, samples: Sequence[Record], lengths: Floats) -> Record:
    values = np.column_stack([standardise(costs)[0] for costs in _costs(samples)])
    return scan_lengths("rbf", points, lengths, values)


def structure(points: Floats, samples: Sequence[Record]) -> Record:
    return fit_structure(points, _costs(samples))


def fit(
    points: Floats,
    sample: Record,
    rows: Sequence[int],
    first_column: int,
    scans: Sequence[Record],
    probes: Floats,
    test: Record | None,
) -> Record:
    """Model some rows of a sample, whose first row is `first_column` of the scans.

    `test` holds other points and the sample's problems there. Without it, each point is left out.
    """
    fits, posteriors = [], []
    for row in rows:
        # The model sees standardised costs, since the variance of tiny ones would underflow.
        costs = sample["costs"][row]
        standard, offset, scale = standardise(costs)
        data = Data(points, standard)
        if data.constant:
            model = constant_model(data, "rbf")
        else:
            model = polish(data, Surface.of(scans, first_column + row, len(points)))
        if test is None:
            predicted, actual = standard - model.leave_one_out[0], costs
        else:
            predicted, actual = model.mean(test["points"]), test["sample"]["costs"][row]
        units = {"offset": offset, "scale": scale}
        posteriors.append(views.predictive(model, probes) | units)
        fits.append(
            goodness(offset + scale * predicted, actual)
            | units
            | {
                "samples": len(points),
                "log_likelihood": model.log_likelihood - len(points) * math.log(scale or 1),
                "length_scale": float(model.kernel.length_scales[0]),
                "signal": scale * model.amplitude,
                "noise": scale * math.sqrt(model.noise_variance),
                "best": int(data.values.argmin()),
                "coefficients": model.coefficients,
            }
        )
    return {"fits": fits, "posteriors": posteriors}


def gather(samples: Sequence[Record]) -> Record:
    """What is kept of the models: each sample's points, and enough to draw the posterior means."""
    fits, kept = [], []
    for index, each in enumerate(samples):
        own = [dict(fit, sample=index) for part in each["models"] for fit in part["fits"]]
        coefficients = np.array([fit.pop("coefficients") for fit in own])
        fits += [fit | {"row": row} for row, fit in enumerate(own)]
        kept.append({"points": each["points"], "coefficients": coefficients})
    return {"fits": fits, "samples": kept}


def diverge(view: str, models: Sequence[Record], probes: Floats) -> Record:
    """The view's divergence, in named parts. `models` come from `structure` or else from `fit`."""
    if view == "structure":
        fitted = {key: np.concatenate([part[key] for part in models]) for key in models[0]}
        return views.structure_view(fitted, probes)
    posteriors = [posterior for part in models for posterior in part["posteriors"]]
    return views.values_view(posteriors) if view == "values" else views.shape_view(posteriors)


def cross(view: str, first: Sequence[Record], second: Sequence[Record], probes: Floats) -> Record:
    """The divergence of each problem on one sample (rows) from each on another (columns)."""
    both = views.total(diverge(view, [*first, *second], probes))
    return {"divergence": both[: len(both) // 2, len(both) // 2 :].copy()}


def embed(view: str, parts: Record, groups: dict[str, list[int]]) -> Record:
    """Both maps of each group of problems."""
    everything = views.distances(view, views.total(parts))
    record = {}
    for group, members in groups.items():
        distances = everything[np.ix_(members, members)]
        scaled = embedding.mds(distances)
        record[group] = {
            method: {"places": places} | embedding.faithfulness(distances, places)
            for method, places in (("tsne", embedding.tsne(distances, scaled)), ("mds", scaled))
        }
    return record
