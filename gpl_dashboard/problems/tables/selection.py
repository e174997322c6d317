"""Which of a table's rows are studied, and why the others are not."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from gpl_dashboard.arrays import Bools
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.sampling import LARGEST_VALUE
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.numbers import read_number
from gpl_dashboard.problems.tables.penalties import find_penalties
from gpl_dashboard.problems.tables.roles import Role, has_failed
from gpl_dashboard.problems.tables.table import Column, Table, name_key
from gpl_dashboard.words import listed

_SUMMARY = re.compile(r"(total|sum|mean|average|median|min|max|std|stdev|sd|best):?")
_FOOTER_ROWS = 8


def category_sizes(column: Column, rows: Bools) -> dict[str, int]:
    """The number of rows for each value, in natural order: L2 comes before L10."""
    sizes = Counter(column.labels[rows])
    return dict(sorted(sizes.items(), key=lambda item: re.sub(r"\d+", _padded, item[0])))


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(12)


def _choices(column: Column, rows: Bools) -> str:
    return listed([f"{label} ({n} rows)" for label, n in category_sizes(column, rows).items()], 50)


def select_rows(table: Table, choice: TableChoice) -> tuple[Bools, dict[Column, list[str]]]:
    """The rows that `where` keeps, and what it asks of each column. Any one value will do."""
    wanted: dict[Column, list[str]] = {}
    for text in choice.where:
        column, value = table.assignment(text, "where")
        wanted.setdefault(column, []).append(value)
    selected = np.ones(len(table.rows), dtype=bool)
    for column, values in wanted.items():
        matching = np.zeros_like(selected)
        for value in values:
            same = {label for label in set(column.labels) if name_key(label) == name_key(value)}
            found = np.array([label in same for label in column.labels])
            found |= column.numbers == read_number(value, "point")
            if not (found & selected).any():
                raise InputError(
                    f"No row has {column.name}={value}. The choices: {_choices(column, selected)}.",
                    "where",
                )
            matching |= found
        selected &= matching
    return selected, wanted


def refuse_mixed_categories(categories: Sequence[Column], rows: Bools) -> None:
    for column in categories:
        if len(sizes := category_sizes(column, rows)) > 1:
            raise InputError(
                f"The rows differ in {column.name!r}. Study only those where, say, "
                f"{column.name}={next(iter(sizes))}, or pool them if they are one problem. "
                f"The choices: {_choices(column, rows)}.",
                "where",
            )


def summary_rows(table: Table) -> Bools:
    """Totals and averages under the data."""
    found = np.zeros(len(table.rows), dtype=bool)
    for column in table.columns:
        for row in range(max(len(found) - _FOOTER_ROWS, 0), len(found)):
            cell = column.cells[row]
            found[row] |= bool(_SUMMARY.fullmatch(cell.lower())) and column.cells.count(cell) == 1
    return found


def screen_rows(
    rows: Bools, used: Sequence[Column], roles: Mapping[Column, Role], sign: float
) -> dict[int, str]:
    """Why each unusable one of `rows` is so, by index. The objective is the last of `used`."""
    reasons: dict[int, str] = {}
    for column in (column for column, role in roles.items() if role.kind == "status"):
        failures = {label for label in set(column.labels) if has_failed(label)}
        for row in np.flatnonzero(rows).tolist() if failures else ():
            if column.labels[row] in failures:
                reasons[row] = f"{column.name} is {column.cells[row]}"
    for column in used:
        for row in np.flatnonzero(rows & ~(abs(column.numbers) <= LARGEST_VALUE)).tolist():
            number, cell = column.numbers[row], column.cells[row][:40]
            fault = f"not a number ({cell})" if np.isnan(number) else f"out of range ({cell})"
            fault = "infinite" if np.isinf(number) else fault if cell else "empty"
            reasons.setdefault(row, f"{column.name} is {fault}")
    objective = used[-1]
    usable = np.setdiff1d(np.flatnonzero(rows), list(reasons)).astype(int)
    for row in usable[find_penalties(sign * objective.numbers[usable])]:
        reasons[row] = f"{objective.name} looks like a penalty ({objective.cells[row]})"
    return dict(sorted(reasons.items()))
