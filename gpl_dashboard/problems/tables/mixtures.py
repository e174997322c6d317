"""Inputs that sum to a constant, as the parts of a recipe do."""

from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats


@dataclass(frozen=True)
class Mixture:
    # The parts' positions among the inputs, from the smallest part on average to the largest.
    parts: tuple[int, ...]
    total: float


def find_mixtures(designs: Floats) -> tuple[Mixture, ...]:
    """Each input is regressed on those before it: the last part of a mixture has slopes of -1."""
    centred = designs - designs.mean(axis=0)
    spreads = centred.std(axis=0)
    mixtures: list[Mixture] = []
    free = [0]
    for last in range(1, min(designs.shape[1], len(designs) - 2)):
        scaled = np.linalg.lstsq(centred[:, free] / spreads[free], centred[:, last])[0]
        parts = [at for at, s in zip(free, scaled / spreads[free], strict=True) if abs(s + 1) < 0.3]
        sums = designs[:, [*parts, last]].sum(axis=1)
        total = float(np.median(sums))
        # Rounded parts miss the total a little, and a few mistyped rows by more.
        miss = float(np.quantile(abs(sums - total), 0.9))
        if parts and miss < 0.1 * np.median(spreads[[*parts, last]]) and miss <= 0.02 * abs(total):
            roundest = (float(f"{total:.{digits}g}") for digits in range(1, 18))
            total = next(r for r in roundest if abs(r - total) <= miss + 1e-12 * abs(total))
            ordered = sorted([*parts, last], key=lambda part: designs[:, part].mean())
            mixtures.append(Mixture(tuple(ordered), total))
            free = [at for at in free if at not in parts]
        else:
            free.append(last)
    return tuple(mixtures)
