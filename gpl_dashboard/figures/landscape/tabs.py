"""The Landscape study's tabs."""

from dataclasses import replace
from functools import partial
from math import isnan

from gpl_dashboard.figures.landscape import convergence, maps, selection
from gpl_dashboard.figures.landscape.view import LandscapeView
from gpl_dashboard.figures.networks import depth_slider, funnel_plot
from gpl_dashboard.figures.panels import Choice, Control, Fact, Facts, Panel, Tab
from gpl_dashboard.lon.metrics import METRICS
from gpl_dashboard.studies.landscape.result import LandscapeResult

_GROUNDS = {"contour": "Contours", "basins": "Basins", "surface": "3-D surface"}


def tabs(result: LandscapeResult, view: LandscapeView) -> list[Tab]:
    network = result.network
    slider = depth_slider("min_depth", network, result.frame, view.min_depth)
    grounds = {1: {"contour": "Curve", "basins": "Basins"}, 2: _GROUNDS}.get(network.dim, {})
    view = view.model_copy(
        update={
            "optimum": view.optimum if view.optimum in range(len(network)) else None,
            "min_depth": slider.value,
            "ground": view.ground if view.ground in grounds else "contour",
        }
    )
    depth: list[Control] = [slider] if len(slider.steps) > 1 else []
    ground: list[Control] = [Choice("ground", "Show", grounds, view.ground)] if grounds else []
    found = [
        Tab("network", "Network", partial(_network, result, view), [*ground, *depth]),
        Tab("funnels", "Funnels", partial(_funnels, result, view), depth),
        Tab("metrics", "Metrics", partial(_metrics, result)),
        convergence.tab(result, view),
    ]
    if network.dim > 2:
        found.insert(1, selection.slices_tab(result, view))
    return found


def _network(result: LandscapeResult, view: LandscapeView) -> list[Panel]:
    return [
        replace(maps.network_map(result, view), width="two-thirds", height=620),
        selection.details(result, view),
        selection.optima(result, view),
    ]


def _funnels(result: LandscapeResult, view: LandscapeView) -> list[Panel]:
    plot = funnel_plot(
        "funnels",
        "Funnels",
        result.network,
        result.frame,
        min_depth=view.min_depth,
        selected=view.optimum,
        selects="optimum",
        width="two-thirds",
        height=620,
    )
    return [plot, selection.details(result, view)]


def _metrics(result: LandscapeResult) -> list[Panel]:
    groups: dict[str, list[Fact]] = {}
    for key, metric in METRICS.items():
        value = result.metrics.get(key, float("nan"))
        text = "–" if isnan(value) else f"{value:,}" if isinstance(value, int) else f"{value:.3g}"
        groups.setdefault(metric.group, []).append(Fact(metric.label, text, metric.definition))
    network = result.network
    groups["How the network was built"] = [
        Fact("Starts", f"{network.starts:,}", "Descents that looked for optima."),
        Fact(
            "Unconverged", f"{network.unconverged:,}", "Starts that reached no confirmed optimum."
        ),
        Fact("Edge rule", result.spec.edge_rule, "How moves between optima were made."),
        Fact("Moves per optimum", f"{network.escapes:,}", "Descents tried from each optimum."),
        Fact("Step", f"{network.step:.3g}", "A move's reach, as a share of each input's range."),
    ]
    return [Facts(title, facts) for title, facts in groups.items()]
