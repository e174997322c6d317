import numpy as np
import pytest

from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.studies.task import Task, derive_seed


def work(**arguments):
    return arguments


def key(name="a", **arguments):
    return Task(name, work, arguments, "Working").key


def test_a_key_follows_the_inputs_and_nothing_else():
    assert key("a", x=1, y=np.arange(3.0)) == key("b", y=np.arange(3.0), x=1)
    assert key(y=np.zeros((2, 3))) != key(y=np.zeros((3, 2)))
    first, second = (Task("need", work, {"x": x}, "Working") for x in (1, 2))
    assert key(needs=[first]) != key(needs=[second])


@pytest.mark.parametrize("change", [{"dim": 3}, {"bounds": "-1:1"}, {"maximise": True}])
def test_a_key_tells_versions_of_a_problem_apart(change):
    assert key(problem=resolve(["levy"])) == key(problem=resolve(["levy"]))
    assert key(problem=resolve(["levy"])) != key(problem=resolve(["levy"], **change))


def test_work_on_a_python_function_is_never_reused():
    problem = resolve([PythonFunction(sum)], bounds="0:1")
    assert key(problem=problem) != key(problem=problem)


def test_seeds_differ_by_identity():
    seeds = {derive_seed(seed, "fit", number) for seed in range(20) for number in range(50)}
    assert len(seeds) == 1000
