import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures import catalogue as figures
from gpl_dashboard.figures.drawing import as_figure
from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.studies import catalogue, execute
from gpl_dashboard.studies.compare.resemblance import similar_bbob
from gpl_dashboard.studies.compare.spec import MAX_SAMPLES, CompareSpec
from gpl_dashboard.studies.spec import SpecError

SMALL = {"samples": 80, "probes": 64, "test_points": 300}
BOWL = "formula:x1^2+3*x2^2+sin(x1)"


def compare(*problems, threads=1, **settings):
    spec = CompareSpec.build(SMALL | {"problems": problems} | settings)
    return execute.run(spec, threads=threads)


def divergences(result):
    return {view: np.array(m) for view, m in result.to_dict()["sizes"][-1]["divergence"].items()}


def panels(result, **view):
    return {getattr(p, "key", p.title): p for t in figures.tabs(result, view) for p in t.panels()}


def assert_shows(result):
    """Strict JSON, finite divergences, and every tab drawn, in every view."""
    json.dumps(result.to_dict(), allow_nan=False)
    result.tables()
    for view, matrix in divergences(result).items():
        assert np.isfinite(matrix.astype(float)).all()
        drawn = panels(result, view=view, problem=result.labels[0], other=result.labels[-1], up=99)
        assert np.isfinite(drawn["map"].traces[-1]["x"]).all()


def table(function, *, columns="ab", direction="minimise", seed=0):
    frame = pd.DataFrame(design("lhs", 70, len(columns), seed), columns=list(columns))
    file = TableFile.from_frame(frame.assign(y=function(frame)))
    return TableChoice(file=file, objective="y", direction=direction)


@pytest.fixture(scope="module")
def family():
    return compare("sphere-to-rastrigin", samples="60,120", resamples=1)


def test_a_family_is_put_in_order_with_the_published_errors_alongside(family):
    found = family.to_dict()
    assert found["problems"] == [f"sphere-to-rastrigin:{member}" for member in range(1, 12)]
    assert [size["samples"] for size in found["sizes"]] == [60, 120]
    assert (abs(family.pictures[120, "values"].neighbours[:, 0] - np.arange(11)) == 1).all()
    assert found["summary"][0].startswith("In values, 11 of the 11")
    assert found["sizes"][0]["fits"][1]["published_nmse"] == 0.00019719
    assert {"nmse", "sphere-to-rastrigin-curves", "real", "settling-same_nearest"} <= {
        *panels(family)
    }


def test_poor_fits_and_the_selection_are_marked_in_every_plot(family):
    drawn, poor = panels(family, problem="Sphere to Rastrigin 3"), family.poor(120)
    assert poor[-1] and not poor[0]
    assert [mark.endswith("✕") for mark in drawn["heatmap"].traces[0]["y"]] == poor.tolist()
    for key in ("map", "dendrogram", "r2"):
        points = drawn[key].traces[-1]
        marks = dict(zip(points["customdata"], points["marker"]["symbol"], strict=True))
        assert [marks[label] == "x" for label in family.labels] == poor.tolist()
        assert points["customdata"][np.argmax(points["marker"]["size"])] == "Sphere to Rastrigin 3"
    assert drawn["heatmap"].layout["shapes"][0]["y0"] == 1.5
    assert drawn["neighbours"].rows.index[0] in ("Sphere to Rastrigin 2", "Sphere to Rastrigin 4")
    for panel in drawn.values():
        if isinstance(panel, Plot):
            as_figure(panel)


def test_a_partial_result_shows_the_sizes_that_are_done(family):
    early = {name: record for name, record in family.records.items() if "120" not in name}
    early = {name: record for name, record in early.items() if "resampled" not in name}
    assert not catalogue.assemble(family.spec, {}).ready
    partial = catalogue.assemble(family.spec, early)
    assert partial.ready and partial.sizes == [60]
    assert_shows(partial)


def test_each_view_ignores_what_it_says_it_ignores():
    moved, other = "formula:(x1-1)^2+3*(x2+1)^2+sin(x1-1)", "formula:sin(2*x1)*cos(x2)"
    tiny, huge = (f"formula:{scale}*(x1^2+3*x2^2+sin(x1)+9)" for scale in ("1e-9", "1e12"))
    result = compare(BOWL, BOWL, tiny, huge, moved, other, bounds="-3:3")
    found = divergences(result)
    assert all(matrix[0, 1] == 0 for matrix in found.values())
    assert (found["values"][0, 2:] > 1e3).all()
    assert found["shape"][0, 2:4].max() < 1e-3 and found["shape"][0, 4] > 100
    assert found["structure"][0, 2:4].max() < 1e-2
    assert found["structure"][0, 4] < found["structure"][0, 5] / 2
    assert_shows(result)


def test_a_maximised_problem_is_compared_by_its_costs_and_drawn_in_its_own_direction():
    result = compare("sphere", "formula:-(x1^2+x2^2)", bounds="-5.12:5.12", maximise=True)
    assert divergences(result)["shape"][0, 1] < 1e-6
    drawn = panels(result)["pair-b"].traces[0]
    assert_allclose(drawn["z"], -np.add.outer(drawn["y"] ** 2, drawn["x"] ** 2), atol=0.05)


