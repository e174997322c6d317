"""Tables as CSV and LaTeX, and numbers as people read them."""

from typing import Any

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNIFICANT_DIGITS = 5
_LATEX_SYMBOLS = str.maketrans(
    {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "²": r"\textsuperscript{2}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "′": "$'$",
    }
)


def cell_text(cell: Any) -> str:
    if pd.api.types.is_bool(cell):
        return "yes" if cell else "no"
    if pd.isna(cell) is True:
        return "–"
    if isinstance(cell, float):
        return f"{cell:.0f}" if 1e4 <= abs(cell) < 1e9 else f"{cell:.{_SIGNIFICANT_DIGITS}g}"
    return str(cell)


def as_text(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(object).map(cell_text)


def _inert(cell: Any) -> Any:
    """Spreadsheets run text that starts like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def as_csv(rows: pd.DataFrame) -> bytes:
    text = rows.map(_inert).rename(columns=_inert).to_csv(index=False, lineterminator="\r\n")
    # Without a byte-order mark, Excel misreads anything beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_latex(rows: pd.DataFrame) -> bytes:
    """A booktabs table."""
    alignment = "".join("r" if kind.kind in "iuf" else "l" for kind in rows.dtypes)
    text = as_text(rows).to_latex(index=False, escape=True, column_format=alignment)
    # A row that starts with a bracket would be read as an argument of the line break before it.
    return text.translate(_LATEX_SYMBOLS).replace("\n[", "\n{}[").encode()
