"""The truth, the GP mean, its standard deviation and a realisation, side by side."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gpl_dashboard.arrays import Floats, grid_rows
from gpl_dashboard.figures import marks, theme
from gpl_dashboard.figures.network_ground import Shading, Trace, contour, input_axis
from gpl_dashboard.figures.networks import box_axis, network_plot
from gpl_dashboard.figures.panels import Fact, Facts, Note, Panel, Plot, Width
from gpl_dashboard.figures.uncertainty.focus import Focus
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.gp.model import Model
from gpl_dashboard.studies.uncertainty.ensemble import MEAN, Landscape
from gpl_dashboard.studies.uncertainty.subject import Fit, ensemble_of, landscape_of
from gpl_dashboard.studies.uncertainty.tables import HELP
from gpl_dashboard.studies.uncertainty.tasks import KEPT_NETWORKS, slice_points
from gpl_dashboard.studies.uncertainty.wording import rounded

_OTHER_REALISATIONS = 5
_DEVIATION_GRID = (65, 65)


def panels(focus: Focus) -> list[Panel]:
    fit, dim = focus.fit, focus.subject.dim
    mean, drawn = landscape_of(fit, MEAN), landscape_of(fit, focus.realisation)
    named = [
        ("truth", "The true function", focus.subject.landscape),
        ("realisation", f"Realisation {focus.realisation + 1}", drawn),
        ("mean", "The GP mean", mean),
    ]
    plots = [_network(focus, key, title, landscape) for key, title, landscape in named]
    if dim == 2:
        return [*plots, _deviation(focus), _facts(fit)]
    return [_curves(focus), *plots, _facts(fit)]


def _facts(fit: Fit) -> Facts:
    low, middle, high = fit.whole_interval
    r2 = fit.record["errors"]["r2"]
    return Facts(
        f"Fit {fit.index + 1} on {fit.samples:,} samples: {KERNELS[fit.kernel.name].label} kernel",
        [
            Fact("R²", f"{r2:.3f}" if np.isfinite(r2) else "–", HELP["r2"]),
            Fact("Resolution", rounded(fit.resolution), HELP["resolution"]),
            Fact("Resolved optima", f"{middle:,}", HELP["resolved"]),
            Fact("5th to 95th percentile", f"{low:,}–{high:,}"),
            Fact("True count", f"{fit.true_count:,}", HELP["true_resolved"]),
        ],
    )


def _samples(focus: Focus) -> list[Trace]:
    frame, record = focus.subject.frame, focus.fit.record
    inputs = frame.to_inputs(record["points"]).T
    if len(inputs) > 2:
        return []
    if len(inputs) == 1:
        values = frame.to_values(record["costs"])
        return [marks.dots(inputs[0], values, "Samples", theme.GREEN, size=8, symbol="x")]
    size = 6 if focus.samples <= 100 else 4 if focus.samples <= 800 else 2
    dots = marks.dots(
        inputs[0],
        inputs[1],
        "Samples",
        "#111",
        size=size,
        line={"color": "#fff", "width": size / 6},
    )
    return [dots | {"hoverinfo": "skip"}]


def _network(focus: Focus, key: str, title: str, landscape: Landscape | None) -> Panel:
    subject = focus.subject
    width: Width = "half" if subject.dim == 2 else "third"
    if landscape is None:
        kept = f"the first {KEPT_NETWORKS} realisations of the first {KEPT_NETWORKS} fits"
        return Note(f"Above two inputs, networks are kept for {kept}.", title, width=width)
    truth = subject.landscape.grid
    return network_plot(
        key,
        title,
        landscape.network,
        subject.frame,
        landscape.grid,
        min_depth=focus.fit.resolution if focus.view.optima == "resolved" else 0.0,
        shading=None if truth is None else Shading.of(truth),
        underlay=[] if key == "truth" else _samples(focus),
        width=width,
        height=460 if subject.dim == 2 else 360,
    )


def _doubt(model: Model, points: Floats) -> Floats:
    """Evaluations are exact, so what the model takes for noise is part of the function."""
    return np.hypot(model.deviation(points), np.sqrt(model.noise_variance))


@lru_cache(maxsize=8)
def _deviation_grid(fit: Fit) -> Floats:
    return _doubt(ensemble_of(fit).model, grid_rows(_DEVIATION_GRID)).reshape(_DEVIATION_GRID)


def _deviation(focus: Focus) -> Plot:
    frame = replace(focus.subject.frame, to_values=np.asarray, value_name="sd")
    grid = _deviation_grid(focus.fit)
    ground = contour(grid, frame, Shading.of(grid)) | {"colorscale": "Cividis"}
    return Plot(
        "deviation",
        "The GP's standard deviation",
        "The function is least known where this is bright. It includes any detail that the "
        "model takes for noise.",
        [ground, *_samples(focus)],
        {"xaxis": box_axis(frame, 0), "yaxis": box_axis(frame, 1), "showlegend": True},
        height=460,
    )


def _curves(focus: Focus) -> Plot:
    """With one input, Fig. 1 of Karatas, Goodfellow and Fieldsend; with more, a slice like it."""
    subject, ensemble, axis = focus.subject, ensemble_of(focus.fit), focus.inputs[0]
    frame, truth = subject.frame, subject.truth["slices"][axis]
    points = slice_points(subject.landscape.network.points[0], axis, len(truth))
    x, mean = frame.to_inputs(points)[:, axis], frame.to_values(ensemble.model.mean(points))
    reach = 1.96 * _doubt(ensemble.model, points)

    def drawn(number: int, name: str, **style: object) -> Trace:
        values = frame.to_values(ensemble.function(number)(points))
        return marks.line(x, values, name, marks.REALISATION, **style)

    others = [n for n in range(focus.fit.realisations) if n != focus.realisation]
    traces = [
        marks.band(x, mean - reach, mean + reach, "95% band", theme.GREY),
        *(
            drawn(number, "Other realisations", width=1, dash="dot")
            | {"legendgroup": "others", "showlegend": number == others[0], "opacity": 0.7}
            for number in others[:_OTHER_REALISATIONS]
        ),
        drawn(focus.realisation, f"Realisation {focus.realisation + 1}"),
        marks.line(x, mean, "GP mean", marks.MEAN),
        marks.line(x, frame.to_values(truth), "Truth", marks.TRUTH, dash="dash"),
        *_samples(focus),
    ]
    through = "" if subject.dim == 1 else f", along {frame.names[axis]} through the true optimum"
    return Plot(
        "curves",
        f"Functions that fit the samples{through}",
        "Where the realisations part, the function is not known. The band also holds any detail "
        "that the model takes for noise, which realisations leave out.",
        traces,
        {"xaxis": input_axis(frame, axis), "yaxis": marks.titled(frame.value_name)},
        "full",
    )
