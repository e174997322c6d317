"""Saleem, Gallagher and Wood's families among a study's problems, and their published errors.

The figures are Tables 1 and 2 of "A Model-Based Framework for Black-Box Problem Comparison Using
Gaussian Processes".
"""

import math
from collections.abc import Sequence

from gpl_dashboard.problems.families import FAMILIES, MEMBERS

# By family and dimension, for members 1 to 11.
_NMSE = {
    ("sphere-to-ellipse", 2): (
        8.59e-06, 1.2e-08, 3.91e-09, 9.51e-10, 5.38e-10, 7.59e-10,
        3.5e-10, 3.17e-10, 2.21e-10, 2.36e-10, 2.89e-10,
    ),
    ("rastrigin-to-flat", 2): (
        0.001599, 0.0067396, 0.014997, 0.01169, 0.031776, 0.077764,
        0.085257, 0.31847, 4.1164, 2.7546, 0.002448,
    ),
    ("sphere-to-rastrigin", 2): (
        9.44e-06, 0.00019719, 0.0002686, 0.00026819, 0.00052105, 0.00028147,
        0.00071756, 0.00066255, 0.00019552, 0.00029032, 0.00036012,
    ),
    ("linear-to-sphere", 2): (
        3.66e-06, 3.72e-06, 0.001875, 0.0034078, 0.0076807, 0.014644,
        0.07977, 0.092218, 0.015076, 0.11195, 8.79e-06,
    ),
    ("sphere-to-ellipse", 5): (
        1.2e-06, 1.15e-08, 4.76e-09, 3.05e-09, 9.84e-10, 8.69e-10,
        4.85e-10, 2.03e-10, 1.56e-10, 3.71e-11, 1.7e-10,
    ),
    ("rastrigin-to-flat", 5): (
        0.030001, 0.030058, 0.032689, 0.038068, 0.057157, 0.11271,
        0.40765, 2.5472, 7.4724, 0.79306, 0.0024149,
    ),
    ("sphere-to-rastrigin", 5): (
        1.63e-06, 0.0013048, 0.004254, 0.0080946, 0.011884, 0.01589,
        0.019802, 0.023586, 0.027164, 0.030465, 0.033622,
    ),
    ("linear-to-sphere", 5): (
        2.97e-06, 2.45e-06, 3.53e-06, 0.0014831, 0.0264, 0.1312,
        0.23115, 0.22068, 0.014305, 1.47e-06, 1.54e-06,
    ),
}  # fmt: skip


def published_nmse(name: str, dim: int) -> float:
    """NaN for a problem or a dimension that the paper does not have."""
    family, _, member = name.partition(":")
    known = (family, dim) in _NMSE and member.isdigit()
    return _NMSE[family, dim][int(member) - 1] if known else math.nan


def whole_families(names: Sequence[str]) -> dict[str, list[int]]:
    """The positions of each family's members, in order, for the families that have them all."""
    wanted = {family: [f"{family}:{member}" for member in MEMBERS] for family in FAMILIES}
    return {
        family: [names.index(member) for member in members]
        for family, members in wanted.items()
        if set(members) <= set(names)
    }
