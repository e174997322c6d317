"""Plots of one local optima network, for every study that has one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.colors import get_colorscale, sample_colorscale

from gpl_dashboard.arrays import Floats
from gpl_dashboard.figures import theme
from gpl_dashboard.figures.network_ground import Shading, Trace, contour, curve, input_axis
from gpl_dashboard.figures.network_marks import Shown, edge_traces, node_traces
from gpl_dashboard.figures.panels import Plot, Slider
from gpl_dashboard.lon.graph import Graph
from gpl_dashboard.lon.network import Network
from gpl_dashboard.studies.networks import Frame

KEY = "Larger markers have larger basins, and thicker edges are likelier moves."
LEGEND = {"itemsizing": "constant"}


def network_plot(
    key: str,
    title: str,
    network: Network,
    frame: Frame,
    grid: Floats | None = None,
    *,
    min_depth: float = 0.0,
    selected: int | None = None,
    selects: str | None = None,
    shading: Shading | None = None,
    underlay: Sequence[Trace] = (),
    on_map: bool = False,
    **plot: Any,
) -> Plot:
    """The network on its curve or contour map, or projected if it has more than two inputs.

    `grid` holds costs, `min_depth` is in the user's units, and `selects` is the view's field that a
    click sets. `underlay` goes between the ground and the network; `on_map` says that it fills the
    plot with colour. Other keywords are the Plot's.
    """
    shown = Shown.of(network, frame, min_depth, selected)
    inputs = frame.to_inputs(network.points)
    ground: list[Trace] = []
    reading, bow, colours = KEY, None, None
    if len(frame.names) == 1:
        ground = [] if grid is None else [curve(grid, frame)]
        places = np.column_stack([inputs, frame.to_values(network.costs)])
        bow = _arches(shown, network.costs if grid is None else grid)
        axes = input_axis(frame, 0), {"title": {"text": theme.plain(frame.value_name)}}
    elif len(frame.names) == network.dim == 2:
        if grid is not None:
            ground, on_map = [contour(grid, frame, shading or Shading.of(grid))], True
            reading = f"Darker is better. {KEY}"
        places, axes = inputs, (box_axis(frame, 0), box_axis(frame, 1))
    else:
        places, kept = _principal_plane(network.points)
        axes = (
            {"title": {"text": f"First principal direction ({kept[0]:.0%} of the spread)"}},
            {"title": {"text": f"Second principal direction ({kept[1]:.0%})"}},
        )
        colours, key_trace = _by_value(network, frame)
        ground = [key_trace]
        reading = f"A projection: optima that look close may not be. {KEY}"
    traces = [
        *ground,
        *underlay,
        *edge_traces(shown, places, on_map, bow),
        *node_traces(shown, places, on_map, colours),
    ]
    layout = {"xaxis": axes[0], "yaxis": axes[1], "legend": LEGEND}
    clicks: Any = {selects: "customdata"} if selects else {}
    return Plot(key, title, reading + shown.omissions, traces, layout, selects=clicks, **plot)


def box_axis(frame: Frame, axis: int) -> dict[str, Any]:
    """An axis that spans the box exactly."""
    ends = frame.to_inputs(np.array([[0.0, 0.0], [1.0, 1.0]]))[:, axis]
    layout = input_axis(frame, axis)
    return layout | {"range": (np.log10(ends) if layout["type"] == "log" else ends).tolist()}


def _arches(shown: Shown, costs: Floats) -> Floats:
    """In one dimension, moves to the right arch above and moves to the left below."""
    network = shown.network
    x = network.points[:, 0]
    ways = x[network.targets[shown.edges]] - x[network.sources[shown.edges]]
    height = np.ptp(shown.frame.to_values(costs[np.isfinite(costs)])) or 1.0
    return np.column_stack([np.zeros(len(ways)), 0.4 * height * ways])


def _principal_plane(points: Floats) -> tuple[Floats, Floats]:
    """The points on the plane that they vary most in, and the share of variance on each axis."""
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    variances, directions = np.linalg.eigh(centred.T @ centred)
    return (centred @ directions[:, :-3:-1]).round(6), variances[:-3:-1].clip(0) / (
        variances.sum() or 1
    )


def _by_value(network: Network, frame: Frame) -> tuple[np.ndarray, Trace]:
    """Each node's colour, and an empty trace that carries the colour bar."""
    shading = Shading.of(network.costs)
    palette = sample_colorscale(get_colorscale(theme.SEQUENTIAL), np.linspace(0, 1, 33).tolist())
    scale = {"colorscale": theme.SEQUENTIAL, "cmin": 0, "cmax": 1, "color": [0]}
    scale |= {"showscale": len(network) > 1, "colorbar": shading.colour_bar(frame)}
    trace = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "marker": scale}
    colours = np.array(palette)[np.rint(32 * shading.shades(network.costs)).astype(int)]
    return colours, trace | {"showlegend": False, "hoverinfo": "skip"}


