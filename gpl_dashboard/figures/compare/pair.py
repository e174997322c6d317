"""Two models side by side: where they differ, and what their divergence is made of."""

import math
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Floats, grid_rows
from gpl_dashboard.comparison.agreement import REAL_RATIO
from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.figures.compare.scene import Figure, Scene
from gpl_dashboard.figures.panels import Choice, Fact, Facts, Panel, Plot
from gpl_dashboard.figures.theme import BLUE, DIVERGING, SEQUENTIAL, plain
from gpl_dashboard.problems.tables.dataset import Axis

_PARTS = {
    "means": "Means",
    "covariances": "Covariances",
    "costs": "Smoothness of the values",
    "ranks": "Smoothness of their ranks",
    "logs": "Smoothness near the best",
    "additive": "Separability",
    "axes": "Conditioning",
    "density": "Distribution of values",
}


def pair_panels(scene: Scene, pair: tuple[int, int]) -> list[Panel]:
    return [*_models(scene, pair), _split(scene, pair), _facts(scene, pair)]


def slice_choices(scene: Scene, problem: int) -> list[Choice]:
    if scene.result.dim <= 2:
        return []
    axes = scene.result.surface(scene.size, problem).axes
    inputs, (across, up) = {at: axis.name for at, axis in enumerate(axes)}, _free_inputs(scene)
    return [Choice("across", "Slice across", inputs, across), Choice("up", "Up", inputs, up)]


def _free_inputs(scene: Scene) -> list[int]:
    dim = scene.result.dim
    across, up = (min(max(at, 0), dim - 1) for at in (scene.view.across, scene.view.up))
    return [across, up if up != across else (across + 1) % dim][:dim]


def _models(scene: Scene, pair: tuple[int, int]) -> list[Plot]:
    first, second = surfaces = [scene.result.surface(scene.size, problem) for problem in pair]
    free = _free_inputs(scene)
    shape = (500,) if len(free) == 1 else (71, 71)
    points = np.tile(first.best_point, (math.prod(shape), 1))
    points[:, free] = grid_rows(shape)
    reading = "The model's mean, in the problem's own units."
    if scene.result.dim > 2:
        reading = "The model's mean, sliced through the first's best point."

    def plot(key: str, title: str, reading: str, figure: Figure) -> Plot:
        traces, layout = figure
        frame = f"{pair} {free}"
        return Plot(f"pair-{key}", title, reading, traces, layout, "third", 330, frame=frame)

    plots = []
    for key, problem, surface in zip("ab", pair, surfaces, strict=True):
        values, axes = surface.values(points).reshape(shape), [surface.axes[at] for at in free]
        figure = _field(axes, values, surface.problem["objective"], colorscale=SEQUENTIAL)
        plots.append(plot(key, scene.names[problem], reading, figure))
    axes = [first.axes[at] for at in free]
    if axes != [second.axes[at] for at in free]:
        axes = [Axis(f"Share of input {at + 1}'s range", 0, 1, (0, 1)) for at in free]
    if scene.view.view == "values":
        gap, what = first.costs(points) - second.costs(points), "Difference"
    else:
        gap = first.standardised(points) - second.standardised(points)
        what = "Difference, standardised"
    limit = float(abs(gap).max()) or 1
    figure = _field(axes, gap.reshape(shape), what, colorscale=DIVERGING, zmin=-limit, zmax=limit)
    reading = "Above zero where the first is worse than the second."
    return [*plots, plot("difference", "Where they differ", reading, figure)]


def _field(axes: list[Axis], values: Floats, title: str, **style: Any) -> Figure:
    ticks = [axis.from_unit(np.linspace(0, 1, len(values))) for axis in axes]
    layout: dict[str, Any] = {
        f"{letter}axis": {
            "title": {"text": plain(axis.name)},
            "type": "log" if axis.log else "linear",
        }
        for letter, axis in zip("xy", axes, strict=False)
    }
    layout["margin"] = {"t": 8}
    if len(axes) == 1:
        curve = {"type": "scatter", "mode": "lines", "x": ticks[0], "y": values}
        return [curve], layout | {"yaxis": {"title": {"text": plain(title)}}}
    bar = {"title": {"text": plain(title), "side": "right"}, "thickness": 10, "outlinewidth": 0}
    trace = {
        # A constant has no contours, so Plotly would leave it blank.
        **(
            {"type": "contour", "line": {"width": 0}, "ncontours": 20}
            if np.ptp(values)
            else {"type": "heatmap"}
        ),
        "x": ticks[0],
        "y": ticks[1],
        "z": values.T,
        "colorbar": bar | {"exponentformat": "power"},
        "hovertemplate": "%{x:.4g}, %{y:.4g}: %{z:.4g}<extra></extra>",
    }
    return [trace | style], layout


def _split(scene: Scene, pair: tuple[int, int]) -> Plot:
    parts = {_PARTS[key]: float(part[pair]) for key, part in scene.picture.parts.items()}
    total = sum(parts.values()) or 1
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [part / total for part in parts.values()],
        "y": list(parts),
        "text": [f"{part:.4g} ({part / total:.0%})" for part in parts.values()],
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": {"color": BLUE},
    }
    reading = "Means: the models predict different values. Covariances: they are unequally sure."
    if scene.view.view == "structure":
        reading = "Each bar is log(1 + J) between one pair of fitted priors. Their means are all 0."
    layout = {
        "xaxis": {
            "title": {"text": "Share of the divergence"},
            "range": [0, 1.35],
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "tickformat": ".0%",
        },
        "yaxis": {"title": {"text": "Part"}, "autorange": "reversed"},
        "margin": {"t": 8},
    }
    title = f"What their divergence in {scene.view.view} comes from"
    return Plot("pair-split", title, reading, [trace], layout, height=100 + 28 * len(parts))


def _facts(scene: Scene, pair: tuple[int, int]) -> Facts:
    facts = []
    for view, question in VIEWS.items():
        picture = scene.result.pictures[scene.size, view]
        text = f"{picture.divergence[pair]:.4g}"
        if picture.excess is not None and not np.isnan(picture.excess[pair]):
            text += ", real" if picture.excess[pair] > REAL_RATIO else ", within resampling"
        facts.append(Fact(f"Divergence in {view}", text, question))
    for which, problem in zip(("first", "second"), pair, strict=True):
        r2 = scene.result.surface(scene.size, problem).fit["r2"]
        text = f"{r2:.3f}" if np.isfinite(r2) else "undefined"
        facts.append(
            Fact(
                f"R² of the {which}",
                text + " (poor)" * bool(scene.picture.poor[problem]),
                "On points the model has not seen.",
            )
        )
    return Facts(" and ".join(scene.result.labels[problem] for problem in pair), facts, "half")
