"""The networks of the model's mean and of its realisations."""

from gpl_dashboard.figures.analyse.marks import evaluated
from gpl_dashboard.figures.network_ground import Shading
from gpl_dashboard.figures.networks import funnel_plot, network_plot
from gpl_dashboard.figures.panels import Note, Panel
from gpl_dashboard.figures.violins import metric_violins
from gpl_dashboard.studies.analyse.result import AnalyseResult
from gpl_dashboard.studies.networks import from_record


def panels(result: AnalyseResult, realisation: int, group: str) -> list[Panel]:
    mean, drawn, frame = result.part("mean"), result.realised_networks, result.frame
    shading = Shading.of(mean["grid"]) if "grid" in mean else None
    records = {"mean": ("The model's mean", mean)}
    if drawn:
        records["realisation"] = (
            f"Realisation {realisation + 1} of {len(drawn)}",
            drawn[realisation],
        )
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
    caution = Note(
        "Realisations can have shallow optima that the data neither show nor rule out. Trust the "
        f"count of resolved optima, which are deeper than {result.resolution:.3g}."
    )
    label = str(len(result.dataset.designs))
    metrics = {label: result.metrics.to_dict("list")}
    return [
        *shown,
        caution,
        *metric_violins(group, metrics, "Designs", means={label: mean["metrics"]}),
    ]
