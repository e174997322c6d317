"""Each input's bounds and scale, as chosen or else as the data suggest."""

import re
from collections.abc import Sequence

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.bounds import parse_range
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.dataset import Axis
from gpl_dashboard.problems.tables.mixtures import Mixture
from gpl_dashboard.problems.tables.table import Column, Table
from gpl_dashboard.words import listed


def named_columns(table: Table, texts: Sequence[str] | None, field: str) -> list[Column] | None:
    if texts is None:
        return None
    return [] if list(texts) == ["none"] else table.find_all(texts, field)


def given_bounds(table: Table, texts: Sequence[str], inputs: Sequence[Column]) -> dict[Column, str]:
    """The range that each input is given, still as text."""
    ranges = [part for text in texts if "=" not in text for part in text.split(",")]
    if len(ranges) not in (0, 1, len(inputs)):
        names = listed([column.name for column in inputs])
        raise InputError(f"The bounds give {len(ranges)} ranges for the inputs {names}.", "bounds")
    bounds = dict(zip(inputs, ranges * len(inputs), strict=False))
    for text in (text for text in texts if "=" in text):
        whole = table.match(text.rpartition("=")[0])
        parts = [text] if whole else re.split(r"(?<=[\d.]),", text)
        bounds.update(table.assignment(part, "bounds") for part in parts)
    if strangers := [column.name for column in bounds if column not in inputs]:
        raise InputError(f"{strangers[0]!r} has bounds but is not an input.", "bounds")
    return bounds


def choose_axes(
    table: Table,
    choice: TableChoice,
    inputs: Sequence[Column],
    varying: Sequence[Column],
    designs: Floats,
    mixtures: Sequence[Mixture],
) -> tuple[Axis, ...]:
    bounds = given_bounds(table, choice.bounds, inputs)
    logs, integers = (
        named_columns(table, choice.log, "log"),
        named_columns(table, choice.integer, "integer"),
    )
    parts = {part for mixture in mixtures for part in mixture.parts}
    axes = []
    for at, (column, values) in enumerate(zip(varying, designs.T, strict=True)):
        least, most = float(values.min()), float(values.max())
        low, high = parse_range(bounds[column]) if column in bounds else (least, most)
        lower, upper = min(low, least), max(high, most)
        spread = lower > 0 and at not in parts and _spreads_over_decades(values)
        log = spread if logs is None else column in logs
        if log and lower <= 0:
            raise InputError(f"{column.name!r} must be above 0 for a log scale.", "log")
        integer = bool((values == values.round()).all()) if integers is None else column in integers
        if integer and np.ceil(low) < np.floor(high):
            low, high = float(np.ceil(low)), float(np.floor(high))
        elif integer and integers is not None:
            raise InputError(
                f"The bounds of {column.name!r} must hold two whole numbers.", "bounds"
            )
        else:
            integer = False
        axes.append(Axis(column.name, lower, upper, (low, high), log, integer))
    for mixture in mixtures:
        least, most = np.sum([axes[part].bounds for part in mixture.parts], axis=0)
        if not least < mixture.total < most:
            names = listed([axes[part].name for part in mixture.parts])
            raise InputError(
                f"{names} sum to {mixture.total:g}, which the bounds rule out.", "bounds"
            )
    return tuple(axes)


def _spreads_over_decades(numbers: Floats) -> bool:
    """Whether the distinct values are clearly more even on a log scale than on a linear one."""
    levels = np.unique(numbers)
    if len(levels) < 3 or levels[0] <= 0 or levels[-1] < 50 * levels[0]:
        return False

    def unevenness(values: Floats) -> float:
        return float(
            abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))).mean()
        )

    return unevenness(np.log(levels)) < 0.75 * unevenness(levels)
