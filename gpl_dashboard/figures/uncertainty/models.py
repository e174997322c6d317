"""How good the fits are, and how they change with the sample size."""

import numpy as np
import pandas as pd

from gpl_dashboard.figures import marks, theme
from gpl_dashboard.figures.network_ground import Trace
from gpl_dashboard.figures.panels import Panel, Plot, Table
from gpl_dashboard.figures.uncertainty.focus import Focus
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.studies.uncertainty import tables
from gpl_dashboard.studies.uncertainty.accuracy import ERRORS


def panels(focus: Focus) -> list[Panel]:
    fits, names = tables.fits(focus.subject), list(focus.subject.frame.names)
    lengths = {f"length_{name}": f"The length scale of {name}, in its units." for name in names}
    return [
        _error_table(focus),
        _errors(fits),
        _length_scales(fits, names),
        _kernels(fits),
        Table(
            "fits", "Every fit", "Each has a sample of its own.", fits, help=tables.HELP | lengths
        ),
    ]


def _error_table(focus: Focus) -> Table:
    numbers = focus.result.table(tables.errors)
    rows = numbers[["problem", "samples"]].copy()
    for key, (label, _) in ERRORS.items():
        rows[label] = [
            "–" if np.isnan(mean) else f"{mean:.4g}" + ("" if np.isnan(sd) else f" ± {sd:.2g}")
            for mean, sd in zip(numbers[key], numbers[f"{key}_sd"], strict=True)
        ]
    reading = "The mean and standard deviation over fits, on independent test points."
    return Table(
        "errors", "Errors of the GP mean", reading, rows, help=tables.HELP | dict(ERRORS.values())
    )


def _trend(fits: pd.DataFrame, column: str, name: str, colour: str) -> list[Trace]:
    spread = fits.groupby("samples")[column].quantile(np.array([0.25, 0.5, 0.75])).unstack()
    low, middle, high = spread.to_numpy().T
    bars = {"array": high - middle, "arrayminus": middle - low, "color": colour, "thickness": 1}
    return [
        marks.line(spread.index, middle, name, colour) | {"mode": "lines+markers", "error_y": bars}
    ]


def _by_size(
    key: str, title: str, reading: str, fits: pd.DataFrame, traces: list[Trace], y: str
) -> Plot:
    layout = {"xaxis": marks.size_axis(fits["samples"].unique().tolist()), "showlegend": True}
    values = np.concatenate([trace["y"] for trace in traces]).astype(float)
    decades = np.ptp(np.log10(values[values > 0])) if (values > 0).any() else 0
    # Plotly's own ticks at every digit would overlap.
    ticks = {"dtick": "D2"} if 0.7 < decades < 3 else {}
    layout["yaxis"] = marks.titled(y, type="log", tickformat=".4~g", **ticks)
    reading += " Points are medians over fits, and bars span the middle half."
    return Plot(key, title, reading, traces, layout, "third", height=360)


def _errors(fits: pd.DataFrame) -> Plot:
    traces = _trend(fits, "resolution", "Resolution", theme.BLUE)
    traces += _trend(fits, "rmse", "Test RMSE", theme.ORANGE)
    reading = "As the error falls, shallower optima come into view."
    return _by_size(
        "error", "Error and resolution", reading, fits, traces, "In the function's units"
    )


def _length_scales(fits: pd.DataFrame, names: list[str]) -> Plot:
    traces = [
        trace
        for axis, name in enumerate(names)
        for trace in _trend(
            fits, f"length_{name}", name, theme.CATEGORIES[axis % len(theme.CATEGORIES)]
        )
    ]
    reading = (
        "They level off once the samples show the finest detail, and jump with a change of kernel."
    )
    return _by_size("lengths", "Length scales", reading, fits, traces, "Length scale")


def _kernels(fits: pd.DataFrame) -> Plot:
    wins = pd.crosstab(fits["samples"], fits["kernel"])
    traces = [
        {
            "type": "bar",
            "name": form.label,
            "x": [f"{samples:,}" for samples in wins.index],
            "y": wins[name].tolist(),
            "marker": {"color": theme.CATEGORIES[place % len(theme.CATEGORIES)]},
        }
        for place, (name, form) in enumerate(KERNELS.items())
        if name in wins
    ]
    layout = {"xaxis": marks.titled("Samples", type="category"), "yaxis": marks.titled("Fits")}
    return Plot(
        "kernels",
        "Which kernel won",
        "An additive kernel wins where the inputs act separately, and needs far fewer samples.",
        traces,
        layout | {"barmode": "stack", "showlegend": True},
        "third",
        height=360,
    )
