"""How the objective depends on each input: over the whole region, and through one design."""

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.tables.dataset import Axis, to_unit
from gpl_dashboard.studies.analyse.search import Search
from gpl_dashboard.studies.task import Record, derive_seed

_PAIRS, _REALISATIONS, _SLICE_POINTS = 1024, 20, 49


def importance(search: Search) -> Record:
    """Jansen's estimate of each input's total Sobol index, on the mean and on realisations."""
    region, axes = search.region, search.dataset.axes
    first, second = (
        region.rounded(
            region.designs(region.sample(_PAIRS, derive_seed(search.seed, "pairs", half)))
        )
        for half in range(2)
    )
    designs = [first, *(region.varied(first, at, second[:, at]) for at in range(len(axes))), second]
    points = to_unit(axes, np.vstack(designs))
    functions = [search.surrogate.mean_function(), *map(search.draw, range(_REALISATIONS))]
    costs = np.array([function(points).reshape(-1, _PAIRS) for function in functions])
    changes = np.square(costs[:, 1:] - costs[:, :1]).mean(axis=2)
    # The last change is that of every input at once, so the shares' errors largely cancel.
    shares = changes[:, :-1] / np.maximum(changes[:, -1:], 1e-300)
    return {"mean": shares[0], "realisations": shares[1:]}


def _ticks(axis: Axis, through: float) -> Floats:
    ticks = (np.geomspace if axis.log else np.linspace)(*axis.bounds, _SLICE_POINTS - 1)
    return np.sort(np.append(ticks.round() if axis.integer else ticks, through))


def slices(search: Search, designs: Floats) -> Record:
    """Amounts by design, input and step, and the predictions there: median, lower and upper."""
    axes = search.dataset.axes
    lines = np.array(
        [
            [
                search.region.varied(
                    np.tile(design, (_SLICE_POINTS, 1)), at, _ticks(axis, design[at])
                )
                for at, axis in enumerate(axes)
            ]
            for design in designs
        ]
    )
    predicted = search.surrogate.predict(to_unit(axes, lines.reshape(-1, len(axes))))
    return {
        "amounts": np.einsum("diti->dit", lines).copy(),
        "predictions": search.surrogate.interval(*predicted).reshape(3, *lines.shape[:3]),
    }
