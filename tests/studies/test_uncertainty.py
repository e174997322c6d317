import json
import re
from functools import cache

import numpy as np
import pytest
from sklearn import metrics

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.figures.uncertainty.tabs import UncertaintyView, tabs
from gpl_dashboard.lon.metrics import measure
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.studies import catalogue, execute
from gpl_dashboard.studies.spec import SpecError
from gpl_dashboard.studies.uncertainty.accuracy import errors_of
from gpl_dashboard.studies.uncertainty.places import optimum_chances
from gpl_dashboard.studies.uncertainty.spec import UncertaintySpec
from gpl_dashboard.studies.uncertainty.subject import landscape_of, split_variance
from gpl_dashboard.studies.uncertainty.wording import rounded

SMALL = {"samples": 40, "fits": 1, "realisations": 4, "starts": 500, "escapes": 10}
WAVY = "(sin(3*x1) + sin(2*x2) + x1*x2/10)"


def spec_of(*problems, **settings):
    return UncertaintySpec.build(SMALL | {"problems": problems} | settings)


@cache
def study(*problems, **settings):
    return execute.run(spec_of(*problems, **settings), threads=1)


def first_fit(result):
    return result.to_dict()["problems"][0]["sizes"][0]["fits"][0]


def plots(result, **view):
    panels = (panel for tab in tabs(result, UncertaintyView(**view)) for panel in tab.panels())
    return {panel.key: panel for panel in panels if isinstance(panel, Plot)}


@pytest.mark.parametrize(
    ("name", "interior"),
    [("levy", 40), ("griewank", 5), ("styblinski-tang", 4), ("rastrigin", 121)],
)
def test_100_samples_recover_the_published_optima(name, interior):
    fit = first_fit(study(name, samples=100, starts=10_000, realisations=3))
    assert np.median(fit["metrics"]["interior_nodes"]) == pytest.approx(interior, rel=0.05)
    assert np.median(fit["metrics"]["resolved_nodes"]) == fit["true_resolved_nodes"]


def test_the_papers_preset_fits_well():
    result = study("schwefel", preset="paper", samples=400, fits=3, realisations=1)
    assert (result.spec.edge_rule, result.spec.simplex) == ("pivot", "coordinate")
    assert first_fit(result)["kernel"] in ("rbf", "matern32")
    # The paper's figure is a mean too: a 70/30 split sometimes picks the worse kernel.
    assert result.tables()["errors"]["r2"].item() > 0.96


def test_the_headline_quotes_the_resolved_count_where_the_raw_one_is_wrong():
    result = study("levy", samples=100, kernel="matern32", starts=3000, realisations=10)
    fit = first_fit(result)
    count = re.fullmatch(
        r"About (\d+) optim\w+( \(\d+–\d+\))? deeper than [\d.]+; shallower ones cannot be seen "
        r"with 100 samples\.",
        result.summary()[0],
    )[1]
    assert int(count) == round(np.median(fit["metrics"]["resolved_nodes"]))
    assert int(count) == pytest.approx(fit["true_resolved_nodes"], abs=2)
    assert int(count) < np.median(fit["metrics"]["nodes"]) / 3


def test_a_model_that_has_learnt_nothing_claims_no_count():
    result = study("cec2013:7", samples=12, realisations=2)
    assert result.summary()[0].startswith("The optima cannot be counted with 12 samples")
    assert "under half" in result.warnings()[0]


def test_a_count_that_the_search_cuts_short_is_a_lower_bound():
    result = study("rastrigin", samples=100, starts=30, node_limit=10, realisations=2)
    assert re.match(r"At least [12]\d optima deeper than", result.summary()[0])


def test_the_band_holds_a_function_that_the_model_takes_for_noise():
    result = study("formula:x1 + sin(300*x1)", dim=1, bounds="0:9", kernel="linear", starts=50)
    curves = {trace["name"]: trace["y"] for trace in plots(result)["curves"].traces}
    low, high = np.split(curves["95% band"], 2)
    assert np.mean((low < curves["Truth"]) & (curves["Truth"] < high[::-1])) > 0.9


def test_json_has_the_promised_shape_for_several_problems_and_sizes():
    found = study("branin", "himmelblau", samples=(30, 20), fits=2).to_dict()
    json.dumps(found, allow_nan=False)
    assert [problem["name"] for problem in found["problems"]] == ["branin", "himmelblau"]
    assert [problem["truth"]["nodes"] for problem in found["problems"]] == [3, 4]
    for problem in found["problems"]:
        assert [size["samples"] for size in problem["sizes"]] == [20, 30]
        first, second = problem["sizes"][0]["fits"]
        assert first["resolution"] != second["resolution"]
        assert first["metrics"].keys() == problem["truth"].keys() | {"resolved_nodes"}
        assert {len(values) for values in first["metrics"].values()} == {4}


def test_a_realisation_drawn_again_is_the_one_that_was_measured():
    fit = study("schwefel").subjects[0].fits[0]
    measured = {key: values[2] for key, values in fit.record["metrics"].items()}
    assert len(set(fit.record["metrics"]["edges"])) > 1
    again = measure(landscape_of(fit, 2).network)
    assert again == pytest.approx({key: measured[key] for key in again}, nan_ok=True)


