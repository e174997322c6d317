from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.formulas import parse

POINTS = np.random.default_rng(0).uniform(-2, 2, (9000, 3))
A, B, C = POINTS.T


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x1^2 + x2 - 11)^2 + sin(x2)", (A**2 + B - 11) ** 2 + np.sin(B)),
        ("-x1^2 * 2^3^2", -(A**2) * 512),
        ("2^-1 * x3 + 1e-3", C / 2 + 0.001),
        ("max(x1, x2, 0) - min(x)", np.maximum(np.maximum(A, B), 0) - POINTS.min(axis=1)),
        ("sum(i * (x - x1)^2) / n", (2 * (B - A) ** 2 + 3 * (C - A) ** 2) / 3),
        ("where(x1 < 0, pi, x2) - (x3 >= 1)", np.where(A < 0, np.pi, B) - (C >= 1)),
        ("7", np.full(len(A), 7)),
        ("9^9^9^9", np.full(len(A), np.inf)),
        ("+".join(["x1"] * 400), 400 * A),
        ("-" * 400 + "x1", A),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_values(text, expected):
    np.testing.assert_allclose(parse(text)(POINTS), expected, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "cannot contain"),
        ("x1.real", "holds only"),
        ("open(1)", "Cannot call 'open'"),
        ("sin(x1, x2)", "takes 1"),
        ("sin(x1, out=x2)", "holds only"),
        ("x0 + y", "Unknown name 'x0'"),
        ("2x1", "products with"),
        ("", "Cannot read"),
        ("x^2", "inside sum"),
        ("1j", "holds only"),
        ("9" * 400, "too large"),
        ("x1+" * 700 + "1", "characters"),
        ("x1+" * 500 + "1", "operations"),
        ("(" * 31 + "1" + ")" * 31, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


TOKENS = [
    *[
        "x1",
        "x2",
        "x",
        "i",
        "n",
        "2",
        ".5",
        "1e9",
        "+",
        "-",
        "*",
        "/",
        "%",
        "^",
        "(",
        ")",
        ",",
        "<",
        "==",
        "sin(",
        "sum(",
        "max(",
        "where(",
        "not",
        "if",
    ],
    " ",
]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.text(max_size=30) | st.lists(st.sampled_from(TOKENS), max_size=12).map("".join))
def test_any_text_is_refused_or_gives_one_number_a_point(text):
    with suppress(InputError):
        formula = parse(text)
        assert formula(np.ones((4, 40))).shape == (4,)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.sampled_from([("x1", A[:5]), ("x2", B[:5]), ("3", 3.0)]),
        lambda parts: st.one_of(
            parts.map(lambda a: (f"cos({a[0]})", np.cos(a[1]))),
            st.builds(lambda a, b: (f"({a[0]} - {b[0]})", a[1] - b[1]), parts, parts),
            st.builds(
                lambda a, b: (f"atan2({a[0]}, {b[0]})", np.arctan2(a[1], b[1])), parts, parts
            ),
        ),
        max_leaves=10,
    )
)
def test_operands_keep_their_order(pair):
    np.testing.assert_allclose(parse(pair[0])(POINTS[:5]), pair[1], atol=1e-12)
