"""A file as named columns: the header is found, and runs are told apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.cells import Row, text_rows
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.numbers import Mark, is_missing, is_number, read_columns
from gpl_dashboard.problems.tables.workbooks import is_workbook, workbook_rows
from gpl_dashboard.words import listed

_SAMPLED_ROWS = 200
_LONGEST_NAME = 200
_UNIT = re.compile(
    r"[\[(].*[\])]|[^\s(\[]{0,6}[°%/µ][^\s(\[]{0,6}|[-–]?|units?|[kmnuc]?(m|g|s|l|pa|hz|mol)"
    r"|min|h|bar|rpm|psi|ppm|k?[vwjn]|deg ?[cf]?|k",
    re.IGNORECASE,
)


def name_key(name: str) -> str:
    """What is left of a name when case, spacing and the encoding of accents are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def without_unit(name: str) -> str:
    return re.sub(r"\s*[\[(][^\[(]*[\])]$", "", name_key(name))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Sequence[str]
    # NaN where the cell is not a number.
    numbers: Floats
    # False for the column that numbers a log's runs.
    in_file: bool = True

    @cached_property
    def filled(self) -> Bools:
        filled = ~np.isnan(self.numbers)
        others = np.flatnonzero(~filled).tolist()
        missing = {cell: is_missing(cell) for cell in {self.cells[row] for row in others}}
        filled[others] = [not missing[self.cells[row]] for row in others]
        return filled

    @cached_property
    def numeric(self) -> bool:
        """Whether at least half of the filled cells are numbers."""
        return bool(2 * (~np.isnan(self.numbers)).sum() >= max(self.filled.sum(), 1))

    @cached_property
    def labels(self) -> np.ndarray:
        """The cells as categories: 2.0 is 2, and spellings that differ only in case are one."""
        spellings: dict[object, str] = {}
        labels = {}
        for cell, number in dict(zip(self.cells, self.numbers.tolist(), strict=True)).items():
            key = name_key(cell) if np.isnan(number) else number
            labels[cell] = spellings.setdefault(key, cell or "(empty)")
        return np.array([labels[cell] for cell in self.cells], dtype=object)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    # Each row's number in the file, as a spreadsheet would show it.
    rows: Ints
    # Those of the rows above the data, other than the header.
    skipped: tuple[int, ...]
    sheets: tuple[str, ...]

    def match(self, text: str) -> Column | None:
        """By name, then loosely by name, then by position from 1."""
        for key in (str.strip, name_key, without_unit):
            wanted = text.strip() if key is str.strip else name_key(text)
            found = [column for column in self.columns if key(column.name) == wanted]
            if len(found) == 1:
                return found[0]
        if re.fullmatch(r"[0-9]{1,4}", text.strip()) and 0 < int(text) <= len(self.columns):
            return self.columns[int(text) - 1]
        return None

    def find(self, text: str, field: str) -> Column:
        if column := self.match(text):
            return column
        names = [column.name for column in self.columns]
        close = get_close_matches(text[:_LONGEST_NAME], names, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"The columns are: {listed(names)}."
        raise InputError(f"The table has no column {text[:_LONGEST_NAME]!r}. {hint}", field)

    def find_all(self, texts: Sequence[str], field: str) -> list[Column]:
        parts = (part for t in texts for part in ([t] if self.match(t) else t.split(",")))
        return list(dict.fromkeys(self.find(part, field) for part in parts))

    def assignment(self, text: str, field: str) -> tuple[Column, str]:
        """Split COLUMN=VALUE, where either side may itself hold an equals sign."""
        signs = [sign.start() for sign in re.finditer("=", text)][:20]
        if not signs:
            raise InputError(f"Write {text[:_LONGEST_NAME]!r} as COLUMN=VALUE.", field)
        at = next((at for at in signs if self.match(text[:at])), signs[0])
        return self.find(text[:at], field), text[at + 1 :].strip()


@lru_cache(maxsize=2)
def read_table(file: TableFile, sheet: str | None = None, decimal: Mark | None = None) -> Table:
    content = file.content()
    rows, sheets = workbook_rows(content, sheet) if is_workbook(content) else (None, [])
    rows = text_rows(content) if rows is None else rows
    header_at, data_at = _find_header(rows)
    header = None if header_at is None else rows[header_at][1]
    repeats = [cells == header for _, cells in rows[data_at:]]
    data = [row for row, repeat in zip(rows[data_at:], repeats, strict=True) if not repeat]
    numbers = [number for number, _ in data]

    width = max(len(cells) for _, cells in data)
    if not sheets:
        _refuse_long_rows(data, header)
    titles = (header or []) + [""] * (width - len(header or []))
    cells = [[row[at] if at < len(row) else "" for _, row in data] for at in range(len(titles))]
    used = [at for at, title in enumerate(titles) if title or any(cells[at])]
    cells = [cells[at] for at in used]
    names = _names([titles[at] for at in used] + ["run"])
    values = read_columns(cells, numbers, decimal)
    columns = list(map(Column, names, cells, values))
    if any(repeats):
        runs = [1 + run for run, head in zip(accumulate(repeats), repeats, strict=True) if not head]
        columns.append(Column(names[-1], list(map(str, runs)), np.array(runs, float), False))
    skipped = tuple(number for at, (number, _) in enumerate(rows[:data_at]) if at != header_at)
    return Table(tuple(columns), np.array(numbers), skipped, tuple(sheets))


def _find_header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """Where the header is, if there is one, and where the data begin."""
    if not rows:
        raise InputError("The file is empty, or holds no table of numbers.")
    sample = [cells for _, cells in rows[:_SAMPLED_ROWS]]
    numbers = [{at for at, cell in enumerate(cells) if is_number(cell)} for cells in sample]
    counts = Counter(at for row in numbers for at in row)
    numeric = {at for at, count in counts.items() if 2 * count > max(counts.values())}
    full = [2 * len(row & numeric) > len(numeric) for row in numbers]
    if len(counts) < 2 or not any(full):
        raise InputError("The file holds no rows with numbers for both an input and an objective.")
    first = full.index(True)

    def words(at: int) -> list[str]:
        cells = [cell for column, cell in enumerate(sample[at]) if column in numeric]
        return [cell for cell in cells if not is_number(cell) and not is_missing(cell)]

    # pandas writes 0, 1, 2, … above columns that have no names.
    counted = [cell for cell in sample[first] if cell]
    if first == 0 and len(counted) > 2 and counted == list(map(str, range(len(counted)))):
        return None, int(any("." in cell for cells in sample for cell in cells))
    wordy = [at for at in range(first) if 2 * len(words(at)) > len(numeric)]
    if not wordy:
        return None, next(at for at, row in enumerate(numbers) if len(row) > 1 or at == first)
    header = wordy[-1]
    if header - 1 in wordy and (
        2 * sum(bool(_UNIT.fullmatch(word)) for word in words(header)) > len(words(header))
        or len(set(words(header))) < len(set(words(header - 1)))
    ):
        header -= 1
    return header, wordy[-1] + 1


def _refuse_long_rows(data: Sequence[Row], header: Sequence[str] | None) -> None:
    width = len(header) if header else Counter(len(row) for _, row in data).most_common(1)[0][0]
    for number, cells in data:
        if any(cells[width:]):
            raise InputError(
                f"Row {number} has {len(cells)} cells where {width} are expected. Does a cell hold "
                "the separator, as a decimal comma would, or is a column's name missing?"
            )


def _names(titles: Sequence[str]) -> list[str]:
    """Distinct names on one line each."""
    names: list[str] = []
    for position, title in enumerate(titles, 1):
        name = " ".join(unicodedata.normalize("NFC", title).split())[:_LONGEST_NAME]
        name = name.removeprefix("# ") if position == 1 else name
        name = name or f"column {position}"
        while name in names:
            name = f"{name} #{position}"
        names.append(name)
    return names
