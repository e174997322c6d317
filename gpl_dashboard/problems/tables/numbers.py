"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError

Mark: TypeAlias = Literal["point", "comma"]

_MISSING = {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "nan", "null", "none", "<na>", "nd"}
_LONGEST_NUMBER = 400


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?")


_GRAMMARS: dict[Mark, re.Pattern[str]] = {"point": _grammar(".", ","), "comma": _grammar(",", ".")}
_TO_PLAIN = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}


def is_missing(cell: str) -> bool:
    """Empty, a word for nothing, or a spreadsheet's error such as #DIV/0!."""
    return cell.lower() in _MISSING or bool(re.fullmatch(r"#[A-Z][A-Z/0]+[!?]?", cell))


def read_number(cell: str, mark: Mark) -> float:
    """NaN unless the whole cell is a number. A per cent or currency sign is dropped."""
    if len(cell) > _LONGEST_NUMBER:
        return math.nan
    # Superscripts would be normalised to plain digits, turning 10³ into 103.
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁰-⁹]", "^", cell))
    text = re.sub("[−–]", "-", text).lower().strip("%$€£ ")
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):
        text = f"-{negative[1] or negative[2]}"
    if re.fullmatch(r"[+-]?(inf|infinity|∞)", text):
        return -math.inf if text[0] == "-" else math.inf
    return float(text.translate(_TO_PLAIN[mark])) if _GRAMMARS[mark].fullmatch(text) else math.nan


def is_number(cell: str) -> bool:
    return any(not math.isnan(read_number(cell, mark)) for mark in _GRAMMARS)


def _marks_shown(cells: Sequence[str]) -> set[Mark]:
    """The decimal marks that some cell can only be read with. A few thousand cells are enough."""
    shown: set[Mark] = set()
    for cell in [cell for cell in cells if "," in cell or "." in cell][:3000]:
        readable = [mark for mark in _GRAMMARS if not math.isnan(read_number(cell, mark))]
        shown.update(readable if len(readable) == 1 else ())
    return shown


def read_columns(
    columns: Sequence[Sequence[str]], rows: Sequence[int], mark: Mark | None
) -> list[Floats]:
    """Each column's numbers. Whether 1,234 is above 1,000 follows from the other cells."""
    if mark:
        return [_read_column(cells, rows, {mark}) for cells in columns]
    if not any("," in "".join(cells) for cells in columns):
        return [_read_column(cells, rows, {"point"}) for cells in columns]
    shown = [_marks_shown(cells) for cells in columns]
    anywhere = set().union(*shown)
    return [
        _read_column(
            cells, rows, own or anywhere or (set() if "," in "".join(cells) else {"point"})
        )
        for cells, own in zip(columns, shown, strict=True)
    ]


def _read_column(cells: Sequence[str], rows: Sequence[int], marks: set[Mark]) -> Floats:
    # Most columns hold plain numbers only. Python would also read 1_2, as 12.
    if len(marks) == 1 and not re.search("[_]" if "point" in marks else "[_.]", "".join(cells)):
        with suppress(ValueError):
            plain = cells if "point" in marks else [cell.replace(",", ".") for cell in cells]
            return np.array([float(cell or "nan") for cell in plain])
    numbers = {}
    for cell in dict.fromkeys(cells):
        readings = {mark: read_number(cell, mark) for mark in _GRAMMARS}
        possible = {number for number in readings.values() if not math.isnan(number)}
        if len(possible) > 1 and len(marks) != 1:
            raise InputError(
                f"In row {rows[cells.index(cell)]}, {cell!r} could be {min(possible):g} or "
                f"{max(possible):g}. Say whether the decimal mark is a point or a comma.",
                "decimal",
            )
        numbers[cell] = readings[min(marks)] if len(possible) > 1 else min(possible, default=np.nan)
    return np.array([numbers[cell] for cell in cells])
