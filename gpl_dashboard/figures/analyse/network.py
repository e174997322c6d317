"""The networks of the model's mean and of its realisations."""

import numpy as np

from gpl_dashboard.figures.analyse.marks import evaluated
from gpl_dashboard.figures.network_ground import Shading
from gpl_dashboard.figures.networks import funnel_plot, network_plot
from gpl_dashboard.figures.panels import Note, Panel
from gpl_dashboard.figures.violins import Metrics, metric_violins
from gpl_dashboard.studies.analyse.result import AnalyseResult
from gpl_dashboard.studies.networks import from_record

_CUT_SHORT = (
    " Where the node limit cut a network short, its counts are lower bounds and its other metrics "
    "describe only the part that was found. The limit is under More settings."
)


def panels(result: AnalyseResult, realisation: int, group: str) -> list[Panel]:
    mean, drawn, frame = result.part("mean"), result.realised_networks, result.frame
    shading = Shading.of(mean["grid"]) if "grid" in mean else None
    records = {"mean": ("The model's mean", mean)}
    if drawn:
        title = f"Realisation {realisation + 1} of {len(drawn)}"
        extent = ", cut short at the node limit" if result.truncated[realisation] else ""
        records["realisation"] = (title + extent, drawn[realisation])
    shown: list[Panel] = [
        network_plot(
            f"network-{key}",
            title,
            from_record(record["network"]),
            frame,
            record.get("grid"),
            shading=shading,
            underlay=evaluated(result),
        )
        for key, (title, record) in records.items()
    ]
    if not drawn:
        return [*shown, funnel_plot("funnels", "Its funnels", from_record(mean["network"]), frame)]
    bounds = _CUT_SHORT if any(result.truncated) else ""
    caution = Note(
        "Realisations can have shallow optima that the data neither show nor rule out. Trust the "
        f"count of resolved optima, which are deeper than {result.resolution:.3g}.{bounds}"
    )
    # Lower bounds must not share a violin with true counts.
    metrics = {
        f"{len(rows)} {'cut short' if cut else 'whole'}": rows.to_dict("list")
        for cut, rows in result.metrics.groupby(np.array(result.truncated))
    }
    marked: Metrics = mean["metrics"]
    means = dict.fromkeys(metrics, marked)
    return [*shown, caution, *metric_violins(group, metrics, "Networks", means=means)]
