"""What is measured on the networks of realisations."""

from dataclasses import dataclass

from gpl_dashboard.lon.metrics import METRICS, SIZE


@dataclass(frozen=True)
class Measure:
    label: str
    definition: str
    group: str


MEASURES = {
    "resolved_nodes": Measure(
        "Resolved optima",
        "Optima at least as deep as the fit's resolution, and always the best one. "
        "This is the count to trust.",
        SIZE,
    ),
    **{key: Measure(each.label, each.definition, each.group) for key, each in METRICS.items()},
}