@pytest.mark.parametrize(
    ("problems", "settings"),
    [
        (["formula:3", "sphere", "levy"], {"bounds": "0:1", "dim": 2, "resamples": 1}),
        (["formula:3", "formula:0"], {"bounds": "0:1", "dim": 2, "resamples": 1}),
        (["levy"] * 5, {"samples": "20,40"}),
        (["formula:1e-200*x1", "formula:1e55*x1", "formula:1e12+x1"], {"bounds": "0:1"}),
        (["sphere", "levy"], {"samples": 3, "design": "uniform"}),
        (["sphere", "bbob:24:1"], {"dim": 40, "design": "sobol"}),
    ],
    ids=["one constant", "two constants", "identical", "extreme in 1-D", "three points", "40-D"],
)
@pytest.mark.filterwarnings("error")
def test_awkward_problems_give_a_picture(problems, settings):
    assert_shows(compare(*problems, **settings))


def test_a_constant_has_no_likelihood_or_r2_and_is_not_a_poor_fit():
    result = compare("rastrigin-to-flat:11", "sphere")
    fit = result.to_dict()["sizes"][0]["fits"][0]
    assert (fit["r2"], fit["log_likelihood"], fit["poor"]) == (None, None, False)
    assert "Constant on this sample" in result.warnings()[0]


@pytest.mark.parametrize(("formula", "cause"), [("sqrt(x1)", "NaN"), ("1e80*x1", "beyond")])
def test_unusable_values_are_refused_with_the_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        compare("sphere", f"formula:{formula}", bounds="-1:1")


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"problems": ["sphere"]}, "problems"),
        ({"problems": ["cec2013:1", "cec2013:4"]}, "problems"),
        ({"problems": ["sphere", "levy"], "samples": MAX_SAMPLES + 1}, "samples"),
        ({"tables": [table(lambda f: f.a), table(lambda f: f.a, columns="abc")]}, "tables"),
        ({"problems": ["sphere"], "tables": [table(lambda f: f.a)], "dim": 3}, "dim"),
    ],
)
def test_bad_settings_name_their_field(settings, field):
    with pytest.raises(SpecError) as caught:
        CompareSpec.build(settings)
    assert list(caught.value.messages) == [field]


def test_the_paper_preset_sizes_the_sample_by_dimension():
    flat, solid = (CompareSpec.build({"preset": "paper", "dim": dim}) for dim in (None, 5))
    assert (flat.samples, solid.samples, len(flat.problems)) == ((1000,), (2500,), 4)


def test_resampling_tells_a_real_difference_from_noise():
    def noisy(seed, tilt):
        rng = np.random.default_rng(seed)
        return PythonFunction(lambda x: x @ x + tilt * x[0] + rng.normal(0, 0.3))

    result = compare(noisy(0, 0), noisy(1, 0), noisy(2, 2), bounds="-2:2", resamples=2)
    real = result.to_dict()["sizes"][0]["resampling"]["values"]["real"]
    assert real == [[False, False, True], [False, False, True], [True, True, False]]


def test_tables_stand_beside_functions_and_are_judged_by_leaving_out():
    def ridge(frame):
        return np.sin(6 * frame.a) + frame.b

    tables = [
        table(ridge),
        table(lambda frame: -ridge(frame), columns="ba", direction="maximise", seed=1),
        table(lambda frame: np.random.default_rng(0).normal(size=len(frame)), seed=2),
    ]
    result = compare("sphere", "levy", tables=tables, resamples=1)
    assert len(set(result.labels)) == 5
    assert result.fits(80)["samples"].tolist() == [80, 80, 70, 70, 70]
    assert result.poor(80)[2:].tolist() == [False, False, True]
    assert all(result.pictures[80, view].neighbours[2, 0] == 3 for view in ("shape", "structure"))
    assert_shows(result)
    assert_shows(compare(tables=tables[:2], resamples=1))


def test_numbers_do_not_depend_on_threads_or_on_company():
    alone = divergences(compare("levy", "ackley"))
    among = divergences(compare("sphere-to-ellipse:1-7", "levy", "ackley", threads=2))
    for view, matrix in alone.items():
        assert among[view][7, 8] == pytest.approx(matrix[0, 1], rel=1e-6)


def test_structure_recognises_instances_whose_values_differ():
    result = compare(*(f"bbob:{f}:31-33" for f in (1, 2, 8, 10, 21, 24)), dim=4, samples=200)
    same = {
        view: np.mean(result.pictures[200, view].neighbours[:, 0] // 3 == np.arange(18) // 3)
        for view in ("shape", "structure")
    }
    assert same["structure"] >= 0.9 and same["structure"] > same["shape"]


@pytest.mark.parametrize(("number", "dim"), [(2, 5), (5, 3)])
def test_an_unseen_instance_resembles_its_own_function(number, dim):
    points = design("lhs", 150, dim, 0)
    found = similar_bbob(points, resolve([f"bbob:{number}:40"], dim=dim)[0].costs(points))
    assert found["names"][0].startswith(f"bbob:{number}:") and len(found["names"]) == 24


def test_a_bowl_of_one_input_resembles_the_sphere():
    points = design("lhs", 60, 1, 0)
    assert similar_bbob(points, (points[:, 0] - 0.3) ** 2)["names"][0].startswith("bbob:1:")
