"""Cells from an XLSX workbook.

openpyxl streams rows, so the limits stop it in time. Faster readers first allocate the whole
rectangle that the cells span, which two far-apart cells make enormous.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.cells import Row, within_limits
from gpl_dashboard.problems.tables.limits import MAX_UNPACKED_BYTES, refuse_past
from gpl_dashboard.problems.tables.numbers import is_number

_LAST_EXCEL_ROW = 1_048_576


class SheetNeeded(InputError):
    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(f"{message} Choose one of: {', '.join(sheets)}.", "sheet")
        self.sheets = sheets


def is_workbook(content: bytes) -> bool:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an XLS or a password-protected workbook. Save it as XLSX or CSV.")
    return content.startswith(b"PK\x03\x04")


def workbook_rows(content: bytes, sheet: str | None) -> tuple[list[Row], list[str]]:
    """The rows of the chosen sheet, and the names of all the visible sheets that hold numbers."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # `zipfile` never unpacks more than a member's stated size.
            unpacked = sum(member.file_size for member in archive.infolist())
        refuse_past(MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [page for page in book.worksheets if page.sheet_state == "visible"]
            names = [page.title for page in visible if _holds_numbers(page)]
            if sheet is None and len(names) > 1:
                raise SheetNeeded("The workbook has several sheets.", names)
            if sheet is not None and sheet not in book.sheetnames:
                raise SheetNeeded(f"The workbook has no sheet named {sheet!r}.", names)
            return (within_limits(_rows(book[sheet or names[0]])) if names else []), names
    except InputError:
        raise
    except Exception as error:  # A damaged archive fails in many ways, in several libraries.
        raise InputError("This is not a readable XLSX workbook. Save it as XLSX or CSV.") from error


def _rows(page: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly.
    page.reset_dimensions()
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        refuse_past(_LAST_EXCEL_ROW, number, "rows")
        yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    """A trailing zero keeps the number 1.125 from being read as thousands, like the text 1.125."""
    text = "" if value is None else str(value)
    return (
        f"{text}0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
    )


def _holds_numbers(page: Any) -> bool:
    rows = within_limits(islice(_rows(page), 200))
    return sum(sum(map(is_number, cells)) > 1 for _, cells in rows) > 1
