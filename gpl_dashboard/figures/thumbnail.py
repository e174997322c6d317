"""A stamp-sized picture of a problem."""

import numpy as np
from plotly.colors import sample_colorscale

from gpl_dashboard.figures.theme import BLUE, SEQUENTIAL
from gpl_dashboard.problems.problem import Problem

_SIDE = 40
_SHADES = sample_colorscale(SEQUENTIAL, 16)


def thumbnail(problem: Problem | None) -> str:
    """SVG: the curve in 1-D, and otherwise the first two inputs with the rest at their centres."""
    shapes = "" if problem is None else _curve(problem) if problem.dim == 1 else _map(problem)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIDE} {_SIDE}">{shapes}</svg>'


def _curve(problem: Problem) -> str:
    across = np.linspace(0, 1, 4 * _SIDE)
    values = problem.values(across[:, None])
    defined = np.isfinite(values)
    if not defined.any():
        return ""
    across, values = across[defined], values[defined]
    down = 0.9 - 0.8 * (values - values.min()) / (np.ptp(values) or 1)
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in _SIDE * np.column_stack([across, down]))
    return f'<polyline points="{points}" fill="none" stroke="{BLUE}"/>'


def _map(problem: Problem) -> str:
    rows, columns = np.divmod(np.arange(_SIDE**2), _SIDE)
    points = np.full((len(rows), problem.dim), 0.5)
    points[:, :2] = (np.column_stack([columns, _SIDE - 1 - rows]) + 0.5) / _SIDE
    values = problem.values(points)
    defined = np.isfinite(values)
    # Shading by rank shows the shape whatever the values' scale.
    ranks = np.searchsorted(np.sort(values[defined]), values)
    shades = np.where(defined, ranks * len(_SHADES) // max(defined.sum(), 1), -1)
    paths = []
    for shade, colour in enumerate(_SHADES):
        cells = "".join(
            f"M{columns[cell]} {rows[cell]}.5h1" for cell in np.flatnonzero(shades == shade)
        )
        paths.append(f'<path d="{cells}" stroke="{colour}" shape-rendering="crispEdges"/>')
    return "".join(paths)
