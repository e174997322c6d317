"""The landscape that a network is drawn on: a curve, a contour map or a surface."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from plotly.colors import get_colorscale, make_colorscale

from gpl_dashboard.arrays import Floats
from gpl_dashboard.figures import theme
from gpl_dashboard.studies.networks import Frame

Trace = dict[str, Any]
# The scale's palest end is left off, so that white edges show everywhere.
_MAP_COLOURS = make_colorscale([colour for _, colour in get_colorscale(theme.SEQUENTIAL)[:-2]])
_MOST_SIDE = {1: 2049, 2: 129}


@dataclass(frozen=True)
class Shading:
    """Maps costs to [0, 1], squeezing the high ones if they would leave the rest one colour."""

    lowest: float
    span: float
    squeeze: float

    @classmethod
    def of(cls, costs: Floats) -> Self:
        finite = costs[np.isfinite(costs)].astype(np.float64)
        lowest, middle, highest = np.quantile(finite, [0, 0.5, 1]) if len(finite) else (0, 0, 0)
        span = highest - lowest or 1.0
        share = (middle - lowest) / span
        # This much brings the median to the middle of the scale.
        return cls(lowest, span, (1 - 2 * share) / share**2 if 1e-100 < share < 0.2 else 0.0)

    def shades(self, costs: Floats) -> Floats:
        shares = np.where(np.isfinite(costs), (costs - self.lowest) / self.span, np.nan)
        if not self.squeeze:
            return shares
        return np.log1p(self.squeeze * np.maximum(shares, 0)) / np.log1p(self.squeeze)

    def ticks(self, frame: Frame) -> dict[str, Any]:
        """Labels in the user's values, for a colour bar or an axis of shades."""
        shades = shares = np.linspace(0, 1, 201)
        if self.squeeze:
            shares = np.expm1(shades * np.log1p(self.squeeze)) / self.squeeze
        values = frame.to_values(self.lowest + self.span * shares)
        # Each tick moves to a round number nearby.
        gaps = np.abs(values[40::40] - values[:-40:40])
        units = 10 ** np.floor(np.log10(np.where(gaps > 0, gaps, 1)))
        marked = np.unique(np.rint(values[20::40] / units) * units + 0.0)
        if not self.squeeze:
            unit = units.min() * min(
                m for m in (1, 2, 5, 10) if m >= 0.8 * gaps.min() / units.min()
            )
            marked = unit * np.unique(np.rint(values / unit)) + 0.0
        marked = marked[(marked >= values.min()) & (marked <= values.max())]
        order = np.argsort(values)
        return {
            "tickvals": np.interp(marked, values[order], shades[order]),
            "ticktext": [
                f"{value:,.12g}" if 1e-4 < abs(value) < 1e7 else _brief(value) for value in marked
            ],
            "title": {"text": theme.plain(frame.value_name)},
        }

    def colour_bar(self, frame: Frame) -> dict[str, Any]:
        bar: dict[str, Any] = self.ticks(frame) | {"thickness": 10, "outlinewidth": 0}
        # A long name above the bar would take its width from the plot.
        bar["title"]["side"] = "top" if len(frame.value_name) < 4 else "right"
        return bar


def _brief(value: float) -> str:
    return np.format_float_scientific(value, 13, trim="-", exp_digits=1) if value else "0"


def compact(numbers: Floats) -> np.ndarray:
    """Single precision, unless an offset or the scale needs more."""
    sizes = np.abs(numbers[np.isfinite(numbers)])
    fits = not len(sizes) or 1e-30 < sizes.max() < min(1e30, 1e3 * np.ptp(sizes))
    return np.where(np.isfinite(numbers), numbers, np.nan).astype(np.float32 if fits else float)


def thin(grid: np.ndarray, frame: Frame) -> tuple[list[Floats], np.ndarray]:
    """The grid cut down to what a plot can show, and its coordinates in the user's units."""
    axes = []
    for axis, side in enumerate(grid.shape):
        kept = np.unique(np.append(np.arange(0, side, -(-side // _MOST_SIDE[grid.ndim])), side - 1))
        line = np.repeat(kept[:, None] / (side - 1), grid.ndim, axis=1)
        axes.append(frame.to_inputs(line)[:, axis])
        grid = grid.take(kept, axis)
    return axes, grid


def input_axis(frame: Frame, axis: int) -> dict[str, Any]:
    name = frame.names[axis]
    return {
        "title": {"text": theme.plain(name)},
        "type": "log" if name in frame.logarithmic else "linear",
        "showgrid": False,
    }


def curve(grid: Floats, frame: Frame) -> Trace:
    (x,), costs = thin(grid, frame)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": compact(x),
        "y": compact(frame.to_values(costs)),
        "line": {"color": theme.GREY, "width": 1.5},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _shaded(grid: Floats, frame: Frame, shading: Shading) -> Trace:
    (x, y), costs = thin(grid, frame)
    return {
        "x": compact(x),
        "y": compact(y),
        "z": np.ascontiguousarray(shading.shades(costs).T, dtype=np.float32),
        "colorscale": _MAP_COLOURS,
        "colorbar": shading.colour_bar(frame),
        "hoverinfo": "skip",
    }


def contour(grid: Floats, frame: Frame, shading: Shading) -> Trace:
    return _shaded(grid, frame, shading) | {
        "type": "contour",
        "zmin": 0,
        "zmax": 1,
        "line": {"smoothing": 0},
        "contours": {"start": 0.05, "end": 0.96, "size": 0.075, "showlines": False},
    }


def surface(grid: Floats, frame: Frame, shading: Shading) -> Trace:
    """Its heights are shades, for an axis that `Shading.ticks` labels."""
    return _shaded(grid, frame, shading) | {"type": "surface", "cmin": 0, "cmax": 1}
