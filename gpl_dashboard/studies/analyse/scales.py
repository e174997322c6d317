"""The scale that the objective is modelled on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gpl_dashboard.arrays import Floats

# Other scales are tried once the values' range is this many times that of their crowded part.
_HEAVY_TAIL = 10
# Keeps a wild extrapolation finite.
_LARGEST_EXPONENT = 350


@dataclass(frozen=True)
class Scale:
    """A monotonic map from values to costs. "asinh" is linear near `anchor`, then logarithmic."""

    kind: Literal["linear", "log", "asinh"]
    anchor: float
    # Negative for the logarithm of negative values.
    width: float
    # -1 to maximise.
    sign: float

    @property
    def label(self) -> str:
        return {"linear": "linear", "log": "logarithmic", "asinh": "softly logarithmic"}[self.kind]

    @property
    def _direction(self) -> float:
        return self.sign * float(np.sign(self.width))

    def to_costs(self, values: Floats) -> Floats:
        warp = {"linear": np.positive, "log": np.log, "asinh": np.arcsinh}[self.kind]
        return self._direction * warp((values - self.anchor) / self.width)

    def to_values(self, costs: Floats) -> Floats:
        warped = self._direction * costs
        if self.kind != "linear":
            unwarp = np.exp if self.kind == "log" else np.sinh
            warped = unwarp(np.clip(warped, -_LARGEST_EXPONENT, _LARGEST_EXPONENT))
        return self.anchor + self.width * warped

    def log_slopes(self, costs: Floats) -> Floats:
        """log |d value / d cost|, which makes densities on different scales comparable."""
        warped = self._direction * costs
        slopes = {"linear": 0 * warped, "log": warped, "asinh": np.log(np.cosh(warped))}
        return slopes[self.kind] + np.log(abs(self.width))


def plausible_scales(values: Floats, sign: float, log: bool = False) -> list[Scale]:
    """The linear scale first, unless `log` asks for a logarithmic one."""
    levels = np.unique(values)
    lowest, lower, middle, upper, highest = np.quantile(levels, np.linspace(0, 1, 5)).tolist()
    logarithmic = Scale("log", 0.0, middle, sign)
    if log:
        return [logarithmic]
    span = highest - lowest
    scales = [Scale("linear", middle, span or 1.0, sign)]
    if span > _HEAVY_TAIL * min(middle - lowest, highest - middle):
        crowded_end = lowest if middle - lowest < highest - middle else highest
        widths = np.quantile(abs(levels - crowded_end)[levels != crowded_end], [0.1, 0.5])
        scales += [Scale("asinh", crowded_end, width, sign) for width in widths.tolist()]
        scales += [logarithmic] * (lowest > 0 or highest < 0)
    elif span > _HEAVY_TAIL * (upper - lower):
        scales.append(Scale("asinh", middle, upper - lower, sign))
    return scales
