"""The designs to evaluate next."""

import numpy as np
from scipy.spatial import KDTree

from gpl_dashboard.arrays import Bools, Floats
from gpl_dashboard.lon.descent import descend
from gpl_dashboard.problems.tables.dataset import Dataset, to_unit
from gpl_dashboard.studies.analyse.search import Search
from gpl_dashboard.studies.task import Record, derive_seed

# The least distances on the unit cube: to a failed trial, to another suggestion, to a known design.
_FROM_FAILURES, _APART, _NEW = 0.05, 0.02, 0.002
# Around each realisation's best places, others are tried at these distances in case it is taken.
_OFFSETS = np.geomspace(0.003, 0.3, 200)


def near_failures(dataset: Dataset, points: Floats) -> Bools:
    """Close to a design that has only ever failed, or closer to one than to any that has worked."""
    worked = KDTree(dataset.points)
    failed = to_unit(dataset.axes, dataset.failed)
    failed = failed[worked.query(failed)[0] > 0]
    if not len(failed):
        return np.zeros(len(points), dtype=bool)
    return KDTree(failed).query(points)[0] < np.maximum(worked.query(points)[0], _FROM_FAILURES)


def suggest(search: Search, count: int, trusted: bool) -> Record:
    """Thompson sampling: each design is the best one still allowed on a realisation of its own.

    If the model is not trusted, every second design fills the largest gap in the data instead.
    There are fewer than `count` only if whole-number inputs leave too few new designs.
    """
    dataset, region = search.dataset, search.region
    rng = np.random.default_rng(derive_seed(search.seed, "suggestions"))
    known = KDTree(dataset.points)
    chosen, explores = np.empty((0, dataset.dim)), []
    for number in range(count):
        explore = search.surrogate.constant or (not trusted and number % 2 == 1)
        cube = search.screen
        if not explore:
            function = search.draw(number, "suggestion")
            on_cube = region.on_cube(function)
            ends = descend(on_cube, search.promising(on_cube), 0.05).points
            moves = _OFFSETS[:, None, None] * rng.standard_normal((len(_OFFSETS), *ends.shape))
            cube = np.vstack([ends, (ends + moves).clip(0, 1).reshape(-1, region.dim), cube])
        designs = search.designs_at(cube)
        points = to_unit(dataset.axes, designs)
        to_known = known.query(points)[0]
        to_chosen = KDTree(to_unit(dataset.axes, chosen)).query(points)[0]
        allowed = ~near_failures(dataset, points) & (to_known > 0) & (to_chosen > 0)
        if (roomy := allowed & (to_known > _NEW) & (to_chosen > _APART)).any():
            allowed = roomy
        if not allowed.any():
            break
        costs = -np.minimum(to_known, to_chosen) if explore else function(points)
        chosen = np.vstack([chosen, designs[np.where(allowed, costs, np.inf).argmin()]])
        explores.append(explore)
    predicted = search.surrogate.predict(to_unit(dataset.axes, chosen)) if explores else ([], [])
    return {
        "designs": chosen,
        "explores": np.array(explores, dtype=bool),
        "predictions": search.surrogate.interval(*map(np.asarray, predicted)),
    }
