"""exp and cos as plain arithmetic, which the compiler vectorises; calls into libm it cannot."""

import math

import numpy as np
from numba import njit

# Sums may be reordered and fused, which vectorising needs. Infinities and NaN keep their meaning.
compiled = njit(
    nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)
_in_order = njit(error_model="numpy", fastmath={"contract"}, forceinline=True)

# Anything smaller breeds denormal numbers in a Cholesky factor, and those slow LAPACK badly.
_LARGEST_EXPONENT = 60.0
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_SINE_SERIES = tuple(
    (-1) ** (power // 2) * math.tau**power / math.factorial(power) for power in range(19, 0, -2)
)
_LOG_2 = math.log(2)


@_in_order
def decay(exponent: float) -> float:
    """exp(−exponent), for an exponent that is not negative."""
    exponent = exponent if exponent < _LARGEST_EXPONENT else _LARGEST_EXPONENT
    halvings = np.int32(exponent * (1 / _LOG_2) + 0.5)
    remainder = halvings * _LOG_2 - exponent
    total = 0.0
    for coefficient in _EXP_SERIES:
        total = total * remainder + coefficient
    return total * np.int64((1023 - halvings) << 52).view(np.float64)


@_in_order
def cosine_of_turns(turns: float) -> float:
    """cos(2π turns)."""
    before_zero = 0.25 - abs(turns - np.rint(turns))
    total = 0.0
    for coefficient in _SINE_SERIES:
        total = total * (before_zero * before_zero) + coefficient
    return total * before_zero
