"""The networks' metrics over all the realisations."""

import numpy as np

from gpl_dashboard.figures import marks, theme
from gpl_dashboard.figures.panels import Note, Panel, Plot, Table
from gpl_dashboard.figures.uncertainty.focus import Focus
from gpl_dashboard.figures.violins import metric_violins
from gpl_dashboard.studies.measures import MEASURES
from gpl_dashboard.studies.uncertainty import tables


def violins(focus: Focus, group: str) -> list[Panel]:
    subject = focus.subject
    keys = [key for key in subject.fits[0].record["metrics"] if key in MEASURES]
    drawn, truth, means = (
        {f"{size:,}": {key: read(size, key) for key in keys} for size in subject.sizes}
        for read in (subject.values, subject.true_value, subject.mean_values)
    )
    caution = Note(
        "A narrow violin shows that the realisations agree, not that they are right. Every metric "
        "but the resolved optima also counts ripples that the samples cannot support."
    )
    return [caution, *metric_violins(group, drawn, "Samples", truth=truth, means=means)]


def variance(focus: Focus) -> list[Panel]:
    rows = tables.metrics_at(focus.subject, focus.samples).drop(columns="samples")
    rows["metric"] = [MEASURES[key].label if key in MEASURES else key for key in rows["metric"]]
    title = f"Every metric with {focus.samples:,} samples"
    table = Table(
        "metrics", title, "Percentiles are over all realisations.", rows, help=tables.HELP
    )
    variances = rows[["sd_fits", "sd_realisations"]].to_numpy() ** 2
    varies = variances.sum(axis=1) > 0
    if not varies.any():
        reason = "No metric varies at this sample size."
        if np.isnan(variances.sum(axis=1)).all():
            reason = "Splitting the variance takes at least two fits of two realisations."
        return [Note(reason, "Where the variance comes from"), table]
    shares = variances[varies] / variances[varies].sum(axis=1, keepdims=True)
    sources = {"Between fits": theme.ORANGE, "Between realisations of one fit": theme.BLUE}
    traces = [
        {"type": "bar", "orientation": "h", "name": name, "marker": {"color": colour}}
        | {"x": share.tolist(), "y": rows["metric"][varies].tolist(), "xhoverformat": ".0%"}
        for (name, colour), share in zip(sources.items(), shares.T, strict=True)
    ]
    layout = {
        "xaxis": marks.titled("Share of the variance", tickformat=".0%", range=[0, 1]),
        "yaxis": marks.titled("Metric", autorange="reversed", dtick=1),
        "barmode": "stack",
        "legend": {"traceorder": "normal"},
    }
    plot = Plot(
        "variance",
        "Where the variance comes from",
        "Variance between fits depends on which points were sampled, and one fit's realisations "
        "cannot show it. Metrics that do not vary are left out.",
        traces,
        layout,
        "full",
        height=120 + 20 * int(varies.sum()),
    )
    return [plot, table]
