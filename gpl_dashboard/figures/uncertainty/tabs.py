"""The Uncertainty study's tabs."""

from gpl_dashboard.figures.panels import Tab
from gpl_dashboard.figures.uncertainty import landscapes, metrics, models, optima
from gpl_dashboard.figures.uncertainty.focus import Focus, UncertaintyView
from gpl_dashboard.figures.violins import group_choice
from gpl_dashboard.studies.uncertainty.result import UncertaintyResult


def tabs(result: UncertaintyResult, view: UncertaintyView) -> list[Tab]:
    focus, group = Focus(result, view), group_choice("metrics", view.metrics)
    return [
        Tab(
            "landscapes",
            "Landscapes",
            lambda: landscapes.panels(focus),
            focus.controls("samples", "fit", "realisation", "optima", "first_input"),
        ),
        Tab(
            "optima",
            "Optima",
            lambda: optima.panels(focus),
            focus.controls("samples", "fit", "first_input", "second_input"),
        ),
        Tab(
            "metrics",
            "Metrics",
            lambda: metrics.violins(focus, group.value),
            [*focus.controls(), group],
        ),
        Tab("variance", "Variance", lambda: metrics.variance(focus), focus.controls("samples")),
        Tab("models", "Models", lambda: models.panels(focus), focus.controls()),
    ]
