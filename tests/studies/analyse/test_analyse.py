import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import r2_score

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures.analyse.tabs import AnalyseView, tabs
from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.figures.table_text import as_csv
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.loading import load
from gpl_dashboard.studies import catalogue, execute
from gpl_dashboard.studies.analyse import validation
from gpl_dashboard.studies.analyse.scales import plausible_scales
from gpl_dashboard.studies.analyse.spec import AnalyseSpec
from gpl_dashboard.studies.analyse.surrogate import Z90, fit_surrogate

HIMMELBLAU_OPTIMA = [[3, 2], [-2.805, 3.131], [-3.779, -3.283], [3.584, -1.848]]
LINK, FORMULA = '<a href="x">y</a>', "=1+1"


def spec_for(columns, direction="minimise", table=(), **settings):
    choice = {"file": TableFile.from_frame(pd.DataFrame(columns)), "direction": direction}
    quick = {"realisations": 16, "networks": 1, "starts": 12}
    return AnalyseSpec.build({"table": choice | dict(table), **quick, **settings})


def analyse(*arguments, **settings):
    return execute.run(spec_for(*arguments, **settings), threads=1)


def plots(result, **view):
    panels = (panel for tab in tabs(result, AnalyseView(**view)) for panel in tab.panels())
    return [panel for panel in panels if isinstance(panel, Plot)]


def noise(count, seed=0):
    return np.random.default_rng(seed).standard_normal(count)


@pytest.fixture(scope="module")
def himmelblau():
    """Turned upside down, in odd units, with one penalty and two awkward names."""
    (problem,) = resolve(["himmelblau"])
    x = problem.to_box(design("lhs", 150, 2, 3))
    values = 50 - 1e-3 * (problem.function(x) + 2 * noise(150))
    values[0] = -1e20
    columns = {LINK: 1000 * x[:, 0], FORMULA: x[:, 1], f"{LINK}!": values}
    return analyse(columns, "maximise", starts=200, realisations=32)


def test_known_optima_are_found_in_the_users_units(himmelblau):
    found = himmelblau.to_dict()
    assert (found["verdict"], found["rows"], found["left_out"][0]["row"]) == ("good", 149, 2)
    optima = [optimum for optimum in found["optima"] if optimum["support"] >= 0.8]
    places = np.array([optimum["x"] for optimum in optima]) / [1000, 1]
    assert len(optima) == 4 and cdist(HIMMELBLAU_OPTIMA, places).min(axis=1).max() < 0.15
    assert [optimum["f"] for optimum in optima] == pytest.approx([50] * 4, abs=0.004)
    for share in ("p_best", "basin"):
        assert sum(optimum[share] for optimum in optima) == pytest.approx(1, abs=0.05)
    assert len(found["similar"]) == 24 and json.dumps(found, allow_nan=False)


def test_validation_figures_match_its_own_table(himmelblau):
    table, cv = himmelblau.tables()["validation"], himmelblau.to_dict()["cv"]
    assert cv["r2"] == pytest.approx(r2_score(table["actual"], table["predicted"]))
    assert cv["coverage90"] == table["actual"].between(table["low"], table["high"]).mean()
    assert 0.8 <= cv["coverage90"] <= 0.97


def test_names_stay_text(himmelblau):
    for plot in plots(himmelblau, optimum=99, realisation=-4, metrics="?"):
        assert "<a " not in str([plot.traces, plot.layout])
    assert b"'=1+1" in as_csv(himmelblau.tables()["next"])


def test_every_stage_of_a_run_can_be_shown(himmelblau):
    names, shown = list(himmelblau.records), 0
    for count in range(len(names)):
        done = {name: himmelblau.records[name] for name in names[:count]}
        if (partial := catalogue.assemble(himmelblau.spec, done)).ready:
            shown += bool(partial.to_dict() and plots(partial))
    assert shown >= 5


def test_a_held_out_value_cannot_reach_its_own_prediction():
    x = design("lhs", 30, 2, 0)
    values = np.sin(5 * x[:, 0]) + x[:, 1]
    first = x[:, 0].argmin()
    predictions = []
    for shift in (0, 3):
        values[first] += shift
        dataset = load(spec_for({"a": x[:, 0], "b": x[:, 1], "y": values}).table)
        predictions.append(validation.predict_fold(dataset, np.array([0]), None, 0)["predictions"])
    np.testing.assert_array_equal(*predictions)


