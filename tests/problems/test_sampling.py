import numpy as np
import pytest
from scipy.stats import qmc

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design, evaluate


def test_a_latin_hypercube_has_one_point_in_each_slice():
    cells = np.sort((design("lhs", 50, 3, 1) * 50).astype(int), axis=0)
    assert (cells == np.arange(50)[:, None]).all()


@pytest.mark.parametrize("kind", ["lhs", "sobol", "uniform"])
def test_designs_follow_their_seed(kind):
    points = design(kind, 37, 4, 1)
    assert points.shape == (37, 4) and points.min() >= 0 and points.max() < 1
    assert (points == design(kind, 37, 4, 1)).all() and (points != design(kind, 37, 4, 2)).all()


def test_sobol_points_are_more_even_than_independent_ones():
    sobol, uniform = (qmc.discrepancy(design(kind, 200, 3, 0)) for kind in ("sobol", "uniform"))
    assert sobol < uniform / 10


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("sqrt(x1)", r"undefined \(NaN\) at x = \(-0.5\)"),
        ("1/(x1+0.5)", "infinite"),
        ("1e200", "beyond"),
    ],
)
def test_unusable_values_are_named(formula, cause):
    (problem,) = resolve([f"formula:{formula}"], dim=1, bounds="-1:1")
    with pytest.raises(InputError, match=cause):
        evaluate(problem, np.array([[0.9], [0.25]]))
