"""The kernels by name. An entry here is fitted, drawn from and offered in every form.

Only a new shape of term needs more: its curve, in `kernels._curve`.
"""

import math
from dataclasses import dataclass

RBF, MATERN32, MATERN52, LINEAR = range(4)
# Matérn's ν, which fixes a stationary shape's spectrum.
SMOOTHNESS = {RBF: math.inf, MATERN32: 1.5, MATERN52: 2.5}


@dataclass(frozen=True)
class Form:
    label: str
    # The shape of the term that sees every input, and of the terms that see one input each.
    full: int | None = None
    additive: int | None = None


KERNELS = {
    "rbf": Form("RBF", full=RBF),
    "matern32": Form("Matérn 3/2", full=MATERN32),
    "matern52": Form("Matérn 5/2", full=MATERN52),
    "linear": Form("Linear", full=LINEAR),
    "additive": Form("Additive RBF", additive=RBF),
    "additive-matern52": Form("Additive Matérn 5/2", additive=MATERN52),
    "additive+rbf": Form("Additive plus RBF", full=RBF, additive=RBF),
    "additive+matern52": Form("Additive plus Matérn 5/2", full=MATERN52, additive=RBF),
}
