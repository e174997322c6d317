import json

import igraph
import networkx as nx
import numpy as np
import pytest

from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.landscape.spec import LandscapeSpec
from gpl_dashboard.studies.spec import SpecError


def run(problem, threads=1, **settings):
    return execute.run(LandscapeSpec.build({"problem": problem, **settings}), threads=threads)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("problem", "interior", "nodes"),
    [
        ("schwefel", 49, 64),
        ("levy", 40, 48),
        ("griewank", 5, 7),
        ("styblinski-tang", 4, 4),
        ("rastrigin", 121, 121),
    ],
)
def test_published_counts(problem, interior, nodes, seed):
    found = run(problem, seed=seed).to_dict()
    assert (found["metrics"]["interior_nodes"], found["metrics"]["nodes"]) == (interior, nodes)
    assert found["complete"]
    assert not found["warnings"]


@pytest.mark.parametrize(("number", "peaks"), [(1, 2), (2, 5), (4, 4), (5, 2), (7, 36), (10, 12)])
def test_niching_problems_have_their_published_global_maxima(number, peaks):
    found = run(f"cec2013:{number}", starts=300, escapes=10).to_dict()
    assert found["metrics"]["global_nodes"] == peaks
    values = [optimum["f"] for optimum in found["optima"]]
    assert values == sorted(values, reverse=True)


RIPPLES = "{0}^2+{1}^2-10*cos(3*{0})-10*cos(3*{1})"


@pytest.mark.parametrize(
    ("x", "bounds", "y", "scale", "maximise"),
    [
        ("(x{}/1000)", "-5000:5000", "{}", 1, False),
        ("(x{}-1000)", "995:1005", "{}", 1, False),
        ("x{}", "-5:5", "1e-6*({})", 1e-6, False),
        ("x{}", "-5:5", "1e150*({})", 1e150, False),
        ("x{}", "-5:5", "1e6+{}", 1, False),
        ("x{}", "-5:5", "-({})", 1, True),
    ],
)
def test_units_and_direction_leave_the_network_the_same(x, bounds, y, scale, maximise):
    plain = run("formula:" + RIPPLES.format("x1", "x2"), bounds="-5:5", starts=1000)
    formula = y.format(RIPPLES.format(x.format(1), x.format(2)))
    other = run(f"formula:{formula}", bounds=bounds, maximise=maximise, starts=1000)
    for name in ("basins", "sources", "targets", "weights", "on_boundary", "plateau"):
        np.testing.assert_array_equal(getattr(other.network, name), getattr(plain.network, name))
    np.testing.assert_allclose(other.network.points, plain.network.points, atol=1e-5)
    np.testing.assert_allclose(other.network.depths, scale * plain.network.depths, rtol=1e-6)
    assert other.metrics == pytest.approx(plain.metrics)


def test_values_over_many_decades_keep_their_optima_apart():
    ripples = RIPPLES.format("x1", "x2")
    plain, steep = (
        run(f"formula:{f}", bounds="-5:5", starts=500) for f in (ripples, f"exp({ripples})")
    )
    np.testing.assert_allclose(steep.network.points, plain.network.points, atol=1e-6)
    assert steep.metrics["global_nodes"] == 1


def test_a_constant_has_one_node_and_null_metrics():
    found = json.loads(
        json.dumps(run("rastrigin-to-flat:11", starts=500).to_dict(), allow_nan=False)
    )
    assert [(o["f"], o["basin"], o["depth"]) for o in found["optima"]] == [(0, 1, 0)]
    assert found["edges"] == [{"source": 0, "target": 0, "weight": 1}]
    assert found["metrics"]["density"] is None


def test_ripples_finer_than_the_simplex_are_still_found():
    # The slope 2x - 50 sin(500x) rises through zero once in each period.
    result = run("formula:x1^2+0.1*cos(500*x1)", bounds="-5:5", starts=300, escapes=2)
    assert result.metrics["interior_nodes"] == round(10 * 500 / (2 * np.pi))


