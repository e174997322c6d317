"""Classic test functions on their usual boxes. Each takes x with one row for each input."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy import cos, exp, pi, sin, sqrt

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.definition import ANY_DIM, TWO_OR_MORE, ByInput, Definition

Function: TypeAlias = Callable[[Floats], Floats]

CLASSICS: dict[str, Definition] = {}


def classic(
    label: str, description: str, *box: tuple[float, float], dims: Sequence[int] = ANY_DIM
) -> Callable[[Function], Function]:
    """Offer the decorated function everywhere, under its own name with hyphens."""

    def register(function: Function) -> Function:
        name = function.__name__.replace("_", "-")
        own_dim = dims[0] if len(dims) == 1 else None
        CLASSICS[name] = Definition(
            name, label, description, ByInput(function), box, dims, own_dim=own_dim
        )
        return function

    return register


def input_numbers(x: Floats) -> Floats:
    return np.arange(1.0, len(x) + 1)[:, None]


@classic("Sphere", "One round bowl.", (-5.12, 5.12))
def sphere(x: Floats) -> Floats:
    return (x**2).sum(0)


@classic("Rastrigin", "A bowl under a regular grid of deep ripples.", (-5.12, 5.12))
def rastrigin(x: Floats) -> Floats:
    return (x**2 + 10 - 10 * cos(2 * pi * x)).sum(0)


@classic("Schwefel", "Many optima, with the best far from the second best.", (-500, 500))
def schwefel(x: Floats) -> Floats:
    return (418.9828872724338 - x * sin(sqrt(abs(x)))).sum(0)


@classic("Levy", "Large waves along one input and small ripples along the last.", (-10, 10))
def levy(x: Floats) -> Floats:
    offset = (x - 1) / 4
    inner = offset[:-1] ** 2 * (1 + 10 * sin(pi * offset[:-1] + 1) ** 2)
    last = offset[-1] ** 2 * (1 + sin(2 * pi * offset[-1]) ** 2)
    return sin(pi * offset[0]) ** 2 + inner.sum(0) + last


@classic("Griewank", "A product of cosines, seen close to the origin.", (-5, 5))
def griewank(x: Floats) -> Floats:
    return 1 + (x**2).sum(0) / 4000 - cos(x / sqrt(input_numbers(x))).prod(0)


@classic("Styblinski–Tang", "Two unequal wells along each input.", (-5, 5))
def styblinski_tang(x: Floats) -> Floats:
    squares = x**2
    return (squares**2 - 16 * squares + 5 * x).sum(0) / 2


@classic("Ackley", "A narrow funnel in a rippled plain.", (-32.768, 32.768))
def ackley(x: Floats) -> Floats:
    return 20 - 20 * exp(-0.2 * sqrt((x**2).mean(0))) + np.e - exp(cos(2 * pi * x).mean(0))


@classic("Rosenbrock", "A long, curved, flat-bottomed valley.", (-2.048, 2.048), dims=TWO_OR_MORE)
def rosenbrock(x: Floats) -> Floats:
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(0)


@classic("Michalewicz", "Steep, narrow valleys in a flat plain.", (0, pi))
def michalewicz(x: Floats) -> Floats:
    return -(sin(x) * (sin(input_numbers(x) * x**2 / pi) ** 2) ** 10).sum(0)


@classic("Zakharov", "One optimum between steep, tilted walls.", (-5, 10))
def zakharov(x: Floats) -> Floats:
    tilt = (input_numbers(x) * x / 2).sum(0) ** 2
    return (x**2).sum(0) + tilt + tilt**2


@classic("Dixon–Price", "A chain of curved valleys.", (-10, 10), dims=TWO_OR_MORE)
def dixon_price(x: Floats) -> Floats:
    return (x[0] - 1) ** 2 + (input_numbers(x)[1:] * (2 * x[1:] ** 2 - x[:-1]) ** 2).sum(0)


@classic("Alpine", "Sharp creases that meet in many equal optima.", (-10, 10))
def alpine(x: Floats) -> Floats:
    return abs(x * sin(x) + 0.1 * x).sum(0)


@classic("Himmelblau", "Four equally good optima.", (-5, 5), dims=(2,))
def himmelblau(x: Floats) -> Floats:
    return (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2


@classic("Branin", "Three equally good optima in one valley.", (-5, 10), (0, 15), dims=(2,))
def branin(x: Floats) -> Floats:
    valley = x[1] - 5.1 / (4 * pi**2) * x[0] ** 2 + 5 / pi * x[0] - 6
    return valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(x[0]) + 10


@classic("Six-hump camel", "Six optima, two of them global.", (-3, 3), (-2, 2), dims=(2,))
def six_hump_camel(x: Floats) -> Floats:
    first, second = x**2
    return (4 - 2.1 * first + first**2 / 3) * first + x[0] * x[1] + 4 * (second - 1) * second


@classic("Goldstein–Price", "Four optima; values span six decades.", (-2, 2), dims=(2,))
def goldstein_price(x: Floats) -> Floats:
    a, b = x
    first = 1 + (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    second = 18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2
    return first * (30 + (2 * a - 3 * b) ** 2 * second)


@classic("Eggholder", "Rugged, with the best optimum on a wall.", (-512, 512), dims=(2,))
def eggholder(x: Floats) -> Floats:
    a, b = x[0], x[1] + 47
    return -b * sin(sqrt(abs(a / 2 + b))) - a * sin(sqrt(abs(a - b)))


@classic("Hartmann 3", "Four overlapping wells in three inputs.", (0, 1), dims=(3,))
def hartmann3(x: Floats) -> Floats:
    widths = [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]]
    centres = [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    return _hartmann(x, np.array(widths), np.array(centres) / 1e4)


@classic("Hartmann 6", "Four overlapping wells in six inputs.", (0, 1), dims=(6,))
def hartmann6(x: Floats) -> Floats:
    widths = [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
    centres = [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
    return _hartmann(x, np.array(widths), np.array(centres) / 1e4)


def _hartmann(x: Floats, widths: Floats, centres: Floats) -> Floats:
    wells = exp(-(widths[:, :, None] * (x - centres[:, :, None]) ** 2).sum(1))
    return -np.array([1, 1.2, 3, 3.2]) @ wells
