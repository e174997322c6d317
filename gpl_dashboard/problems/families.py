"""The four families of Saleem, Gallagher and Wood: each turns one landscape into another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.classics import rastrigin, sphere
from gpl_dashboard.problems.definition import ByInput, Definition

MEMBERS = range(1, 12)


def sphere_to_rastrigin(step: int, x: Floats) -> Floats:
    return (x**2 + step - step * np.cos(2 * np.pi * x)).sum(0)


def sphere_to_ellipse(step: int, x: Floats) -> Floats:
    exponents = np.linspace(0, 1, len(x)) if len(x) > 1 else np.ones(1)
    return ((1.0 + 10 * step) ** exponents[:, None] * x**2).sum(0)


def rastrigin_to_flat(step: int, x: Floats) -> Floats:
    return np.where(abs(x).max(0) <= step / 2, 0.0, rastrigin(x))


def linear_to_sphere(step: int, x: Floats) -> Floats:
    return np.where(abs(x).max(0) <= step / 2, sphere(x), 2.5 * (x + 5).sum(0))


@dataclass(frozen=True)
class Family:
    function: Callable[[int, Floats], Floats]
    label: str
    description: str

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    def member(self, number: int) -> Definition:
        return Definition(
            f"{self.name}:{number}",
            f"{self.label} {number}",
            f"Member {number} of {len(MEMBERS)}. {self.description}",
            ByInput(partial(self.function, number - 1)),
            [(-5, 5)],
        )


FAMILIES = {
    family.name: family
    for family in (
        Family(sphere_to_rastrigin, "Sphere to Rastrigin", "Ripples grow on a bowl."),
        Family(sphere_to_ellipse, "Sphere to Ellipse", "A bowl narrows into a valley."),
        Family(rastrigin_to_flat, "Rastrigin to Flat", "A plateau spreads from the centre."),
        Family(linear_to_sphere, "Linear to Sphere", "A bowl spreads over a slope."),
    )
}
