"""Nearest neighbours and goodness of fit, problem by problem."""

import numpy as np
import pandas as pd

from gpl_dashboard.comparison.agreement import REAL_RATIO
from gpl_dashboard.comparison.goodness import POOR_R2
from gpl_dashboard.figures.compare.scene import Scene
from gpl_dashboard.figures.panels import Plot, Table
from gpl_dashboard.figures.theme import SELECTED

_FIT_COLUMNS = {
    "problem": ("Problem", f"✕ marks a poor fit, with R² below {POOR_R2:g}."),
    "samples": ("Samples", "The points that the model is fitted to."),
    "r2": ("R²", "The share of the variance explained on unseen points."),
    "nmse": ("NMSE", "Mean squared error over the product of the mean prediction and mean value."),
    "published_nmse": (
        "Published NMSE",
        "Saleem, Gallagher and Wood's, on 1,000 samples in 2-D and 2,500 in 5-D.",
    ),
    "rmse": ("RMSE", "Root mean squared error on unseen points, in the problem's units."),
    "log_likelihood": ("Log likelihood", "The marginal likelihood of the centred values."),
    "length_scale": ("Length scale", "As a share of each input's range."),
    "signal": ("Signal", "The prior's standard deviation, in the problem's units."),
    "noise": ("Noise", "The standard deviation of what the model leaves unexplained."),
}
_ACROSS = "Whether the difference is more than twice what resampling either problem gives."


def neighbours_table(scene: Scene) -> Table:
    """The selected problem's neighbours, or else everyone's nearest."""
    picture, problem = scene.picture, scene.problem
    names = np.array(scene.names)
    if problem is None:
        rows, others = np.array(scene.everyone), picture.neighbours[:, 0]
        table = pd.DataFrame({"Problem": names, "Nearest": names[others]}, scene.result.labels)
        title, reading = "Nearest neighbours", "Click a row to select its problem."
    else:
        others = picture.neighbours[problem]
        rows = np.full(len(others), problem)
        columns = {"Neighbour": names[others]}
        table = pd.DataFrame(columns, [scene.result.labels[other] for other in others])
        title, reading = f"Nearest to {names[problem]}", "Click a row to see both models."
    table["Divergence"] = picture.divergence[rows, others]
    if scene.view.view != "structure":
        with np.errstate(invalid="ignore"):
            table["% from means"] = 100 * picture.parts["means"][rows, others] / table["Divergence"]
        table["% from means"] = table["% from means"].round()
    if picture.excess is not None:
        excess = picture.excess[rows, others]
        table["Beyond resampling"] = np.select(
            [excess > REAL_RATIO, excess >= 0], ["yes", "no"], "not checked"
        )
    return Table(
        "neighbours",
        f"{title} in {scene.view.view}",
        reading,
        table,
        width="half" if scene.crowded else "full",
        help={"Beyond resampling": _ACROSS, "% from means": "The rest comes from the covariances."},
        selects="problem" if problem is None else "other",
        selected=scene.label(scene.pair[1]) if scene.pair else None,
    )


def fits_table(scene: Scene) -> Table:
    fits = scene.result.fits(scene.size).assign(problem=scene.names).drop(columns="poor")
    fits = fits.rename(columns={key: title for key, (title, _) in _FIT_COLUMNS.items()})
    return Table(
        "goodness",
        "Goodness of fit",
        f"Functions are judged on {scene.result.spec.test_points:,} further points"
        + ", and tables by leaving out each row in turn" * bool(scene.result.spec.tables)
        + ". Click a heading to sort, or a row to select.",
        fits.set_axis(scene.result.labels),
        help=dict(_FIT_COLUMNS.values()),
        selects="problem",
        selected=scene.label(scene.problem),
    )


def fits_plot(scene: Scene) -> Plot:
    sizes, traces = scene.result.sizes, []
    for rank, size in enumerate(sizes):
        r2 = scene.result.fits(size)["r2"].to_numpy()
        colours = [SELECTED if p in scene.selected else scene.colours[p] for p in scene.everyone]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{size:,} samples",
                "x": scene.marks,
                "y": np.maximum(r2, 0),
                "customdata": scene.result.labels,
                "hovertext": [f"R² = {value:.4g}" for value in r2],
                "hoverinfo": "x+text",
                "marker": {
                    "color": colours,
                    "opacity": (rank + 1) / len(sizes),
                    "size": [14 if p in scene.selected else 9 for p in scene.everyone],
                    "symbol": np.where(scene.result.poor(size), "x", "circle").tolist(),
                    "line": {"width": 0},
                },
            }
        )
    threshold = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": POOR_R2, "y1": POOR_R2}
    layout = {
        "xaxis": {
            "type": "category",
            "title": {"text": "Problem"},
            "tickfont": {"size": 10},
            "tickangle": -55,
        },
        "yaxis": {"title": {"text": "R² on unseen points"}, "range": [-0.05, 1.05]},
        "shapes": [threshold | {"line": {"dash": "dash", "width": 1}}],
    }
    return Plot(
        "r2",
        "How well each model predicts",
        "Below the dashed line a fit is poor, and marked ✕ everywhere. R² below 0 is drawn at 0.",
        traces,
        layout,
        width="full",
        height=460,
        selects={"problem": "customdata"},
    )
