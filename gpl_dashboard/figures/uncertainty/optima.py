"""How many optima there are, and where."""

import numpy as np

from gpl_dashboard.figures import marks, theme
from gpl_dashboard.figures.network_ground import compact, input_axis
from gpl_dashboard.figures.panels import Panel, Plot, Table
from gpl_dashboard.figures.uncertainty.focus import Focus
from gpl_dashboard.studies.uncertainty import tables
from gpl_dashboard.studies.uncertainty.places import NEARBY, optimum_chances
from gpl_dashboard.studies.uncertainty.tasks import counts_at, resolved_points


def panels(focus: Focus) -> list[Panel]:
    summary = Table(
        "summary",
        "What each sample size reveals",
        "Each row quotes the fit with the median resolution; coverage is over all the fits.",
        focus.result.table(tables.summary),
        help=tables.HELP,
    )
    return [_by_depth(focus), _map(focus), _by_fit(focus), summary]


def _by_depth(focus: Focus) -> Plot:
    fit, truth = focus.fit, focus.subject.truth
    ladder = truth["ladder"]
    low, middle, high = np.percentile(fit.record["depth_counts"], [5, 50, 95], axis=0)
    true_counts = counts_at(truth["depths"], ladder)
    most = max(high.max(), true_counts.max())
    foot, head = (0.7, 1.5 * most) if most > 200 else (0, 1.08 * most)
    edge = float(np.clip(fit.resolution, ladder[0], ladder[-1]))
    traces = [
        marks.band([ladder[0], edge], [foot] * 2, [head] * 2, "Unresolved", theme.GREY),
        marks.band(ladder, low, high, "5th to 95th percentile", marks.REALISATION),
        marks.line(ladder, middle, "Median realisation", marks.REALISATION),
        marks.line(ladder, true_counts, "Truth", marks.TRUTH, dash="dash"),
    ]
    scale = {"type": "log", "range": np.log10([foot, head])} if foot else {"range": [foot, head]}
    return Plot(
        "depth",
        "Optima against depth",
        "How many optima are at least this deep. In the grey region the model cannot tell an "
        "optimum from its own error, however narrow the band.",
        traces,
        {
            "xaxis": marks.titled(
                "Depth", type="log", range=np.log10(ladder[[0, -1]]), dtick=1, tickformat=".4~g"
            ),
            "yaxis": marks.titled("Optima at least this deep", **scale),
        },
        height=440,
    )


def _spanning(ticks: np.ndarray) -> dict[str, object]:
    return {"range": ticks[[0, -1]].tolist(), "showline": True, "mirror": True}


def _map(focus: Focus) -> Plot:
    subject, fit = focus.subject, focus.fit
    frame, network, axes = (
        subject.frame,
        subject.landscape.network,
        list(dict.fromkeys(focus.inputs)),
    )
    chances = optimum_chances([points[:, axes] for points in fit.optima()])
    ticks = frame.to_inputs(np.linspace(np.zeros(subject.dim), 1, len(chances))).T[axes]
    true_places = frame.to_inputs(resolved_points(network, fit.resolution)).T[axes]
    share = "Share of realisations"
    if subject.dim == 1:
        ground = marks.line(ticks[0], chances, share, marks.REALISATION) | {"fill": "tozeroy"}
        heights, y_axis = np.zeros(true_places.shape[1]), marks.titled(share, range=[-0.05, 1.05])
    else:
        ground = {
            "type": "heatmap",
            "x": compact(ticks[0]),
            "y": compact(ticks[1]),
            "z": np.ascontiguousarray(chances.T, dtype=np.float32),
            "zmin": 0,
            "zmax": 1,
            "zsmooth": "best",
            "colorscale": [
                [0, theme.translucent(theme.BLUE, 0)],
                [1, theme.translucent(theme.BLUE, 1)],
            ],
            "colorbar": {"thickness": 10, "outlinewidth": 0, "tickformat": ".0%"},
            "hovertemplate": "%{z:.0%} of realisations<extra></extra>",
        }
        heights, y_axis = true_places[1], input_axis(frame, axes[1]) | _spanning(ticks[1])
    style = {"size": 7, "line": {"color": theme.WHITE, "width": 1}}
    truth = marks.dots(true_places[0], heights, "True resolved optima", marks.TRUTH, **style)
    return Plot(
        "places",
        "Where optima probably are",
        f"The share of this fit's realisations with a resolved optimum within {NEARBY:.0%} of the "
        f"range{', ignoring the other inputs' if subject.dim > 2 else ''}.",
        [ground, truth | {"cliponaxis": False}],
        {
            "xaxis": input_axis(frame, axes[0]) | _spanning(ticks[0]),
            "yaxis": y_axis,
            "showlegend": True,
        },
        height=440,
    )


def _by_fit(focus: Focus) -> Plot:
    fits = focus.subject.sizes[focus.samples]
    numbers = np.array([fit.index + 1 for fit in fits])
    low, middle, high = np.array([fit.interval for fit in fits]).T
    bars = {"array": high - middle, "arrayminus": middle - low, "color": marks.REALISATION}
    clicks = {"customdata": (numbers - 1).tolist()}
    true_counts = [fit.true_count for fit in fits]
    dash = {"size": 18, "symbol": "line-ew", "line": {"color": marks.TRUTH, "width": 2}}
    chosen = [focus.fit.index + 1], [focus.fit.interval[1]]
    traces = [
        marks.dots(numbers, true_counts, "Truth at the fit's resolution", marks.TRUTH, **dash)
        | clicks,
        marks.dots(numbers, middle, "Realisations", marks.REALISATION, size=8)
        | {"error_y": bars}
        | clicks,
        marks.dots(*chosen, "On show", theme.SELECTED, size=16, symbol="circle-open"),
    ]
    return Plot(
        "intervals",
        f"Resolved optima in each fit on {focus.samples:,} samples",
        "The median with the 5th and 95th percentiles. Each fit has its own resolution, so its own "
        "true count. Click a fit to see it above.",
        traces,
        {
            "xaxis": marks.titled("Fit", dtick=1 + len(fits) // 40, showgrid=False),
            "yaxis": marks.titled("Resolved optima", rangemode="tozero"),
        },
        "full",
        height=300,
        selects={"fit": "customdata"},
    )
