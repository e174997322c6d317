"""Values such as 1e20 or -9999 that stand for a failure and not for a measurement."""

import re

import numpy as np

from gpl_dashboard.arrays import Bools, Floats

# How far beyond the other values a penalty lies, as a multiple of their range.
_FAR, _FAR_FOR_A_CODE = 100, 5
# Beyond the gulf, a value of this size is no measurement even on the good side.
_ABSURD = 1e15


def _is_code(value: float) -> bool:
    return bool(re.fullmatch(r"10{3,}|9{3,}(\.9+)?|(1|9\.9+)e\+\d+", f"{abs(value):.15g}"))


def find_penalties(costs: Floats) -> Bools:
    """A few values cut off from the rest by a gulf. A good one must also look like a code."""
    penalties = np.zeros(len(costs), dtype=bool)
    for _ in range(3):
        levels = np.unique(costs[~penalties])
        worst = _first_beyond_gulf(levels, codes_only=False)
        best = -_first_beyond_gulf(-levels[levels < worst][::-1], codes_only=True)
        penalties |= (costs >= worst) | (costs <= best)
    return penalties


def _first_beyond_gulf(levels: Floats, codes_only: bool) -> float:
    """The lowest of the distinct, ascending values that is a penalty, or infinity."""
    for at in range(max(3, len(levels) - max(1, len(levels) // 5)), len(levels)):
        low, high, value = (float(levels[i]) for i in (0, at - 1, at))
        code = _is_code(value)
        if value - high < (_FAR_FOR_A_CODE if code else _FAR) * (high - low):
            continue
        # Values that spread over decades have wide gaps at the top in the ordinary way.
        usual = low > 0 and np.log(value) - np.log(high) < (np.log(high) - np.log(low)) / 2
        if code or not (usual or (codes_only and abs(value) < _ABSURD)):
            return value
    return np.inf
