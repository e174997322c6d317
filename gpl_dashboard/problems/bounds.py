"""Ranges written as `-5:5`, or `-5:10,0:15` for one on each input."""

import math

from gpl_dashboard.errors import InputError


def parse_range(text: str) -> tuple[float, float]:
    try:
        lower, upper = map(float, text.replace("−", "-").split(":"))
    except ValueError:
        raise InputError(
            f"Cannot read the range {text.strip()[:40]!r}. Write LOWER:UPPER, as in -5:5 or "
            "-5:10,0:15.",
            "bounds",
        ) from None
    if not (lower < upper and math.isfinite(upper - lower)):
        raise InputError(
            f"The range {lower:g}:{upper:g} must be finite, with its lower end first.", "bounds"
        )
    return lower, upper


def parse_bounds(text: str) -> list[tuple[float, float]]:
    return [parse_range(part) for part in text.split(",")]
