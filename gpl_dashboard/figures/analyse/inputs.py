"""Which inputs matter, and slices through an optimum."""

import numpy as np

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.analyse.marks import short, value_axis
from gpl_dashboard.figures.marks import band, dots, line, titled
from gpl_dashboard.figures.network_ground import input_axis
from gpl_dashboard.figures.panels import Panel, Plot
from gpl_dashboard.studies.analyse import tables
from gpl_dashboard.studies.analyse.result import AnalyseResult

_MOST_SLICES = 11
_HEIGHT = 320


def panels(result: AnalyseResult, optimum: int) -> list[Panel]:
    order = list(range(result.dataset.dim))
    shown: list[Panel] = []
    if len(order) > 1 and (importance := result.part("importance")):
        order = np.argsort(-importance["mean"], kind="stable").tolist()
        shown.append(_importance(result))
    return [*shown, *(_slice(result, optimum, at) for at in order[:_MOST_SLICES])]


def _importance(result: AnalyseResult) -> Plot:
    rows = tables.inputs(result.dataset, result.part("importance"))[::-1]
    steps, shares = np.arange(len(rows)), rows["importance"].to_numpy()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": steps,
        "marker": {"color": theme.BLUE},
        "width": 0.55,
        "hovertemplate": "%{x:.1%}<extra></extra>",
    }
    ranges = {
        "type": "scatter",
        "mode": "lines",
        "x": rows[["low", "high"]].assign(gap=np.nan).to_numpy().ravel(),
        "y": steps.repeat(3),
        "line": {"color": theme.ORANGE, "width": 3},
        "hoverinfo": "skip",
    }
    names = [theme.plain(short(name)) for name in rows["input"]]
    layout = {
        "xaxis": titled("Share of the variance", tickformat=".0%"),
        "yaxis": titled("Input", tickvals=steps, ticktext=names, showgrid=False),
        "showlegend": False,
    }
    reading = "Over the whole region. Bars are the model's mean; lines span 90% of realisations."
    if len(rows) > _MOST_SLICES:
        reading += f" The top {_MOST_SLICES} are sliced."
    height = max(_HEIGHT, 18 * len(rows) + 80)
    return Plot(
        "importance", "Which inputs matter", reading, [bars, ranges], layout, "third", height
    )


def _slice(result: AnalyseResult, optimum: int, at: int) -> Plot:
    dataset, found = result.dataset, result.part("candidates")
    amounts = found["slices"]["amounts"][optimum, at]
    every = found["slices"]["predictions"][:, optimum]
    middle, low, high = every[:, at]
    place, value = found["designs"][optimum, at], found["predictions"][0, optimum]
    traces = [
        band(amounts, low, high, "90% interval", theme.BLUE),
        line(amounts, middle, "Prediction", theme.BLUE),
        dots([place], [value], "Optimum", theme.ORANGE, size=10) | {"cliponaxis": False},
    ]
    # One range for all the slices, so that their slopes compare.
    values = value_axis(result, dataset.objective, every)
    ends = np.array([every.min(), every.max()])
    ends = np.log10(ends) if values["type"] == "log" else ends
    values["range"] = (ends + 0.04 * np.ptp(ends) * np.array([-1, 1])).tolist()
    mixed = any(at in mixture.parts for mixture in dataset.mixtures)
    others = "the mixture's other parts making way" if mixed else "the other inputs fixed"
    return Plot(
        f"slice-{at}",
        f"Along {short(dataset.names[at])}",
        f"Through optimum {optimum + 1}, with {others}. The band is a 90% interval.",
        traces,
        {"xaxis": input_axis(result.frame, at), "yaxis": values, "showlegend": False},
        "third",
        _HEIGHT,
        frame=str(optimum),
    )
