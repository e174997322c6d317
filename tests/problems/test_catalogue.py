import pickle
from concurrent.futures import ThreadPoolExecutor

import ioh
import numpy as np
import pytest
from scipy.optimize import rosen

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.catalogue import entries, resolve
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.problems.sampling import design, evaluate

PUBLISHED_OPTIMA = [
    ("sphere", [0, 0, 0], 0),
    ("rastrigin", [0, 0], 0),
    ("schwefel", [420.9687] * 3, 0),
    ("levy", [1, 1, 1], 0),
    ("griewank", [0, 0], 0),
    ("styblinski-tang", [-2.903534] * 2, -78.33233),
    ("ackley", [0, 0], 0),
    ("rosenbrock", [1, 1, 1], 0),
    ("michalewicz", [2.202906, 1.570796], -1.8013),
    ("zakharov", [0, 0], 0),
    ("dixon-price", [1, 2**-0.5, 2**-0.75], 0),
    ("alpine", [0, 0], 0),
    ("himmelblau", [3.584428, -1.848126], 0),
    ("branin", [9.42478, 2.475], 0.397887),
    ("six-hump-camel", [0.0898, -0.7126], -1.0316),
    ("goldstein-price", [0, -1], 3),
    ("eggholder", [512, 404.2319], -959.6407),
    ("hartmann3", [0.114614, 0.555649, 0.852547], -3.86278),
    ("hartmann6", [0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573], -3.32237),
]


def value(name, point):
    return resolve([name], dim=len(point))[0].function(np.array([point], dtype=float))[0]


@pytest.mark.parametrize(("name", "point", "least"), PUBLISHED_OPTIMA)
def test_classics_have_their_published_minimum(name, point, least):
    assert value(name, point) == pytest.approx(least, abs=1e-4)
    (problem,) = resolve([name], dim=len(point))
    assert problem.values(design("lhs", 5000, len(point), 0)).min() > least - 1e-4


def test_values_away_from_the_optimum():
    assert value("rosenbrock", [0.3, -1, 2]) == pytest.approx(rosen([0.3, -1, 2]))
    w = 1 + (np.array([-3.3, 7.1]) - 1) / 4
    levy = np.sin(np.pi * w[0]) ** 2 + (w[0] - 1) ** 2 * (1 + 10 * np.sin(np.pi * w[0] + 1) ** 2)
    levy += (w[1] - 1) ** 2 * (1 + np.sin(2 * np.pi * w[1]) ** 2)
    assert value("levy", [-3.3, 7.1]) == pytest.approx(levy)


@pytest.mark.parametrize(
    ("name", "point", "expected"),
    [
        ("sphere-to-rastrigin:1", [0.5, 2], 4.25),
        ("sphere-to-rastrigin:4", [0.5, 2], 10.25),
        ("sphere-to-ellipse:3", [1, 2], 85),
        ("sphere-to-ellipse:3", [2], 84),
        ("rastrigin-to-flat:3", [1, -0.5], 0),
        ("rastrigin-to-flat:3", [2, 0], 4),
        ("rastrigin-to-flat:11", [5, -5], 0),
        ("linear-to-sphere:5", [1, 2], 5),
        ("linear-to-sphere:5", [1, 3], 35),
    ],
)
def test_family_members(name, point, expected):
    assert value(name, point) == pytest.approx(expected)


def test_every_entry_resolves_pickles_and_is_finite_on_its_whole_box():
    for entry in entries():
        dim = entry.dims[0]
        problems = resolve([entry.name], dim=dim)
        assert len(problems) == entry.count or entry.name.startswith("cec")
        problem = pickle.loads(pickle.dumps(problems[-1]))
        points = np.vstack([design("lhs", dim, dim, 0), np.zeros(dim), np.ones(dim)])
        assert evaluate(problem, points).shape == (dim + 2,)


def test_suites_keep_their_published_box_direction_and_numbering():
    (camel,) = resolve(["cec2013:5"])
    assert camel.maximise and camel.upper.tolist() == [1.9, 1.1]
    assert value("cec2013:4", [3, 2]) == 200
    for number, bias in ((1, 300), (5, 900), (6, 1800), (12, 2700)):
        optimum = ioh.get_problem(1000 + number, 1, 10, ioh.ProblemClass.CEC2022).optimum.x
        assert value(f"cec2022:{number}", optimum) == pytest.approx(bias)
    assert value("bbob:15:3", [1, 2, 3]) == ioh.get_problem(15, 3, 3)([1, 2, 3])


def test_suite_problems_can_be_shared_between_threads():
    (problem,) = resolve(["bbob:21:1"], dim=3)
    batches = [design("lhs", 200, 3, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(problem.values, batches))
    np.testing.assert_array_equal(together, [problem.values(batch) for batch in batches])


def test_ranges_go_function_by_function():
    names = [problem.name for problem in resolve(["bbob:3-4:1-2"])]
    assert names == ["bbob:3:1", "bbob:3:2", "bbob:4:1", "bbob:4:2"]


def test_dimensions():
    assert [p.dim for p in resolve(["cec2013:1", "cec2013:8", "sphere"])] == [1, 3, 3]
    assert resolve(["formula:x1+x3"], bounds="0:1")[0].dim == 3
    assert resolve(["formula:sum(x)"], bounds="0:1,0:1,0:1,0:2")[0].dim == 4
    assert len(resolve(["cec2022"], dim=2)) == 9


def test_bounds_and_direction_go_to_formulas_first():
    levy, formula = resolve(["levy", "formula:x1*x2"], bounds="0:1,2:3", maximise=True)
    assert (levy.upper.tolist(), levy.maximise) == ([10, 10], False)
    assert (formula.upper.tolist(), formula.maximise) == ([1, 3], True)
    assert resolve(["levy"], bounds="0:1")[0].upper.tolist() == [1, 1]


def test_a_problem_named_twice_has_two_labels():
    assert [problem.label for problem in resolve(["levy", "Levy"])] == ["Levy", "Levy (2)"]


@pytest.mark.parametrize(
    ("name", "settings", "field", "cause"),
    [
        ("rastrign", {}, "problems", "Did you mean 'rastrigin'"),
        ("bbob:25:1", {}, "problems", "1 to 24"),
        ("bbob:1-24:1-10000", {}, "problems", "1 to 360"),
        ("python:os:getcwd", {}, "problems", "command line"),
        ("/tmp/table.csv", {}, "problems", "Unknown problem"),
        ("cec2022:6", {"dim": 2}, "dim", "10 or 20"),
        ("bbob:1:1", {"dim": 1}, "dim", "2 to 40"),
        ("formula:x1", {}, "bounds", "needs bounds"),
        ("levy", {"bounds": "5:-5"}, "bounds", "lower end first"),
        ("levy", {"bounds": "0:inf"}, "bounds", "finite"),
        ("levy", {"bounds": "0:1,0:1", "dim": 3}, "bounds", "2 ranges for 3"),
    ],
)
def test_refusals_name_the_cause(name, settings, field, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        resolve([name], **settings)
    assert refusal.value.field == field


def test_python_functions():
    points = np.array([[0.5, 1.0]])
    (problem,) = resolve([PythonFunction(rosen)], bounds="0:2")
    assert problem.values(points)[0] == rosen([1, 2]) and not problem.reusable
    for faulty, cause in ((lambda x: x[5], "IndexError"), (lambda x: x, "one number")):
        with pytest.raises(InputError, match=cause):
            resolve([PythonFunction(faulty)], bounds="0:2")[0].values(points)