def test_a_fine_lattice_of_equal_optima_is_no_plateau():
    line = run("formula:sin(1000*x1)", bounds="-5:5", starts=300, escapes=2)
    assert line.metrics["interior_nodes"] == round(10 * 1000 / (2 * np.pi))
    plane = run("formula:sin(1000*x1)+sin(1000*x2)", bounds="-5:5", starts=300, node_limit=10)
    # Among 2.5 million optima, no two starts should share a node.
    assert plane.network.hits.max() == 1
    assert plane.network.unconverged < 15
    assert not plane.network.plateau.any()
    stripes = run("formula:sin(1000*x1)+0*x2", bounds="-5:5", starts=60, node_limit=10)
    assert len(stripes.network) > 50
    assert not stripes.record["complete"]


def test_optima_too_close_to_tell_apart_give_no_firm_count():
    result = run("formula:sin(3000*x1)", bounds="-5:5", starts=300, escapes=2)
    assert "at least" in result.summary()[0]
    assert len(result.network) < 10 * 3000 / (2 * np.pi)


def test_optima_too_close_for_the_grid_are_told_apart():
    # Each of Alpine's two terms has eight zeros, two of them 0.1 apart.
    assert run("alpine", starts=3000).metrics["global_nodes"] == 64


def test_optima_finer_than_the_grid_give_no_firm_count():
    # A dense search along each input of this separable function finds 1,120.
    result = run("bbob:4:1", starts=1000, escapes=1)
    assert "at least" in result.summary()[0]
    assert 1050 < len(result.network) <= 1120


def test_a_count_that_is_out_of_reach_is_not_offered_as_the_truth():
    result = run("rastrigin", dim=5, starts=50, escapes=5, node_limit=50)
    assert "at least" in result.summary()[0]
    assert "node limit" in result.warnings()[0]
    assert result.to_dict()["metrics"]["funnels"] is None


def test_a_noisy_function_gets_no_confident_count():
    random = np.random.default_rng(0)
    noisy = PythonFunction(lambda x: x @ x + random.normal())
    result = run(noisy, bounds="-5:5", dim=3, starts=20, escapes=2)
    assert not result.to_dict()["complete"]
    assert len(result.network) <= 2
    assert any("did not confirm" in warning for warning in result.warnings())


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("log(x1^2+x2^2)", "unbounded"),
        ("sqrt(x1)+x2^2", "undefined"),
        ("floor(x1)", "9 flat shelves"),
    ],
)
def test_awkward_functions_are_explained(formula, words):
    result = run(f"formula:{formula}", bounds="-5:4.9", starts=300)
    assert words in " ".join(result.summary() + result.warnings())


def test_paper_preset_repeats_each_start_count_whatever_the_threads():
    settings = {"preset": "paper", "starts": 500, "repeats": 2, "start_counts": "20,400"}
    one, two = (run("schwefel", threads, **settings).to_dict() for threads in (1, 2))
    assert one | {"seconds": 0} == two | {"seconds": 0}
    assert (one["settings"]["edge_rule"], one["settings"]["simplex"]) == ("pivot", "coordinate")
    assert [row["starts"] for row in one["repeats"]] == [20, 20, 400, 400]
    assert one["repeats"][0]["unseen"] > one["repeats"][2]["unseen"]
    assert one["repeats"][2] != one["repeats"][3] | {"repeat": 1}


def test_graphml_reads_back(tmp_path):
    result, path = run("griewank", starts=300), tmp_path / "network.graphml"
    nx.write_graphml(result.graphs()["network"], path)
    graph = nx.read_graphml(path)
    assert graph.nodes["0"]["global"] is True
    assert graph.nodes["3"]["x1"] == result.tables()["optima"]["x1"][3]
    assert igraph.Graph.Read_GraphML(str(path)).strength(
        mode="out", weights="weight"
    ) == pytest.approx([1] * 7)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"problem": "bbob:1-3"}, "problem"),
        ({"problem": "levi"}, "problem"),
        ({"problem": "cec2013:20"}, "problem"),
        ({"problem": "levy", "dim": 11}, "dim"),
        ({"problem": "levy", "starts": 0}, "starts"),
        ({"problem": "formula:x1"}, "bounds"),
        ({"problem": "levy", "escapes": 1000, "node_limit": 20_000}, "node_limit"),
    ],
)
def test_bad_settings_name_their_field(settings, field):
    with pytest.raises(SpecError) as refusal:
        LandscapeSpec.build(settings)
    assert list(refusal.value.messages) == [field]
