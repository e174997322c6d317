"""From a file and the user's choices to a dataset."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from gpl_dashboard.arrays import Bools
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.sampling import LARGEST_VALUE
from gpl_dashboard.problems.tables import selection
from gpl_dashboard.problems.tables.axes import choose_axes, named_columns
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.problems.tables.limits import MAX_DESIGNS, MAX_INPUTS, MIN_DESIGNS, refuse_past
from gpl_dashboard.problems.tables.mixtures import find_mixtures
from gpl_dashboard.problems.tables.roles import (
    Role,
    propose_objective,
    propose_roles,
    stated_objective,
    varies,
)
from gpl_dashboard.problems.tables.table import Column, Table, read_table
from gpl_dashboard.words import listed


def columns_for(choice: TableChoice) -> tuple[Table, Column, dict[Column, Role]]:
    """The table, its objective, and the role proposed for each column."""
    table = read_table(choice.file, choice.sheet, choice.decimal)
    named = choice.objective
    objective = table.find(named, "objective") if named else propose_objective(table)
    if np.isnan(objective.numbers).all():
        raise InputError(f"The objective {objective.name!r} holds no numbers.", "objective")
    return table, objective, propose_roles(table, objective)


@lru_cache(maxsize=16)
def load(choice: TableChoice) -> Dataset:
    table, objective, roles = columns_for(choice)
    selected, wanted = selection.select_rows(table, choice)
    footer = selected & selection.summary_rows(table)
    selected &= ~footer
    inputs = _inputs(table, choice, objective, roles)
    varying = [column for column in inputs if varies(column.numbers[selected])]
    sign = -1.0 if choice.direction == "maximise" else 1.0
    reasons = selection.screen_rows(selected, [*varying, objective], roles, sign)
    usable = selected.copy()
    usable[list(reasons)] = False
    categories = [c for c, role in roles.items() if role.kind == "category"]
    unselected = [column for column in categories if column not in wanted and column not in inputs]
    if not choice.pool:
        selection.refuse_mixed_categories(unselected, usable)

    varying = [column for column in varying if varies(column.numbers[usable])]
    if not varying:
        why = (
            f" {len(reasons):,} rows are unusable: {next(iter(reasons.values()))}."
            if reasons
            else ""
        )
        raise InputError(f"No input varies over the {usable.sum():,} usable rows.{why}", "inputs")
    refuse_past(MAX_INPUTS, len(varying), "inputs", "Choose which to study.")
    everything = np.column_stack([column.numbers for column in varying])
    designs, design_of = np.unique(everything[usable] + 0.0, axis=0, return_inverse=True)
    refuse_past(MAX_DESIGNS, len(designs), "distinct designs", "Study a part of it.")
    if len(designs) < MIN_DESIGNS:
        raise InputError(
            f"Only {len(designs)} distinct designs are usable; {MIN_DESIGNS} are needed."
        )

    mixtures = find_mixtures(designs)
    axes = choose_axes(table, choice, inputs, varying, designs, mixtures)
    log_objective = objective in (named_columns(table, choice.log, "log") or ())
    if log_objective and objective.numbers[usable].min() <= 0:
        raise InputError(f"{objective.name!r} must be above 0 for a log scale.", "log")
    failed = everything[selected & ~usable]
    lowest = [0 if axis.log else -LARGEST_VALUE for axis in axes]
    reasons |= dict.fromkeys(np.flatnonzero(footer), "a summary of the other rows")
    left_out = tuple((int(table.rows[row]), why) for row, why in sorted(reasons.items()))
    constant = [column for column in inputs if column not in varying]
    subset = ", ".join(f"{column.name}={'/'.join(values)}" for column, values in wanted.items())
    return Dataset(
        label=choice.file.name + (f" ({subset})" if subset else ""),
        axes=axes,
        objective=objective.name,
        maximise=sign < 0,
        log_objective=log_objective,
        designs=designs,
        evaluations=objective.numbers[usable],
        design_of=design_of,
        rows=table.rows[usable],
        failed=np.unique(failed[((failed > lowest) & (failed < LARGEST_VALUE)).all(1)], axis=0),
        left_out=left_out,
        mixtures=mixtures,
        layout=tuple((c.name, _shared_text(c, roles[c], usable)) for c in roles if c.in_file),
        notes=tuple(_notes(table, choice, objective, roles, constant, left_out)),
    )


def _shared_text(column: Column, role: Role, rows: Bools) -> str:
    if role.kind in ("objective", "status"):
        return ""
    first, *others = np.flatnonzero(rows).tolist()
    cells = column.cells
    return cells[first] if all(cells[row] == cells[first] for row in others) else ""


def _inputs(
    table: Table, choice: TableChoice, objective: Column, roles: Mapping[Column, Role]
) -> list[Column]:
    inputs = table.find_all(choice.inputs, "inputs")
    for column in inputs:
        if column is objective:
            raise InputError(f"{column.name!r} cannot be an input and the objective.", "inputs")
        if not column.numeric:
            raise InputError(f"{column.name!r} holds no numbers, so it is not an input.", "inputs")
    inputs = inputs or [column for column, role in roles.items() if role.kind == "input"]
    if not inputs:
        why = [f"{c.name} ({role.reason or role.kind})" for c, role in roles.items()]
        raise InputError(
            f"No column looks like an input: {listed(why)}. An optimiser's log must be written "
            "with its positions.",
            "inputs",
        )
    return inputs


def _notes(
    table: Table,
    choice: TableChoice,
    objective: Column,
    roles: Mapping[Column, Role],
    constant: Sequence[Column],
    left_out: Sequence[tuple[int, str]],
) -> Iterator[str]:
    if not choice.objective and not stated_objective(table):
        yield f"No objective was named, so {objective.name!r} was taken."
    for column, role in () if choice.inputs else roles.items():
        if role.doubtful:
            yield f"{column.name!r} is not an input ({role.reason}). Name the inputs to use it."
    if constant:
        yield f"Not inputs, being constant in these rows: {listed([c.name for c in constant])}."
    if table.skipped:
        yield f"Above the data, and not read: row {listed(table.skipped)}."
    if left_out:
        rows = listed([f"row {row} ({why})" for row, why in left_out], 10)
        yield f"Left out {len(left_out):,} row{'s' * (len(left_out) > 1)}: {rows}."
