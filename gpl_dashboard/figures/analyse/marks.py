"""Traces and axes that several of Analyse's plots share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.figures import theme
from gpl_dashboard.figures.marks import titled
from gpl_dashboard.figures.network_ground import Shading, Trace, compact, contour
from gpl_dashboard.figures.networks import box_axis
from gpl_dashboard.problems.tables.dataset import to_unit
from gpl_dashboard.studies.analyse.result import AnalyseResult
from gpl_dashboard.studies.analyse.tables import first_rows

_MOST_LINES = 300


def value_axis(result: AnalyseResult, text: str, shown: Floats) -> dict[str, Any]:
    """Logarithmic where the model's scale is, if everything shown is positive."""
    log = result.scale.kind != "linear" and shown.min() > 0
    return titled(text, type="log" if log else "linear")


def error_bars(predictions: Floats, colour: str) -> dict[str, Any]:
    middle, low, high = predictions
    ends = {"array": compact(high - middle), "arrayminus": compact(middle - low)}
    return ends | {"color": colour, "thickness": 1.2, "width": 0}


def has_map(result: AnalyseResult) -> bool:
    return result.dataset.dim == 2 and not result.dataset.mixtures


def evaluated(result: AnalyseResult) -> list[Trace]:
    """The designs on a map of two inputs, or against the objective if there is one input."""
    dataset = result.dataset
    if dataset.dim > 2 or dataset.mixtures:
        return []
    places = np.column_stack([dataset.designs, dataset.values])
    rows = zip(first_rows(dataset).tolist(), dataset.values.tolist(), strict=True)
    dots = {"size": 5 if len(places) < 500 else 3, "color": theme.INK}
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": "Evaluated",
            "x": compact(places[:, 0]),
            "y": compact(places[:, 1]),
            "marker": dots | {"line": {"color": theme.WHITE, "width": 0.7}},
            "hovertext": [f"Row {row}: {value:.5g}" for row, value in rows],
            "hoverinfo": "text",
        }
    ]
    if dataset.dim == 2 and len(dataset.failed):
        x, y = dataset.failed[:5000].T
        cross = {
            "symbol": "x",
            "size": 9,
            "color": theme.RED,
            "line": {"color": theme.WHITE, "width": 1},
        }
        traces.append(traces[0] | {"name": "Failed", "x": x, "y": y, "marker": cross})
        traces[-1]["hovertext"] = "Failed"
    return traces


def places(
    result: AnalyseResult, designs: Floats, name: str, colours: Sequence[str]
) -> tuple[list[Trace], dict[str, Any], str]:
    """Numbered designs among the evaluated ones: traces, a layout, and how to read them."""
    numbers = list(range(len(designs)))
    if not has_map(result):
        return _parallel(result, designs, name, colours)
    grid, frame = result.part("mean").get("grid"), result.frame
    ground = [] if grid is None else [contour(grid, frame, Shading.of(grid))]
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "name": name,
        "x": designs[:, 0],
        "y": designs[:, 1],
        "text": [str(number + 1) for number in numbers],
        "textfont": {"color": theme.INK, "size": 11},
        "marker": {"size": 21, "color": list(colours), "line": {"color": theme.INK, "width": 1}},
        "customdata": numbers,
        "hovertemplate": name + " %{text}<br>%{x}, %{y}<extra></extra>",
        "cliponaxis": False,
        "showlegend": False,
    }
    layout = {"xaxis": box_axis(frame, 0), "yaxis": box_axis(frame, 1), "showlegend": True}
    reading = "Dots are evaluated designs." + " Darker is predicted to be better." * bool(ground)
    return [*ground, *evaluated(result), marks], layout, reading


def _parallel(
    result: AnalyseResult, designs: Floats, name: str, colours: Sequence[str]
) -> tuple[list[Trace], dict[str, Any], str]:
    dataset = result.dataset
    steps = np.arange(dataset.dim)
    ranked = np.argsort(dataset.sign * dataset.values)
    best = dataset.points[ranked[: min(max(len(ranked) // 10, 3), _MOST_LINES)]]
    traces: list[Trace] = [
        {
            "type": "scatter",
            "mode": "lines" if dataset.dim > 1 else "markers",
            "name": "Best evaluated designs",
            "x": np.tile(np.append(steps, np.nan), len(best)).astype(np.float32),
            "y": np.pad(best, ((0, 0), (0, 1)), constant_values=np.nan).ravel().astype(np.float32),
            "line": {"color": theme.translucent(theme.GREY, 0.4), "width": 1},
            "hoverinfo": "skip",
        }
    ]
    for number, (design, colour) in enumerate(zip(designs, colours, strict=True)):
        texts = (f"{theme.plain(n)} = {x:.6g}" for n, x in zip(dataset.names, design, strict=True))
        selected = colour == theme.ORANGE
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": f"{name} {number + 1}",
                "x": steps,
                "y": to_unit(dataset.axes, design[None])[0],
                "line": {
                    "color": theme.BLUE if colour == theme.WHITE else colour,
                    "width": 1.5 + 2 * selected,
                },
                "customdata": [number] * dataset.dim,
                "hovertext": [f"{name} {number + 1}<br>{text}" for text in texts],
                "hoverinfo": "text",
                "showlegend": selected or (colour != theme.WHITE and len(designs) < 9),
                "zorder": int(selected),
            }
        )
    labels = [theme.plain(short(each)) for each in dataset.names]
    layout = {
        "xaxis": titled("Input", tickvals=steps, ticktext=labels, range=[-0.3, dataset.dim - 0.7]),
        "yaxis": titled("Place in the input's range", tickformat=".0%", range=[-0.04, 1.04]),
    }
    return traces, layout, "Each line is one design. Grey ones are the best evaluated so far."


def short(name: str) -> str:
    return name if len(name) <= 30 else f"{name[:14]}…{name[-14:]}"


def highlighting(count: int, selected: int) -> list[str]:
    return [theme.ORANGE if number == selected else theme.WHITE for number in range(count)]
