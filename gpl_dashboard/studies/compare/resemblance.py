"""The BBOB functions that some evaluated designs most resemble."""

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison.views import structure_view, total
from gpl_dashboard.gp.structure import fit_structure
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies.task import Record

_CANDIDATES = "bbob:1-24:1-3"
_MOST_POINTS, _PROBES = 500, 64


def similar_bbob(points: Floats, costs: Floats) -> Record:
    """The 24 functions by `structure` divergence, nearest first, each as its nearest instance.

    Every function is fitted on the same points of the unit cube as the costs.
    """
    rows = np.random.default_rng(0).permutation(len(points))[:_MOST_POINTS]
    points, costs, dim = points[rows], costs[rows], points.shape[1]
    # BBOB has no functions of one input, so its 2-D ones are read along the diagonal.
    places = np.repeat(points, 2, axis=1) if dim == 1 else points
    problems = resolve([_CANDIDATES], dim=places.shape[1])
    fitted = fit_structure(points, np.array([costs, *(each.costs(places) for each in problems)]))
    parts = structure_view(fitted, design("lhs", _PROBES, dim, 0))
    divergences = total(parts)[0, 1:]
    nearest: dict[str, int] = {}
    for index in np.argsort(divergences, kind="stable"):
        nearest.setdefault(problems[index].name.rpartition(":")[0], int(index))
    return {
        "names": [problems[index].name for index in nearest.values()],
        "labels": [problems[index].label for index in nearest.values()],
        "divergences": divergences[list(nearest.values())],
    }
