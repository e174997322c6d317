"""Were there enough starts? What is unseen, and Karatas, Goodfellow and Fieldsend's Fig. 3."""

from functools import partial

import numpy as np

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.landscape.view import LandscapeView
from gpl_dashboard.figures.panels import Choice, Note, Panel, Plot, StudyLink, Tab
from gpl_dashboard.lon.coverage import rarefy
from gpl_dashboard.lon.metrics import METRICS
from gpl_dashboard.studies.landscape.result import LandscapeResult

_EVERY = "All"


def tab(result: LandscapeResult, view: LandscapeView) -> Tab:
    groups = {name: name for name in (_EVERY, *(metric.group for metric in METRICS.values()))}
    group = groups.get(view.metric_group, _EVERY)
    controls = [Choice("metric_group", "Metrics", groups, group)] if result.spec.repeats else []
    return Tab("starts", "Enough starts?", partial(_panels, result, group), controls)


def _panels(result: LandscapeResult, group: str) -> list[Panel]:
    panels: list[Panel] = [*_discovery(result)]
    if not result.spec.repeats:
        settings = result.spec.model_dump(mode="json", exclude_defaults=True) | {"repeats": 10}
        link = StudyLink("Set up 10 repeats", "landscape", settings)
        text = "Repeats rebuild the network from fresh starts, and show each metric's spread here."
        return [*panels, Note(text, "Have the metrics settled?", link=link)]
    keys = [key for key, metric in METRICS.items() if group in (_EVERY, metric.group)]
    keys = [key for key in keys if key in result.repeats]
    undefined = [key for key in keys if result.repeats[key].isna().all()]
    panels += [_boxes(result, key) for key in keys if key not in undefined]
    labels = "; ".join(METRICS[key].label for key in undefined)
    return [*panels, Note(labels, "Undefined in every repeat")] if undefined else panels


def _discovery(result: LandscapeResult) -> list[Plot]:
    network = result.network
    starts = np.unique(np.geomspace(1, network.starts, 80).round().astype(np.int64))
    reached, unseen = rarefy(network, starts)
    line = {"type": "scatter", "mode": "lines", "x": starts, "line": {"color": theme.BLUE}}
    found = line | {"x": [1, network.starts], "y": [len(network)] * 2, "name": "Found by any means"}
    axis = {"title": {"text": "Starts"}, "type": "log", "dtick": 1, "tickformat": ","}
    return [
        Plot(
            "discovery",
            "Optima reached against starts",
            "If the curve is still rising at the right, more starts would find more optima.",
            [
                line | {"y": reached, "name": "Reached by starts"},
                found | {"line": {"color": theme.GREY, "dash": "dash"}},
            ],
            {"xaxis": axis, "yaxis": {"title": {"text": "Optima"}, "rangemode": "tozero"}},
            height=320,
        ),
        Plot(
            "unseen",
            "What is still unseen",
            "The estimated chance that one more start would reach a new optimum.",
            [line | {"y": unseen, "name": "Unseen share"}],
            {
                "xaxis": axis,
                "yaxis": {
                    "title": {"text": "Unseen share"},
                    "tickformat": ".1~%",
                    "range": [0, 1.02],
                },
            },
            height=320,
        ),
    ]


def _boxes(result: LandscapeResult, key: str) -> Plot:
    metric, repeats, value = METRICS[key], result.repeats, result.metrics[key]
    boxes = {
        "type": "box",
        "x": [f"{count:,}" for count in repeats["starts"]],
        "y": repeats[key].to_numpy(dtype=float).round(10),
        "name": "Repeats",
        "marker": {"color": theme.BLUE, "size": 4},
        "line": {"width": 1.5},
    }
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value}
    layout = {
        "xaxis": {"title": {"text": "Starts"}, "type": "category"},
        "yaxis": {"title": {"text": metric.label}},
        "shapes": [] if np.isnan(value) else [level | {"line": {"dash": "dash", "width": 1}}],
    }
    reading = f"{metric.definition} The dashed line is the main network's."
    return Plot(f"repeats-{key}", metric.label, reading, [boxes], layout, "third", 260)