def test_units_and_direction_change_no_count():
    usual = first_fit(study(f"formula:{WAVY}", bounds="0:4", samples=60))
    stretched = re.sub(r"x\d", r"((\g<0> - 7000) / 1000)", WAVY)
    other = study(f"formula:5 - 1e-6 * {stretched}", bounds="7000:11000", maximise=True, samples=60)
    for key in ("nodes", "resolved_nodes", "edges"):
        assert first_fit(other)["metrics"][key] == usual["metrics"][key]
    assert first_fit(other)["resolution"] == pytest.approx(1e-6 * usual["resolution"], rel=0.01)
    assert first_fit(other)["length_scales"] == pytest.approx(
        1000 * np.array(usual["length_scales"]), rel=0.01
    )
    assert other.graphs()["mean"].nodes[0]["f"] > 5


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_a_constant_has_one_node_and_no_r2(dim):
    result = study("formula:7", bounds="0:1", dim=dim, starts=30, realisations=2)
    fit = first_fit(result)
    assert fit["metrics"]["nodes"] == fit["metrics"]["resolved_nodes"] == [1, 1]
    assert fit["r2"] is None
    assert "same value" in result.summary()[0]
    assert "depth" in plots(result)


@pytest.mark.parametrize(("dim", "optima"), [(1, 2), (4, 16)])
def test_other_dimensions(dim, optima):
    result = study("styblinski-tang", dim=dim, samples=20 * dim, starts=200, realisations=2)
    assert first_fit(result)["metrics"]["resolved_nodes"] == [optima] * 2
    curves = {trace["name"]: trace for trace in plots(result, first_input=9)["curves"].traces}
    assert curves["Realisation 1"]["y"] == pytest.approx(curves["Truth"]["y"], abs=1)


def test_a_python_function_is_not_needed_for_drawing():
    calls = []

    def bowl(x):
        calls.append(x)
        return float((x[0] - 0.3) ** 2)

    result = execute.run(spec_of(PythonFunction(bowl), bounds="0:1", dim=1, starts=20))
    calls.clear()
    assert plots(result)["truth"].traces
    assert not calls


def test_sizes_fill_in_evenly_and_partial_results_draw():
    result = study("branin", "himmelblau", samples=(30, 20), fits=2)
    names = [task.name for task in catalogue.plan(result.spec)]
    assert [name[-1] for name in names if name.startswith("fit")] == [*"00001111"]
    for count in (2, 3, 8):
        done = {name: result.records[name] for name in names[:count]}
        partial = catalogue.assemble(result.spec, done)
        assert partial.ready == (count > 2)
        if partial.ready:
            assert "violin-nodes" in plots(partial, problem=1, samples=20, fit=1)


def test_more_fits_reuse_the_earlier_ones():
    few, more = ({task.key for task in catalogue.plan(spec_of("levy", fits=n))} for n in (2, 5))
    assert few < more


def test_threads_change_no_number():
    result = study("branin", "himmelblau", samples=(30, 20), fits=2)
    assert execute.run(result.spec, threads=3).to_dict()["problems"] == result.to_dict()["problems"]


def test_violins_mark_the_truth_and_the_mean():
    result = study("schwefel")
    fit, traces = first_fit(result), plots(result)["violin-nodes"].traces
    values, truth, mean = (list(trace["y"]) for trace in traces)
    assert values == fit["metrics"]["nodes"]
    assert set(truth) == {result.to_dict()["problems"][0]["truth"]["nodes"]}
    assert mean == [fit["mean_metrics"]["nodes"]]


@pytest.mark.parametrize(
    ("problem", "settings", "field"),
    [
        ("nonesuch", {}, "problems"),
        ("cec2013:20", {}, "problems"),
        ("bbob:1-24:1-3", {}, "problems"),
        ("levy", {"dim": 11}, "dim"),
        ("levy", {"samples": "50,5001"}, "samples"),
        ("levy", {"kernel": "periodic"}, "kernel"),
        ("bbob:1-24:1", {"samples": "50,100", "fits": 200}, "fits"),
    ],
)
def test_bad_settings_are_refused_by_field(problem, settings, field):
    with pytest.raises(SpecError) as caught:
        spec_of(problem, **settings)
    assert list(caught.value.messages) == [field]


def test_an_undefined_function_is_refused_with_the_place():
    with pytest.raises(InputError, match=r"undefined \(NaN\) at x = \(-"):
        study("formula:sqrt(x1)", bounds="-1:1")


def test_errors_agree_with_scikit_learn():
    actual, predicted = np.random.default_rng(0).normal(3, 1, (2, 50))
    rmse = metrics.root_mean_squared_error(actual, predicted)
    assert errors_of(predicted, actual) == pytest.approx(
        {
            "rmse": rmse,
            "relative_rmse": rmse / actual.std(),
            "mape": 100 * metrics.mean_absolute_percentage_error(actual, predicted),
            "mae": metrics.mean_absolute_error(actual, predicted),
            "r2": metrics.r2_score(actual, predicted),
        }
    )


def test_the_variance_split_recovers_known_parts():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 1, (2000, 1)) + rng.normal(0, 3, (2000, 6))
    values[rng.random(values.shape) < 0.2] = np.nan
    assert split_variance(values) == pytest.approx((1, 9), rel=0.15)
    assert np.isnan(split_variance(values[:1])[0])
    assert split_variance(np.array([[0.3, 0.1 + 0.2]] * 2)) == (0, 0)


def test_the_map_counts_each_realisation_once():
    twins, corner = np.array([[0.25, 0.75], [0.26, 0.75]]), np.array([[0.0, 0.0]])
    chances = optimum_chances([twins, twins, twins, corner])
    last = len(chances) - 1
    assert chances[last // 4, 3 * last // 4] == chances.max() == 0.75
    assert (chances[0, 0], chances[3 * last // 4, last // 4]) == (0.25, 0)


def test_depths_are_quoted_to_two_figures():
    assert [*map(rounded, (163.2, 0.0123, 45_678, 3.2e-9))] == ["160", "0.012", "46,000", "3.2e-09"]
