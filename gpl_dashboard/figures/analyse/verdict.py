"""The evidence for the verdict."""

import math

import numpy as np
from scipy.special import erfinv

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.analyse.marks import error_bars, value_axis
from gpl_dashboard.figures.marks import titled
from gpl_dashboard.figures.network_ground import compact
from gpl_dashboard.figures.panels import Fact, Facts, Panel, Plot, Table
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.studies.analyse import tables
from gpl_dashboard.studies.analyse.result import AnalyseResult
from gpl_dashboard.studies.analyse.surrogate import Z90

_MOST_WITH_INTERVALS = 400
_GUIDE = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False} | {
    "line": {"color": theme.GREY, "dash": "dash", "width": 1}
}


def panels(result: AnalyseResult) -> list[Panel]:
    shown: list[Panel] = [_facts(result), _predicted(result), _calibration(result)]
    if result.dataset.left_out:
        reading = "These rows are not in the model. Suggestions keep away from their designs."
        rows = tables.left_out(result.dataset)
        shown.append(Table("left-out", "Rows left out", reading, rows, help=tables.HELP))
    return shown


def _shown(value: float, form: str) -> str:
    return format(value, form) if math.isfinite(value) else "–"


def _facts(result: AnalyseResult) -> Facts:
    dataset, checked = result.dataset, result.validation
    kernels = (KERNELS[model["kernel"]["name"]].label for model in result.records["fit"]["models"])
    facts = [
        Fact(
            "Verdict",
            checked["verdict"].title(),
            "Good: R² and coverage are both at least 0.8. Unreliable: R² is below 0.3, or there "
            "are fewer than five designs for each input. Otherwise rough.",
        ),
        Fact(
            "R²",
            _shown(checked["r2"], ".3g"),
            "The share of the variance among held-out designs that the model predicts, in the "
            "objective's own units.",
        ),
        Fact(
            "Coverage",
            _shown(checked["coverage90"], ".1%"),
            "The share of held-out designs inside their 90% intervals.",
        ),
        Fact(
            "Intervals widened",
            f"{checked['widening']:.2f} times" if checked["widening"] >= 1.005 else "No",
            "On every other tab, the model’s doubt is multiplied by what it would have taken to "
            "hold nine held-out designs in ten.",
        ),
        Fact("Typical error", f"{checked['rmse']:.3g}", "The root-mean-square held-out error."),
        Fact(
            "Designs",
            f"{len(dataset.designs):,} in {len(dataset.rows):,} rows",
            "Rows with the same inputs are one design.",
        ),
        Fact(
            "Scale", result.scale.label.capitalize(), "The scale that the objective is modelled on."
        ),
        Fact("Kernel", " and ".join(kernels), "Where two fit about equally well, both are used."),
    ]
    if variance := dataset.merged[2]:
        meaning = "The standard deviation among evaluations of one design."
        facts.insert(5, Fact("Replicates' noise", f"{variance**0.5:.3g}", meaning))
    return Facts(f"{checked['folds']}-fold cross-validation", facts)


def _predicted(result: AnalyseResult) -> Plot:
    dataset, checked = result.dataset, result.validation
    actual, predictions, rows = dataset.values, checked["predictions"], tables.first_rows(dataset)
    inside, few = abs(checked["scores"]) <= Z90, len(actual) <= _MOST_WITH_INTERVALS
    both = np.append(actual, predictions[0])
    ends = [both.min(), both.max()]
    traces = [_GUIDE | {"x": ends, "y": ends}]
    for name, chosen, colour, symbol in (
        ("Inside its interval", inside, theme.BLUE, "circle"),
        ("Outside", ~inside, theme.RED, "diamond"),
    ):
        bars = error_bars(predictions[:, chosen], theme.translucent(colour, 0.3))
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": compact(actual[chosen]),
                "y": compact(predictions[0, chosen]),
                "marker": {"color": colour, "symbol": symbol, "size": 6 if few else 4},
                "text": rows[chosen].tolist(),
                "hovertemplate": "Row %{text}<br>%{x:.5g}, predicted %{y:.5g}<extra></extra>",
            }
            | ({"error_y": bars} if few else {})
        )
    layout = {
        "xaxis": value_axis(result, f"Actual {dataset.objective}", both),
        "yaxis": value_axis(result, f"Predicted {dataset.objective}", both),
    }
    reading = "Each design is predicted by a model fitted without it. On the dashed line is exact."
    return Plot("predicted", "Predicted against actual", reading, traces, layout)


def _calibration(result: AnalyseResult) -> Plot:
    stated = np.append(np.arange(0, 1, 0.05), 0.99)
    reaches = math.sqrt(2) * erfinv(stated)
    held = (abs(result.validation["scores"])[:, None] < reaches).mean(axis=0)
    curve = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": stated,
        "y": held,
        "line": {"color": theme.BLUE},
        "hovertemplate": "%{x:.0%} intervals hold %{y:.0%}<extra></extra>",
        "showlegend": False,
    }
    return Plot(
        "calibration",
        "Are the intervals honest?",
        "Below the dashed line the model is too sure of itself; above it, too cautious.",
        [_GUIDE | {"x": [0, 1], "y": [0, 1]}, curve],
        {
            "xaxis": titled("Interval", tickformat=".0%"),
            "yaxis": titled("Held-out designs inside it", tickformat=".0%"),
        },
    )
