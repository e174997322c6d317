"""A file's cells as text, row by row, with each row's number in the file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from charset_normalizer import from_bytes

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, refuse_past
from gpl_dashboard.problems.tables.numbers import is_number

Row: TypeAlias = tuple[int, list[str]]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLED_LINES = 100


def within_limits(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    kept, count = [], 0
    for number, cells in rows:
        count += len(cells)
        if count > MAX_CELLS:
            refuse_past(MAX_CELLS, count, "cells")
        trimmed = [cell.strip() for cell in cells]
        if any(trimmed):
            if number > MAX_ROWS or any(trimmed[MAX_COLUMNS:]):
                refuse_past(MAX_ROWS, number, "rows")
                refuse_past(MAX_COLUMNS, len(trimmed), "columns")
            kept.append((number, trimmed[:MAX_COLUMNS]))
    return kept


def text_rows(content: bytes) -> list[Row]:
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("This is not a table that can be read. Save it as CSV (UTF-8) or XLSX.")
    refuse_past(MAX_ROWS, max(text.count("\n"), text.count("\r")), "rows")
    lines = io.StringIO(text.lstrip("\ufeff"), newline=None).readlines()
    if lines and re.match(r"%.* evaluations? \|", lines[0]):
        return within_limits(_coco_rows(lines))
    sample = [line[:10_000] for line in islice(filter(str.strip, lines), _SAMPLED_LINES)]
    delimiter = _delimiter(sample)
    try:
        rows = within_limits(enumerate(_reader(lines, delimiter), 1))
    except csv.Error as error:
        raise InputError(f"Cannot read the table: {error}. Is a quotation mark unclosed?") from None
    # An unclosed quotation mark makes one cell of the rows after it, which would then go missing.
    for number, cells in rows if '"' in text else ():
        if any(_holds_rows(cell, delimiter) for cell in cells if "\n" in cell):
            raise InputError(f"Row {number} opens a quotation mark and does not close it.")
    return rows


def _holds_rows(cell: str, delimiter: str) -> bool:
    return sum(map(is_number, cell.split("\n", 2)[1].split(delimiter))) > 1


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(lines: Sequence[str]) -> str:
    """The one that leaves most text readable as numbers. `csv.Sniffer` falls for decimal commas."""

    def numeric_characters(delimiter: str) -> float:
        rows = (next(_reader([line], delimiter), []) for line in lines)
        count = sum(len(cell) for row in rows if row[1:] for cell in row[:50] if is_number(cell))
        # Spaces also turn up inside other tables' cells.
        return count / 2 if delimiter == " " else count

    return max(",\t;| ", key=numeric_characters)


def _coco_rows(lines: Sequence[str]) -> Iterator[Row]:
    """Each run's header ends in `x1 | x2...`, whatever the dimension."""
    titles = [re.sub(r" \(.*\)", "", title).strip() for title in lines[0][1:].split("|")]
    titles = [title for title in titles if not re.match(r"x\d", title)]
    width = next((len(line.split()) for line in lines if line.strip()[:1] not in "%"), 0)
    header = titles + [f"x{number}" for number in range(1, width - len(titles) + 1)]
    for number, line in enumerate(lines, 1):
        yield number, header if line.startswith("%") else line.split()
