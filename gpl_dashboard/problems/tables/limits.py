"""How large a table may be."""

from gpl_dashboard.errors import InputError

MAX_BYTES = 25_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_CELLS = 6_000_000
MAX_DESIGNS = 5_000
MIN_DESIGNS = 3
MAX_INPUTS = 40


def refuse_past(limit: int, count: int, what: str, remedy: str = "") -> None:
    if count > limit:
        raise InputError(f"The table has more than the limit of {limit:,} {what}. {remedy}".strip())