def test_near_replicates_share_a_fold():
    points = design("lhs", 60, 3, 0)
    folds = validation.assign_folds(np.vstack([points, points + 1e-4]), 0)
    assert (folds[:60] == folds[60:]).all() and len(set(folds)) == 10


@pytest.mark.parametrize(
    ("r2", "coverage", "designs", "verdict"),
    [
        (0.8, 0.8, 20, "good"),
        (0.79, 0.9, 20, "rough"),
        (0.99, 0.79, 20, "rough"),
        (0.29, 0.9, 20, "unreliable"),
        (0.99, 0.9, 19, "unreliable"),
    ],
)
def test_verdicts(r2, coverage, designs, verdict):
    assert validation.verdict_for(r2, coverage, designs, 4) == verdict


@pytest.mark.parametrize(("count", "spread"), [(40, 1), (3, 1), (12, 0)])
def test_noise_too_few_designs_and_a_constant_give_advice_and_no_optima(count, spread):
    x = design("lhs", count, 2, 0)
    columns = {"a": x[:, 0], "b": x[:, 1], "y": 0.5 + spread * noise(count, 7)}
    result = analyse(columns, table={"objective": "y"})
    found = result.to_dict()
    assert (found["verdict"], found["optima"]) == ("unreliable", [])
    assert "No optima are shown" in found["summary"][1] and not result.graphs()
    assert len({tuple(each["x"]) for each in found["next"]}) == 5 and plots(result)


def test_mixtures_integers_and_failures_shape_the_suggestions():
    rng = np.random.default_rng(1)
    parts, stirs = 100 * rng.dirichlet(np.ones(3), 120), rng.integers(1, 9, 120)
    values = np.square((parts - [20, 30, 50]) / 30).sum(axis=1) + (stirs - 3.2) ** 2 / 9
    failed = np.argsort(values)[:3]
    values[failed] = np.nan
    columns = dict(zip("abc", parts.T, strict=True)) | {"rig": "A", "stirs": stirs, "y": values}
    result = analyse(columns, batch=8)
    found = result.to_dict()
    assert found["optima"][0]["x"] == pytest.approx([20, 30, 50, 3], abs=0.5)
    suggested = result.tables()["next"]
    assert list(suggested) == list(columns) and set(suggested["rig"]) == {"A"}
    assert suggested["stirs"].dtype.kind == "i" and set(suggested["y"]) == {""}
    np.testing.assert_allclose(suggested[["a", "b", "c"]].sum(axis=1), 100)
    points = suggested[["a", "b", "c", "stirs"]].to_numpy() / [100, 100, 100, 7]
    assert pdist(points).min() > 0.01
    assert cdist(points, np.c_[parts / 100, stirs / 7][failed]).min() > 0.04
    assert plots(result)


