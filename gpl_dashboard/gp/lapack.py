"""Dense factorisations that release the GIL, which SciPy's own wrappers hold.

They call the LAPACK that SciPy ships, through the function pointers that it exports for Cython.
Factors are lower triangular and column-major.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.linalg import cython_blas, cython_lapack

from gpl_dashboard.arrays import Floats

# OpenBLAS inverts a triangle of hundreds of rows a column at a time. By halves is quicker.
_INVERTED_WHOLE = 100

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@cache
def _routine(name: str, arguments: int) -> Callable[..., None]:
    exported = vars(cython_lapack)["__pyx_capi__"] | vars(cython_blas)["__pyx_capi__"]
    address = _capsule_pointer(exported[name], _capsule_name(exported[name]))
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)


def _by_reference(value: str | int | float | np.ndarray) -> object:
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    if isinstance(value, str):
        return value.encode()
    return ctypes.byref(ctypes.c_int(value) if isinstance(value, int) else ctypes.c_double(value))


def _call(name: str, *arguments: str | int | float | np.ndarray) -> None:
    _routine(name, len(arguments))(*map(_by_reference, arguments))


def _lapack(name: str, *arguments: str | int | float | np.ndarray) -> None:
    info = np.zeros(1, np.intc)
    _call(name, *arguments, info)
    if info[0]:
        raise np.linalg.LinAlgError(f"{name} failed with status {info[0]}.")


def _columns(array: Floats, copy: bool) -> Floats:
    return np.array(array, dtype=np.float64, order="F", copy=copy or None)


def _symmetric(matrix: Floats, overwrite: bool) -> Floats:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"Expected a square matrix, not one of shape {matrix.shape}.")
    # A symmetric matrix is its own transpose, which is column-major without a copy.
    return _columns(matrix.T if matrix.flags.c_contiguous else matrix, not overwrite)


def cholesky(matrix: Floats, *, overwrite: bool = False) -> Floats:
    """L with L Lᵀ = matrix, zero above the diagonal. Raises LinAlgError if there is none."""
    factor = _symmetric(matrix, overwrite)
    size = len(factor)
    _lapack("dpotrf", "L", size, factor, size)
    if size > 1:
        _call("dlaset", "U", size - 1, size - 1, 0.0, 0.0, factor[:, 1:], size)
    return factor


def solve_lower(factor: Floats, right: Floats, *, transposed: bool = False) -> Floats:
    """L⁻¹ right, or L⁻ᵀ right, for a vector or a matrix."""
    factor, size = _columns(factor, False), len(factor)
    if len(right) != size:
        raise ValueError(f"Expected {size} rows, not {len(right)}.")
    solution = np.array(right, dtype=np.float64, order="K")
    count = solution.size // size
    if solution.ndim == 1:
        _call("dtrsv", "L", "NT"[transposed], "N", size, factor, size, solution, 1)
    elif solution.flags.f_contiguous:
        operation = "NT"[transposed]
        _call("dtrsm", "L", "L", operation, "N", size, count, 1.0, factor, size, solution, size)
    else:  # Row-major data is its own transpose in LAPACK's eyes, so solve from the right.
        operation = "TN"[transposed]
        _call("dtrsm", "R", "L", operation, "N", count, size, 1.0, factor, size, solution, count)
    return solution


def cholesky_solve(factor: Floats, right: Floats) -> Floats:
    """(L Lᵀ)⁻¹ right."""
    return solve_lower(factor, solve_lower(factor, right), transposed=True)


def _invert_in_place(lower: Floats, stride: int) -> None:
    size, half = len(lower), len(lower) // 2
    if size <= _INVERTED_WHOLE:
        _lapack("dtrtri", "L", "N", size, lower, stride)
        return
    first, corner, last = lower[:half, :half], lower[half:, :half], lower[half:, half:]
    # Solving with one block, as LAPACK does, is stabler than multiplying by both inverses.
    _invert_in_place(last, stride)
    _call("dtrmm", "L", "L", "N", "N", *corner.shape, -1.0, last, stride, corner, stride)
    _call("dtrsm", "R", "L", "N", "N", *corner.shape, 1.0, first, stride, corner, stride)
    _invert_in_place(first, stride)


def invert_lower(factor: Floats, *, overwrite: bool = False) -> Floats:
    """L⁻¹. The diagonal of (L Lᵀ)⁻¹ is its columns' sums of squares."""
    inverse = _columns(factor, not overwrite)
    _invert_in_place(inverse, len(inverse))
    return inverse


def cholesky_inverse(factor: Floats, *, overwrite: bool = False) -> Floats:
    """The lower triangle of (L Lᵀ)⁻¹, with zeros above it."""
    lower = invert_lower(factor, overwrite=overwrite)
    _lapack("dlauum", "L", len(lower), lower, len(lower))
    return lower


def tridiagonalise(matrix: Floats, columns: Floats) -> tuple[Floats, Floats, Floats]:
    """For matrix = Q T Qᵀ: T's diagonal, its off-diagonal, and Qᵀ columns. Overwrites matrix."""
    packed, rotated = _symmetric(matrix, True), _columns(columns, True)
    size, count = len(packed), rotated.shape[1]
    if len(rotated) != size:
        raise ValueError(f"Expected {size} rows, not {len(rotated)}.")
    diagonal, beside, tau = np.empty((3, size))
    work = np.empty(64 * (max(size, count) + 65))
    _lapack("dsytrd", "L", size, packed, size, diagonal, beside, tau, work, len(work))
    _lapack("dormtr", "L", "L", "T", size, count, packed, size, tau, rotated, size, work, len(work))
    return diagonal, beside[:-1], rotated


def pivoted_cholesky(matrix: Floats, tolerance: float) -> Floats:
    """The fewest columns F that leave the diagonal of matrix − F Fᵀ below the tolerance."""
    packed = _symmetric(matrix, False)
    size = len(packed)
    order, rank, stopped_early = np.empty(size, np.intc), *np.zeros((2, 1), np.intc)
    work = np.empty(2 * size)
    _call("dpstrf", "L", size, packed, size, order, rank, tolerance, work, stopped_early)
    return np.tril(packed[:, : rank[0]])[np.argsort(order)]


def rotate_onto(basis: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """For a tall basis = Q R with Q square: the triangle of R, and Qᵀ columns."""
    packed, rotated = _columns(basis, True), _columns(columns, True)
    (size, rank), count = packed.shape, rotated.shape[1]
    if len(rotated) != size:
        raise ValueError(f"Expected {size} rows, not {len(rotated)}.")
    block = min(rank, 64)
    reflectors, work = np.empty(block * rank), np.empty(block * max(rank, count))
    factors = (packed, size, reflectors, block)
    _lapack("dgeqrt", size, rank, block, *factors, work)
    _lapack("dgemqrt", "L", "T", size, count, rank, block, *factors, rotated, size, work)
    return np.triu(packed[:rank]), rotated
