"""The network on the function's contours, basins or surface."""

from dataclasses import replace
from functools import partial

import numpy as np

from gpl_dashboard.arrays import Ints
from gpl_dashboard.figures import theme
from gpl_dashboard.figures.landscape.view import LandscapeView
from gpl_dashboard.figures.network_ground import Shading, Trace, compact, surface, thin
from gpl_dashboard.figures.network_marks import Shown, edge_traces, node_traces
from gpl_dashboard.figures.networks import KEY, LEGEND, box_axis, network_plot
from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.studies.landscape.result import LandscapeResult

_COLOURS = [c for c in theme.CATEGORIES if c not in (theme.GLOBAL_OPTIMUM, theme.GREY)]
# Global optima take the shade after those, and basins that the depth slider hides the next.
_PALETTE = [*_COLOURS, theme.GLOBAL_OPTIMUM, theme.GREY]


def network_map(result: LandscapeResult, view: LandscapeView) -> Plot:
    title = f"Local optima network of {result.problem.label}"
    if view.ground == "surface":
        return _on_surface(title, result, view)
    draw = partial(
        network_plot,
        "network",
        title,
        result.network,
        result.frame,
        min_depth=view.min_depth,
        selected=view.optimum,
        selects="optimum",
    )
    grid = result.record.get("grid")
    if view.ground == "contour":
        return draw(grid)
    shades = _basin_shades(result, view)
    if result.network.dim == 1:
        plot = draw(grid, underlay=_basin_curves(result, shades))
    else:
        plot = draw(underlay=[_basin_map(result, shades)], on_map=True)
    return replace(plot, reading=f"Each colour runs downhill to one optimum. {plot.reading}")


def _basin_shades(result: LandscapeResult, view: LandscapeView) -> np.ndarray:
    """Each grid point's index into the palette, with neighbouring basins told apart."""
    network, drainage = result.network, result.record["drainage"]
    touching: list[set[int]] = [set() for _ in range(len(network))]
    for a, b in _borders(drainage).tolist():
        touching[b].add(a)
    shades: list[int] = []
    for node, is_global in enumerate(network.is_global.tolist()):
        taken = {shades[other] for other in touching[node]}
        turn = [(node + offset) % len(_COLOURS) for offset in range(len(_COLOURS))]
        wanted = [len(_COLOURS), *turn] if is_global else turn
        shades.append(next((shade for shade in wanted if shade not in taken), turn[0]))
    hidden = (result.frame.depths(network) < view.min_depth) & ~network.is_global
    return np.append(np.where(hidden, len(_PALETTE) - 1, shades), np.nan)[drainage]


def _borders(drainage: Ints) -> Ints:
    """Pairs of nodes whose basins touch, the better first."""
    rows = [drainage.swapaxes(0, axis) for axis in range(drainage.ndim)]
    pairs = np.sort(np.hstack([[row[:-1].ravel(), row[1:].ravel()] for row in rows]), axis=0)
    return np.unique(pairs[:, (pairs[0] != pairs[1]) & (pairs[0] >= 0)], axis=1).T


def _basin_map(result: LandscapeResult, shades: np.ndarray) -> Trace:
    x, y = result.frame.to_inputs(np.linspace([0, 0], [1, 1], len(shades))).T
    return {
        "type": "heatmap",
        "x": compact(x),
        "y": compact(y),
        "z": np.ascontiguousarray(shades.T, dtype=np.float32),
        "zmin": 0,
        "zmax": len(_PALETTE) - 1,
        "colorscale": [[i / (len(_PALETTE) - 1), colour] for i, colour in enumerate(_PALETTE)],
        "opacity": 0.8,
        "showscale": False,
        "hoverinfo": "skip",
    }


def _basin_curves(result: LandscapeResult, shades: np.ndarray) -> list[Trace]:
    (x,), costs = thin(result.record["grid"], result.frame)
    values = result.frame.to_values(costs)
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": compact(x),
            "y": compact(np.where(shades == shade, values, np.nan)),
            "line": {"color": colour, "width": 4},
            "hoverinfo": "skip",
            "showlegend": False,
        }
        for shade, colour in enumerate(_PALETTE)
    ]


def _on_surface(title: str, result: LandscapeResult, view: LandscapeView) -> Plot:
    network, frame, grid = result.network, result.frame, result.record["grid"]
    shown = Shown.of(network, frame, view.min_depth, view.optimum)
    shading = Shading.of(grid)
    # Optima are the peaks if the user maximises, and otherwise the pits.
    upward = result.problem.sign
    places = np.column_stack([frame.to_inputs(network.points), shading.shades(network.costs)])
    # The network floats just above the surface, which would otherwise hide half of each marker.
    arch = np.array([0, 0, 0.04 * upward])
    places += arch
    ground = surface(grid, frame, shading) | {"opacity": 0.85, "showscale": False}
    heights = shading.ticks(frame) | {"autorange": "reversed" if upward < 0 else True}
    scene = {
        "xaxis": box_axis(frame, 0) | {"showgrid": True},
        "yaxis": box_axis(frame, 1) | {"showgrid": True},
        "zaxis": heights,
        "aspectratio": {"x": 1.25, "y": 1.25, "z": 0.5},
        "camera": {"eye": {"x": -0.75, "y": -1.6, "z": 1.5}, "center": {"z": -0.2}},
    }
    return Plot(
        "surface",
        title,
        f"Drag to turn it. {KEY}{shown.omissions}",
        [ground, *edge_traces(shown, places, False, arch), *node_traces(shown, places, True)],
        {"scene": scene, "legend": LEGEND},
        selects={"optimum": "customdata"},
    )
