"""Panels about one optimum: the selected one, or else the best."""

from functools import partial

import numpy as np

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.figures import theme
from gpl_dashboard.figures.landscape.view import LandscapeView
from gpl_dashboard.figures.network_ground import Shading, Trace, contour, curve, input_axis
from gpl_dashboard.figures.networks import box_axis
from gpl_dashboard.figures.panels import Choice, Fact, Facts, Panel, Plot, Tab, Table
from gpl_dashboard.studies.landscape.result import LandscapeResult
from gpl_dashboard.studies.networks import OPTIMA_HELP, Frame, optima_table

_MOST_ROWS, _MOST_CHOICES, _MOST_EDGES = 1000, 100, 24


def details(result: LandscapeResult, view: LandscapeView) -> Facts:
    network, frame, node = result.network, result.frame, view.optimum or 0
    leaving, moves = network.sources == node, network.sources != network.targets
    kinds = [
        "global" if network.is_global[node] else "local",
        *(["plateau"] if network.plateau[node] else []),
        "on the boundary" if network.on_boundary[node] else "interior",
    ]
    depth = "Depth (estimate)" if network.depth_estimated else "Depth"
    place = zip(frame.names, frame.to_inputs(network.points)[node], strict=True)
    facts = [
        Fact("Value", f"{frame.to_values(network.costs)[node]:.7g}"),
        Fact("Kind", ", ".join(kinds)),
        Fact(depth, f"{frame.depths(network)[node]:.4g}", OPTIMA_HELP["depth"]),
        Fact("Basin", f"{100 * network.basins[node]:.3g}%", OPTIMA_HELP["basin"]),
        *(Fact(name, f"{x:.6g}") for name, x in place),
        Fact(
            "Chance of staying",
            f"{network.weights[leaving & ~moves].sum():.0%}",
            "The share of moves from this optimum that come back to it.",
        ),
        _edges("out", "to", network.targets, network.weights, moves & leaving),
        _edges("in", "from", network.sources, network.weights, moves & (network.targets == node)),
    ]
    title = "The best optimum (click another)" if view.optimum is None else f"Optimum {node + 1}"
    return Facts(title, facts, width="third")


def _edges(way: str, word: str, ends: Ints, weights: Floats, chosen: Bools) -> Fact:
    order = np.argsort(-weights[chosen], kind="stable")
    listed = [
        f"{weight:.0%} {word} #{end + 1}".replace(" ", "\N{NO-BREAK SPACE}")
        for end, weight in zip(ends[chosen][order], weights[chosen][order], strict=True)
    ]
    text = ", ".join(listed[:_MOST_EDGES]) + (", …" if len(listed) > _MOST_EDGES else "")
    meaning = "Each move's probability, and the optimum at its other end, likeliest first."
    return Fact(f"Edges {way} ({len(listed)})", text or "none", meaning, wide=True)


def optima(result: LandscapeResult, view: LandscapeView) -> Table:
    rows = optima_table(result.network, result.frame)
    deep = (rows["depth"] >= view.min_depth) | rows["global"]
    listed = (deep & (deep.cumsum() <= _MOST_ROWS)) | (rows.index == view.optimum)
    reading = "Best first. Click a row to find it in the plot."
    if not listed.all():
        reading += f" This lists {listed.sum():,} of {len(rows):,}; the study's exports hold all."
    if result.network.depth_estimated:
        reading += " Depths are estimates."
    return Table(
        "listed-optima",
        "Optima",
        reading,
        rows[listed],
        help=OPTIMA_HELP,
        selects="optimum",
        selected=view.optimum,
    )


def slices_tab(result: LandscapeResult, view: LandscapeView) -> Tab:
    names, node = dict(enumerate(result.frame.names)), view.optimum or 0
    across = view.across if view.across in names else 0
    others = {axis: name for axis, name in names.items() if axis != across}
    up = view.up if view.up in others else next(iter(others))
    values = result.frame.to_values(result.network.costs)
    offered = sorted({*range(min(len(values), _MOST_CHOICES)), node})
    controls = [
        Choice("optimum", "Optimum", {i: f"{i + 1}: f = {values[i]:.6g}" for i in offered}, node),
        Choice("across", "Across", names, across),
        Choice("up", "Up", others, up),
    ]
    return Tab("slices", "Slices", partial(_slices, result, view, (across, up)), controls)


def _slices(result: LandscapeResult, view: LandscapeView, axes: tuple[int, int]) -> list[Panel]:
    node = view.optimum or 0
    place = result.frame.to_inputs(result.network.points)[node]
    value = result.frame.to_values(result.network.costs)[node]
    grid, plane = result.slice_through(node, axes), _frame_of(result, axes)
    panels: list[Panel] = [
        Plot(
            "plane",
            f"A plane through optimum {node + 1}",
            "The other inputs are held at the optimum's. Dips here need not be optima.",
            [contour(grid, plane, Shading.of(grid)), _marker(*place[list(axes)])],
            {"xaxis": box_axis(plane, 0), "yaxis": box_axis(plane, 1)},
            width="two-thirds",
            height=520,
            frame=str(axes),
        ),
        details(result, view),
    ]
    for axis, name in enumerate(result.frame.names):
        line = _frame_of(result, (axis,))
        panels.append(
            Plot(
                f"slice-{name}",
                f"Along {name}",
                f"Only {name} varies; the marker is the optimum.",
                [curve(result.slice_through(node, (axis,)), line), _marker(place[axis], value)],
                {"xaxis": input_axis(line, 0), "yaxis": {"title": {"text": line.value_name}}},
                width="third",
                height=240,
            )
        )
    return panels


def _frame_of(result: LandscapeResult, axes: tuple[int, ...]) -> Frame:
    lower, upper = result.problem.lower[list(axes)], result.problem.upper[list(axes)]
    names = [result.frame.names[axis] for axis in axes]
    return Frame(names, lambda points: lower + points * (upper - lower), result.frame.to_values)


def _marker(x: float, y: float) -> Trace:
    style = {"color": theme.ORANGE, "size": 11, "line": {"color": "#ffffff", "width": 1.5}}
    point = {"type": "scatter", "mode": "markers", "x": [x], "y": [y], "marker": style}
    return point | {"showlegend": False, "hoverinfo": "x+y", "cliponaxis": False}
