"""Counts and lists in sentences."""

from collections.abc import Sequence


def counted(count: float, one: str, many: str | None = None) -> str:
    return f"{count:,.0f} {one if count == 1 else many or one + 's'}"


def listed(items: Sequence[object], most: int = 30, last: str = ", ") -> str:
    """`last` goes before the last item. Past `most` items, the rest are counted."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        return f"{', '.join(words)} and {len(items) - most:,} more"
    return last.join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
