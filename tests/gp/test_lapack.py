import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from gpl_dashboard.gp import lapack


def positive_definite(size):
    root = np.random.default_rng(size).normal(size=(size, size + 3))
    return root @ root.T


@pytest.mark.parametrize("size", [1, 2, 70, 101, 435])
@pytest.mark.parametrize("order", "CF")
def test_factor_and_inverses_agree_with_numpy(size, order):
    matrix = np.array(positive_definite(size), order=order)
    factor = lapack.cholesky(matrix)
    assert_allclose(factor, np.linalg.cholesky(matrix), atol=1e-10)
    assert_allclose(lapack.invert_lower(factor), np.linalg.inv(factor), atol=1e-10)
    assert_allclose(lapack.cholesky_inverse(factor), np.tril(np.linalg.inv(matrix)), atol=1e-10)


def test_a_nearly_singular_factor_is_inverted_as_accurately_as_by_lapack():
    x = np.random.default_rng(0).random(333)
    factor = lapack.cholesky(np.exp(-(np.subtract.outer(x, x) ** 2)) + 1e-10 * np.eye(333))
    ours, theirs = (
        np.linalg.norm(inverse @ factor - np.eye(333))
        for inverse in (lapack.invert_lower(factor), scipy.linalg.lapack.dtrtri(factor, 1)[0])
    )
    assert ours < 3 * theirs


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    "pick", [lambda b: b, np.asfortranarray, lambda b: b[:, 0], lambda b: b[:, ::2]]
)
def test_solves_take_any_layout(transposed, pick):
    factor = np.linalg.cholesky(positive_definite(9))
    right = pick(np.random.default_rng(0).normal(size=(9, 5)))
    assert_allclose(
        lapack.solve_lower(factor, right, transposed=transposed),
        np.linalg.solve(factor.T if transposed else factor, right),
    )


def test_an_indefinite_matrix_is_refused():
    with pytest.raises(np.linalg.LinAlgError):
        lapack.cholesky(np.array([[1.0, 2.0], [2.0, 1.0]]))


def test_tridiagonal_form_keeps_eigenvalues_and_quadratic_forms():
    matrix = positive_definite(80)
    columns = np.random.default_rng(1).normal(size=(80, 3))
    diagonal, beside, rotated = lapack.tridiagonalise(matrix.copy(), columns)
    banded = np.diag(diagonal) + np.diag(beside, 1) + np.diag(beside, -1)
    assert_allclose(scipy.linalg.eigvalsh(banded), scipy.linalg.eigvalsh(matrix))
    assert_allclose(rotated.T @ banded @ rotated, columns.T @ matrix @ columns)


def test_a_low_rank_matrix_gives_a_thin_factor_whose_span_can_be_rotated_onto():
    rng = np.random.default_rng(2)
    root, columns = rng.normal(size=(90, 7)), rng.normal(size=(90, 2))
    factor = lapack.pivoted_cholesky(root @ root.T, 1e-10)
    assert factor.shape == (90, 7)
    assert_allclose(factor @ factor.T, root @ root.T, atol=1e-9)
    triangle, rotated = lapack.rotate_onto(factor, columns)
    assert_allclose(triangle.T @ rotated[:7], factor.T @ columns)
    assert_allclose(np.square(rotated[7:]).sum(axis=0), np.linalg.lstsq(root, columns)[1])