def funnel_plot(
    key: str,
    title: str,
    network: Network,
    frame: Frame,
    *,
    min_depth: float = 0.0,
    selected: int | None = None,
    selects: str | None = None,
    **plot: Any,
) -> Plot:
    """Value against a layout that sets each funnel beside the next, with no worsening moves."""
    not_worse = network.costs[network.targets] <= network.costs[network.sources]
    shown = Shown.of(network, frame, min_depth, selected, not_worse)
    _, funnels = np.unique(Graph(network).funnels.sinks, return_inverse=True)
    shading = Shading.of(network.costs)
    heights = shading.shades(network.costs) if shading.squeeze else frame.to_values(network.costs)
    places = np.column_stack([_side_by_side(network.points, funnels), heights])
    # Red is kept for global optima, and neighbouring strips are two apart in the palette.
    palette = np.array([c for c in theme.CATEGORIES if c != theme.GLOBAL_OPTIMUM])
    colours = palette[funnels % len(palette)]
    value_axis: dict[str, Any] = {"title": {"text": theme.plain(frame.value_name)}}
    if shading.squeeze:
        value_axis = shading.ticks(frame)
    elif np.diff(frame.to_values(network.costs[0] + np.array([0, shading.span]))) < 0:
        value_axis["autorange"] = "reversed"
    doubt = " Moves are missing, so not every sink is real." if network.truncated else ""
    spread_axis = {"title": {"text": "Funnels, side by side"}, "showticklabels": False}
    clicks: Any = {selects: "customdata"} if selects else {}
    return Plot(
        key,
        title,
        "Better is lower, and only moves that do not worsen are drawn. Each cluster of one colour "
        "holds the optima whose likeliest such moves end at one sink." + doubt + shown.omissions,
        [*edge_traces(shown, places, False), *node_traces(shown, places, False, colours)],
        {"xaxis": spread_axis | {"showgrid": False}, "yaxis": value_axis, "legend": LEGEND},
        selects=clicks,
        **plot,
    )


def _side_by_side(points: Floats, funnels: np.ndarray) -> Floats:
    """A strip for each funnel, the best in the middle, with optima set off from their sink."""
    sizes = np.bincount(funnels)
    sinks = np.unique(funnels, return_index=True)[1]
    # A slanted direction keeps a lattice of optima from lining up.
    offsets = (points - points[sinks[funnels]]) @ np.cos(1 + 2.4 * np.arange(points.shape[1]))
    reach = np.full(len(sizes), 1e-12)
    np.maximum.at(reach, funnels, np.abs(offsets))
    widths = sizes**0.9
    order = np.concatenate([np.arange(1, len(sizes), 2)[::-1], np.arange(0, len(sizes), 2)])
    centres = np.empty(len(sizes))
    centres[order] = np.cumsum(widths[order]) - widths[order] / 2
    return centres[funnels] + 0.42 * widths[funnels] * offsets / reach[funnels]


def depth_slider(field: str, network: Network, frame: Frame, value: float) -> Slider:
    """Thresholds that each hide some more of this network's optima."""
    depths = np.sort(frame.depths(network))
    shares = np.concatenate([np.linspace(0, 0.9, 19), 1 - np.geomspace(0.1, 1 / len(depths), 8)])
    cuts = depths[(shares * len(depths)).round().astype(int).clip(0, len(depths) - 1)]
    cuts = cuts[cuts > 0]
    # Rounded down to two figures, so that the label is the threshold itself.
    units = 10.0 ** (np.floor(np.log10(cuts)) - 1)
    steps, kept = {0.0: "all"}, len(depths)
    for cut in sorted({float(f"{cut:.2g}") for cut in np.floor(cuts / units) * units}):
        if (left := int((depths >= cut).sum())) < kept:
            steps[cut], kept = f"{cut:g}", left
    nearest = max(step for step in steps if step <= max(value, 0))
    return Slider(
        field, "Least depth", steps, nearest, "Hides optima that a smaller climb escapes."
    )
