"""The candidate optima."""

import numpy as np

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.analyse import marks
from gpl_dashboard.figures.marks import titled
from gpl_dashboard.figures.panels import Panel, Plot, Table
from gpl_dashboard.studies.analyse import tables
from gpl_dashboard.studies.analyse.result import AnalyseResult
from gpl_dashboard.studies.analyse.wording import WELL_SUPPORTED


def panels(result: AnalyseResult, selected: int) -> list[Panel]:
    dataset, found = result.dataset, result.part("candidates")
    colours = marks.highlighting(len(found["designs"]), selected)
    traces, layout, reading = marks.places(result, found["designs"], "Optimum", colours)
    return [
        Plot(
            "places", "Where they are", reading, traces, layout, selects={"optimum": "customdata"}
        ),
        _values(result, selected),
        Table(
            "optima",
            "Candidate optima",
            f"Matched across {found['realisations']} realisations: functions that the data leave "
            "possible. Click one to select it.",
            tables.optima(dataset, found).round({"support": 2, "p_best": 2, "basin": 3}),
            help=tables.help_for(dataset),
            selects="optimum",
            selected=selected,
        ),
        Table(
            "optimum",
            f"Optimum {selected + 1} beside the nearest evaluated design",
            "Low and high span 90% of the realisations' places for it, and of its value.",
            tables.one_optimum(dataset, found, selected),
            help=tables.HELP | {"optimum": "The candidate's place and predicted value."},
        ),
    ]


def _values(result: AnalyseResult, selected: int) -> Plot:
    dataset, found = result.dataset, result.part("candidates")
    predictions, support, p_best = found["predictions"], found["support"], found["p_best"]
    numbers = np.arange(len(support))
    best = dataset.values[np.argmin(dataset.sign * dataset.values)]
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "Best evaluated",
            "x": [0.5, len(numbers) + 0.5],
            "y": [best, best],
            "line": {"color": theme.GREY, "dash": "dash", "width": 1},
            "hoverinfo": "skip",
        }
    ]
    firm, others = support >= WELL_SUPPORTED, numbers != selected
    for name, chosen, colour in (
        ("Well supported", numbers[firm & others], theme.BLUE),
        ("In doubt", numbers[~firm & others], theme.BLUE),
        (f"Optimum {selected + 1}", numbers[~others], theme.ORANGE),
    ):
        symbol = "circle" if firm[chosen].all() else "circle-open"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": chosen + 1,
                "y": predictions[0, chosen],
                "error_y": marks.error_bars(predictions[:, chosen], theme.GREY),
                "marker": {
                    "symbol": symbol,
                    "size": (8 + 18 * np.sqrt(p_best[chosen])).tolist(),
                    "color": colour,
                    "line": {"width": 2 * (symbol != "circle")},
                    "opacity": 1,
                },
                "customdata": chosen.tolist(),
                "hovertext": [
                    f"Optimum {n + 1}: {predictions[0, n]:.5g}<br>support {support[n]:.0%}, "
                    f"best in {p_best[n]:.0%}"
                    for n in chosen
                ],
                "hoverinfo": "text",
            }
        )
    layout = {
        "xaxis": titled("Optimum", dtick=1 + len(numbers) // 20, showgrid=False),
        "yaxis": marks.value_axis(result, dataset.objective, np.append(predictions, best)),
        "legend": {"itemsizing": "constant"},
    }
    reading = (
        "Predicted values with 90% intervals. A larger marker is likelier to be the best, and a "
        "hollow one is in doubt."
    )
    return Plot(
        "values", "How good they are", reading, traces, layout, selects={"optimum": "customdata"}
    )
