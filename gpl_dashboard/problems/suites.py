"""BBOB, CEC 2013 niching and CEC 2022, numbered as published and evaluated by `ioh`."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.definition import TWO_OR_MORE, Box, Definition

BBOB_INSTANCES = range(1, 10_001)

_BBOB_GROUPS = {
    "Separable.": ("Sphere", "Ellipsoid", "Rastrigin", "Büche–Rastrigin", "Linear slope"),
    "Low or moderate conditioning.": (
        "Attractive sector",
        "Step ellipsoid",
        "Rosenbrock",
        "Rotated Rosenbrock",
    ),
    "One optimum, badly conditioned.": (
        "Rotated ellipsoid",
        "Discus",
        "Bent cigar",
        "Sharp ridge",
        "Different powers",
    ),
    "Many optima, with a global trend.": (
        "Rotated Rastrigin",
        "Weierstrass",
        "Schaffer F7",
        "Ill-conditioned Schaffer F7",
        "Griewank–Rosenbrock",
    ),
    "Many optima, with little global trend.": (
        "Schwefel",
        "Gallagher 101 peaks",
        "Gallagher 21 peaks",
        "Katsuura",
        "Lunacek bi-Rastrigin",
    ),
}
BBOB = dict(enumerate(((t, group) for group, titles in _BBOB_GROUPS.items() for t in titles), 1))

# Title, dimension, box and number of global optima, from Li, Engelbrecht and Epitropakis (2013).
_CEC2013: tuple[tuple[str, int, Box, int], ...] = (
    ("Five-uneven-peak trap", 1, [(0, 30)], 2),
    ("Equal maxima", 1, [(0, 1)], 5),
    ("Uneven decreasing maxima", 1, [(0, 1)], 1),
    ("Himmelblau", 2, [(-6, 6)], 4),
    # `ioh` gives both inputs the first one's range.
    ("Six-hump camel back", 2, [(-1.9, 1.9), (-1.1, 1.1)], 2),
    ("Shubert", 2, [(-10, 10)], 18),
    ("Vincent", 2, [(0.25, 10)], 36),
    ("Shubert", 3, [(-10, 10)], 81),
    ("Vincent", 3, [(0.25, 10)], 216),
    ("Modified Rastrigin", 2, [(0, 1)], 12),
    ("Composition 1", 2, [(-5, 5)], 6),
    ("Composition 2", 2, [(-5, 5)], 8),
    ("Composition 3", 2, [(-5, 5)], 6),
    ("Composition 3", 3, [(-5, 5)], 6),
    ("Composition 4", 3, [(-5, 5)], 8),
    ("Composition 3", 5, [(-5, 5)], 6),
    ("Composition 4", 5, [(-5, 5)], 8),
    ("Composition 3", 10, [(-5, 5)], 6),
    ("Composition 4", 10, [(-5, 5)], 8),
    ("Composition 4", 20, [(-5, 5)], 8),
)
_CEC2022 = (
    *("Zakharov", "Rosenbrock", "Schaffer F7", "Non-continuous Rastrigin", "Levy"),
    *(f"Hybrid {number}" for number in (1, 2, 3)),
    *(f"Composition {number}" for number in (1, 2, 3, 4)),
)

# An `ioh` problem counts its evaluations, and some keep scratch arrays.
_IOH_LOCK = threading.Lock()


@lru_cache(maxsize=512)
def _ioh_problem(suite: str, number: int, instance: int, dim: int) -> Any:
    import ioh

    return ioh.get_problem(number, instance, dim, getattr(ioh.ProblemClass, suite))


@dataclass(frozen=True)
class SuiteFunction:
    suite: str
    number: int
    instance: int = 1

    def __call__(self, points: Floats) -> Floats:
        if not len(points):
            return np.empty(0)
        with _IOH_LOCK:
            problem = _ioh_problem(self.suite, self.number, self.instance, points.shape[1])
            return np.array(problem(np.ascontiguousarray(points, dtype=float)))


def bbob(number: int, instance: int) -> Definition:
    title, group = BBOB[number]
    return Definition(
        f"bbob:{number}:{instance}",
        f"f{number} {title}" + (f" i{instance}" if instance > 1 else ""),
        group,
        SuiteFunction("BBOB", number, instance),
        [(-5, 5)],
        TWO_OR_MORE,
    )


CEC2013 = {
    number: Definition(
        f"cec2013:{number}",
        f"CEC13 F{number} {title}",
        f"Maximised in {dim}-D, with {optima} global {'optima' if optima > 1 else 'optimum'}.",
        SuiteFunction("CEC2013", 1100 + number),
        box,
        (dim,),
        maximise=True,
        own_dim=dim,
    )
    for number, (title, dim, box, optima) in enumerate(_CEC2013, 1)
}

CEC2022 = {
    number: Definition(
        f"cec2022:{number}",
        f"CEC22 F{number} {title}",
        "Shifted and rotated.",
        SuiteFunction("CEC2022", 1000 + number),
        [(-100, 100)],
        # A hybrid shares its inputs among three or more functions, so it has no 2-D form.
        (10, 20) if title.startswith("Hybrid") else (2, 10, 20),
        own_dim=10 if title.startswith("Hybrid") else None,
    )
    for number, title in enumerate(_CEC2022, 1)
}
