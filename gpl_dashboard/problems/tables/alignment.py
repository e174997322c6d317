"""Several tables on one unit cube, so that their models can be compared."""

from collections.abc import Sequence
from dataclasses import replace

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.dataset import Axis, Dataset
from gpl_dashboard.problems.tables.mixtures import find_mixtures
from gpl_dashboard.problems.tables.table import name_key
from gpl_dashboard.words import listed


def align(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Inputs of one name get one position, range and scale. The rest pair up in their order."""
    if len({dataset.dim for dataset in datasets}) > 1:
        counts = listed([f"{dataset.label} has {dataset.dim}" for dataset in datasets])
        raise InputError(f"Tables need the same number of inputs, but {counts}.", "tables")
    namesakes: dict[str, list[Axis]] = {}
    for dataset in datasets:
        for axis in dataset.axes:
            namesakes.setdefault(name_key(axis.name), []).append(axis)

    positions: dict[str, int] = {}
    aligned: list[Dataset] = []
    for dataset in datasets:
        keys = [name_key(name) for name in dataset.names]
        placed = {positions[key]: at for at, key in enumerate(keys) if key in positions}
        new = [at for at in range(dataset.dim) if at not in placed.values()]
        notes = dataset.notes
        if aligned and new:
            names = listed([dataset.names[at] for at in new])
            notes += (f"Matched by order, since no earlier table has their names: {names}.",)
        order = [placed[at] if at in placed else new.pop(0) for at in range(dataset.dim)]
        positions = {keys[at]: position for position, at in enumerate(order)} | positions
        designs = dataset.designs[:, order]
        aligned.append(
            replace(
                dataset,
                axes=tuple(_covering(dataset.axes[at], namesakes[keys[at]]) for at in order),
                designs=designs,
                failed=dataset.failed[:, order],
                mixtures=find_mixtures(designs),
                notes=notes,
            )
        )
    return aligned


def _covering(axis: Axis, namesakes: Sequence[Axis]) -> Axis:
    lower = min(other.lower for other in namesakes)
    upper = max(other.upper for other in namesakes)
    return replace(axis, lower=lower, upper=upper, log=lower > 0 and any(a.log for a in namesakes))