def test_importance_matches_the_exact_sobol_indices():
    x = design("lhs", 110, 3, 0)
    result = analyse({"a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "y": 2 * x[:, 0] + x[:, 2]})
    assert result.to_dict()["importance"] == pytest.approx([0.8, 0, 0.2], abs=0.04)
    assert result.to_dict()["optima"][0]["x"][::2] == pytest.approx([0, 0], abs=0.01)
    slices = result.part("candidates")["slices"]
    slope = np.polyfit(slices["amounts"][0, 0], slices["predictions"][0, 0, 0], 1)[0]
    assert slope == pytest.approx(2, abs=0.01)


def test_an_objective_spanning_decades_is_modelled_on_its_logarithm():
    x = np.geomspace(1e-4, 1, 30)
    result = analyse({"rate": x, "y": 10 ** ((np.log10(x) + 2.5) ** 2)})
    best = result.to_dict()["optima"][0]
    assert result.scale.kind == "log" and result.frame.logarithmic == ["rate"]
    assert [*best["x"], best["f"]] == pytest.approx([10**-2.5, 1], rel=0.02)
    assert plots(result)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("flip", [1, -1])
def test_scales_keep_the_order_and_come_back(sign, flip):
    values = np.sort(flip * np.exp(4 * noise(50)))
    for scale in (scales := plausible_scales(values, sign)):
        costs = scale.to_costs(values)
        assert (sign * np.diff(costs) > 0).all()
        np.testing.assert_allclose(scale.to_values(costs), values, rtol=1e-6)
        slopes = abs(scale.to_values(costs + 1e-6) - scale.to_values(costs - 1e-6)) / 2e-6
        np.testing.assert_allclose(scale.log_slopes(costs), np.log(slopes), atol=1e-4)
    assert {scale.kind for scale in scales} == {"linear", "log", "asinh"}


def test_replicates_inform_the_noise():
    x = np.repeat(np.linspace(0, 1, 25), 8)
    dataset = load(spec_for({"x": x, "y": np.sin(6 * x) + 0.3 * noise(200)}).table)
    surrogate = fit_surrogate(dataset, 0)
    assert surrogate.scale.width * surrogate.noise_variance**0.5 == pytest.approx(0.3, rel=0.2)


def test_few_whole_number_designs_run_out():
    a, b = (grid.ravel()[2:] for grid in np.meshgrid(range(4), range(4)))
    result = analyse({"a": a, "b": b, "y": (a - 1.2) ** 2 + b + 0.5})
    assert sorted(each["x"] for each in result.to_dict()["next"]) == [[0, 0], [1, 0]]
    assert "only 2 new designs" in result.warnings()[-1]


def test_direction_is_never_guessed():
    with pytest.raises(InputError, match="minimise or maximise 'loss'"):
        spec_for({"x": noise(9), "loss": noise(9, 1)}, None)


@pytest.mark.parametrize("count", [9, 14, 40, 300])
def test_widened_intervals_hold_nine_new_scores_in_ten(count):
    """Whatever the errors' distribution, here heavy-tailed and five times too large."""
    scores = 5 * np.random.default_rng(count).standard_t(3, (1500, count + 1))
    doubts = np.full(count, 1e-4)
    held = [
        abs(new) <= Z90 * validation.widening_for(np.array(old), doubts) for new, *old in scores
    ]
    assert 0.88 <= np.mean(held) <= 0.95


def test_widening_never_narrows_and_stops_at_knowing_nothing():
    doubts = np.full(20, 0.25)
    assert validation.widening_for(np.full(20, 0.1), doubts) == 1
    assert validation.widening_for(np.full(20, 100.0), doubts) == 4
    # No interval holds a value outside the scale, so those do not count.
    lost = np.append(np.full(5, 1e6), np.full(15, 2 * Z90))
    assert validation.widening_for(lost, doubts) == pytest.approx(2)


def test_a_model_that_is_too_sure_of_itself_gives_intervals_that_hold_the_truth():
    (problem,) = resolve(["bbob:11:3"], dim=2)
    x = np.random.default_rng(40).random((14, 2))
    columns = {"a": x[:, 0], "b": x[:, 1], "y": problem.values(x)}
    result = analyse(columns, table={"objective": "y", "bounds": ["0:1"] * 2})
    found = result.to_dict()
    assert found["cv"]["coverage90"] < 0.6 and "times as wide" in found["warnings"][0]
    candidates = result.part("candidates")
    along_a = np.tile(candidates["designs"][0], (49, 1))
    along_a[:, 0] = candidates["slices"]["amounts"][0, 0]
    _, low, high = candidates["slices"]["predictions"][:, 0, 0]
    truth = problem.values(along_a)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.8


def test_realisations_spread_as_widely_as_the_widened_intervals():
    x = design("lhs", 20, 2, 0)
    dataset = load(spec_for({"a": x[:, 0], "b": x[:, 1], "y": np.sin(5 * x).prod(axis=1)}).table)
    plain = fit_surrogate(dataset, 0)
    plain = replace(plain, models=plain.models[:1])
    wide, points = replace(plain, widening=3.0), design("lhs", 50, 2, 1)
    means, deviations = plain.predict(points)
    np.testing.assert_allclose(wide.predict(points), [means, 3 * deviations])
    drawn, wider = (each.realisation(0, 5)(points) - means for each in (plain, wide))
    np.testing.assert_allclose(wider, 3 * drawn, atol=1e-5)
    assert wide.resolution() == pytest.approx(3 * plain.resolution())


def test_a_network_that_was_cut_short_never_passes_for_a_whole_one():
    points = design("lhs", 30, 3, 0)
    values = resolve(["bbob:8:2"], dim=3)[0].values(points)
    columns = dict(zip("abc", points.T, strict=True), y=values + 0.05 * values.std() * noise(30))
    cut, whole = (analyse(columns, escapes=10, **more) for more in ({}, {"node_limit": 500}))
    assert cut.metrics["nodes"][0] < whole.metrics["nodes"][0]
    for result, expected in ((cut, True), (whole, False)):
        assert result.to_dict()["truncated"] == [expected]
        assert result.tables()["metrics"]["truncated"].tolist() == [expected]
        [nodes] = [plot for plot in plots(result) if plot.key == "violin-nodes"]
        assert nodes.layout["xaxis"]["ticktext"] == ["1 cut short" if expected else "1 whole"]
