from functools import cache

import numpy as np
import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from gpl_dashboard.figures.catalogue import tabs
from gpl_dashboard.figures.network_ground import Shading
from gpl_dashboard.figures.networks import network_plot
from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.landscape.spec import LandscapeSpec
from gpl_dashboard.studies.networks import Frame


@cache
def run(problem, **settings):
    return execute.run(
        LandscapeSpec.build({"problem": problem, "starts": 200, "escapes": 20} | settings)
    )


def panels(result, key, **view):
    return next(tab for tab in tabs(result, view) if tab.key == key).panels()


def nodes_in(plot):
    return {node for trace in plot.traces for node in trace.get("customdata", [])}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("problem", "settings"),
    [
        ("levy", {"dim": 1}),
        ("griewank", {"repeats": 2, "start_counts": "20,50"}),
        ("styblinski-tang", {"dim": 3}),
        ("sphere", {"dim": 4}),
        ("rastrigin-to-flat:11", {}),
        ("formula:1e12+sqrt(x1)*sin(x2)", {"bounds": "-5:5", "maximise": True}),
        ("formula:exp(9*x1^2)+x2^2", {"bounds": "-5:5"}),
    ],
)
def test_every_tab_draws_for_any_view(problem, settings):
    wild = {"optimum": 10**9, "min_depth": 1e300, "across": -4, "up": 0, "metric_group": "?"}
    for view in ({}, {"ground": "basins", "optimum": 0}, {"ground": "surface"} | wild):
        shown = [panel for tab in tabs(run(problem, **settings), view) for panel in tab.panels()]
        plots = [panel for panel in shown if isinstance(panel, Plot)]
        assert len({plot.key for plot in plots}) == len(plots) >= 4
        # Plotly's own validation catches a misspelt property, which a browser would ignore.
        for plot in plots[:6]:
            go.Figure(list(plot.traces), plot.layout)


def test_the_depth_slider_hides_the_same_optima_in_plot_and_table():
    result = run("levy")
    steps = list(tabs(result, {})[0].controls[-1].steps)
    cut = steps[len(steps) // 2]
    plot, _, table = panels(result, "network", min_depth=cut)
    deep = set(np.flatnonzero(result.network.depths >= cut))
    assert nodes_in(plot) == set(table.rows.index) == deep
    assert 1 < len(deep) < 48
    assert f"{48 - len(deep)} shallower" in plot.reading


def test_thousands_of_optima_are_thinned_and_the_plot_says_so():
    result = run("ackley")
    last = len(result.network) - 1
    assert last > 4000
    for key in ("network", "funnels"):
        plot = panels(result, key, optimum=last)[0]
        assert {0, last} <= nodes_in(plot)
        assert f"{len(result.network) - len(nodes_in(plot)):,} are left out" in plot.reading
        assert len(to_json_plotly(list(plot.traces))) < 2e6


def test_a_slice_passes_through_the_selected_optimum():
    result = run("styblinski-tang", dim=3)
    line, marker = panels(result, "slices", optimum=7)[-1].traces
    value = result.network.costs[7]
    assert marker["y"] == [value]
    assert np.interp(marker["x"][0], line["x"], line["y"]) == pytest.approx(value, abs=0.01)


@pytest.mark.parametrize(
    "costs", [np.linspace(-3, 1700, 99), np.geomspace(3, 1e9, 99), 1e9 + np.linspace(0, 1, 99)]
)
def test_colour_bar_labels_sit_at_their_values(costs):
    shading = Shading.of(costs)
    ticks = shading.ticks(Frame(["x"], np.asarray, np.negative))
    labelled = -np.array([float(text.replace(",", "")) for text in ticks["ticktext"]])
    assert len(labelled) >= 3
    np.testing.assert_allclose(shading.shades(labelled), ticks["tickvals"], atol=0.002)


def test_users_names_stay_text():
    frame = Frame(['<a href="x">y</a>', "%{x}"], np.asarray, np.asarray, "<i>f</i>")
    result = run("levy")
    plot = network_plot("key", "Title", result.network, frame, result.record["grid"])
    text = repr((plot.traces, plot.layout))
    assert "&lt;a href" in text
    assert not any(markup in text for markup in ("<a ", "<i>", "%{x}"))
