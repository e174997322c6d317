"""Analyse's findings in the order that they should be read."""

from functools import partial

from gpl_dashboard.figures.analyse import inputs, network, optima, outlook, verdict
from gpl_dashboard.figures.panels import Choice, Note, Panel, Slider, Tab, View
from gpl_dashboard.figures.violins import group_choice
from gpl_dashboard.studies.analyse.result import AnalyseResult


class AnalyseView(View):
    optimum: int = 0
    realisation: int = 0
    metrics: str = ""


def _pending() -> list[Panel]:
    return [Note("This part is not computed yet.")]


def tabs(result: AnalyseResult, view: AnalyseView) -> list[Tab]:
    def tab(key: str, label: str, part: str, panels: partial, *controls: Choice | Slider) -> Tab:
        return Tab(key, label, panels, controls) if result.part(part) else Tab(key, label, _pending)

    first = Tab("verdict", "Verdict", partial(verdict.panels, result))
    last = [
        tab("next", "Next designs", "next", partial(outlook.next_designs, result)),
        tab("similar", "Similar problems", "similar", partial(outlook.similar, result)),
    ]
    if not result.trusted:
        return [first, *last]

    count = len(result.part("candidates").get("designs", ()))
    optimum = max(0, min(view.optimum, count - 1))
    through = Choice("optimum", "Through", {n: f"Optimum {n + 1}" for n in range(count)}, optimum)
    drawn = len(result.realised_networks)
    realisation = max(0, min(view.realisation, drawn - 1))
    slider = Slider(
        "realisation", "Realisation", {n: str(n + 1) for n in range(drawn)}, realisation
    )
    group = group_choice("metrics", view.metrics)
    networks = partial(network.panels, result, realisation, group.value)
    return [
        first,
        tab("optima", "Optima", "candidates", partial(optima.panels, result, optimum)),
        tab(
            "network", "Network", "mean", networks, *[slider] * (drawn > 1), *[group] * (drawn > 0)
        ),
        tab("inputs", "Inputs", "candidates", partial(inputs.panels, result, optimum), through),
        *last,
    ]
