"""Violins of network metrics over realisations."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.panels import Choice, Note, Panel, Plot
from gpl_dashboard.studies.measures import MEASURES

# Each metric's values. Undefined ones are NaN or None.
Metrics: TypeAlias = Mapping[str, Any]

GROUPS = tuple(dict.fromkeys(measure.group for measure in MEASURES.values()))
_MOST_VALUES = 3000


def group_choice(field: str, group: str) -> Choice:
    """Chooses which metrics are on show. Its value is a valid group whatever `group` is."""
    chosen = group if group in GROUPS else GROUPS[0]
    return Choice(field, "Metrics", {name: name for name in GROUPS}, chosen)


def metric_violins(
    group: str,
    realisations: Mapping[str, Metrics],
    x_title: str,
    *,
    truth: Mapping[str, Metrics] | None = None,
    means: Mapping[str, Metrics] | None = None,
) -> list[Panel]:
    """A plot for each metric of the group, with a violin for each label of `realisations`.

    `truth` and `means` hold the true function's and the GP mean's metrics under the same labels.
    Where those have several values, the median is marked.
    """
    measured = realisations.values()
    keys = [key for key, measure in MEASURES.items() if measure.group == group]
    keys = [key for key in keys if all(key in metrics for metrics in measured)]
    drawn = [key for key in keys if any(len(_defined(metrics, key)) for metrics in measured)]
    plots = [_violins(key, realisations, x_title, truth or {}, means or {}) for key in drawn]
    undefined = "; ".join(MEASURES[key].label for key in keys if key not in drawn)
    return [*plots, Note(undefined, "Undefined in every realisation")] if undefined else [*plots]


def _defined(metrics: Metrics, key: str) -> np.ndarray:
    values = np.array(metrics.get(key, ()), dtype=float).ravel()
    return values[np.isfinite(values)]


def _medians(labels: Sequence[str], metrics: Mapping[str, Metrics], key: str) -> list[float | None]:
    defined = (_defined(metrics.get(label, {}), key) for label in labels)
    return [float(np.median(values)) if len(values) else None for values in defined]


def violin(place: int, label: str, values: np.ndarray) -> dict[str, Any]:
    """Equal values have no density to draw, so they show as a bar."""
    if len(values) > _MOST_VALUES:
        values = np.quantile(values, np.linspace(0, 1, _MOST_VALUES))
    trace = {"x0": place, "y": values.astype(np.float32), "name": label, "showlegend": False}
    trace |= {"fillcolor": theme.translucent(theme.BLUE, 0.35), "yhoverformat": ".4~g"}
    if np.ptp(values) <= 1e-6 * np.abs(values).max():
        line = {"color": theme.BLUE, "width": 4}
        return trace | {"type": "box", "width": 0.6, "line": line, "boxpoints": False}
    return trace | {
        "type": "violin",
        "width": 0.8,
        "line": {"color": theme.BLUE, "width": 1.5},
        # Plotly's own rule gives no width at all when most of the values are equal.
        "bandwidth": float(max(0.9 * values.std() * len(values) ** -0.2, np.ptp(values) / 40)),
        "spanmode": "hard",
        "points": False,
        "hoveron": "violins",
    }


def _violins(
    key: str,
    realisations: Mapping[str, Metrics],
    x_title: str,
    truth: Mapping[str, Metrics],
    means: Mapping[str, Metrics],
) -> Plot:
    labels, measure = list(realisations), MEASURES[key]
    samples = [_defined(metrics, key) for metrics in realisations.values()]
    traces = [
        violin(place, label, values)
        for place, (label, values) in enumerate(zip(labels, samples, strict=True))
        if len(values)
    ]
    places = np.arange(len(labels))
    marks = {"type": "scatter", "hovertemplate": "%{y:.4~g}"}
    if any(value is not None for value in _medians(labels, truth, key)):
        ends = {"x": np.add.outer(places, [-0.5, 0.5]).ravel()}
        ends["y"] = np.repeat(np.array(_medians(labels, truth, key), dtype=float), 2)
        dashes = {"color": theme.RED, "dash": "dash", "width": 2}
        traces.append(marks | ends | {"name": "Truth", "mode": "lines", "line": dashes})
    if means:
        diamonds = {"color": theme.ORANGE, "symbol": "diamond", "size": 9}
        points = {"x": places, "y": _medians(labels, means, key), "marker": diamonds}
        traces.append(marks | points | {"name": "GP mean", "mode": "markers"})
    total = sum(np.size(metrics[key]) for metrics in realisations.values())
    undefined = total - sum(map(len, samples))
    note = f" Undefined for {undefined:,} of {total:,} realisations." if undefined else ""
    x_axis = {"title": {"text": x_title}, "tickvals": places, "ticktext": labels}
    layout = {
        "xaxis": x_axis | {"range": [-0.5, len(labels) - 0.5], "showgrid": False},
        "yaxis": {"title": {"text": measure.label}},
        "showlegend": True,
    }
    reading = measure.definition + note
    return Plot(f"violin-{key}", measure.label, reading, traces, layout, "third", height=300)
