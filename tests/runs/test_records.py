import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from gpl_dashboard.runs.records import decode, encode

ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", "i8", "i1", "?"]), arrays.array_shapes(min_dims=0, min_side=0)
)
LEAVES = st.one_of(
    st.none(), st.floats(), st.integers(), st.text(), ARRAYS, ARRAYS.map(np.transpose)
)
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES)
def test_any_record_comes_back_as_it_was(value):
    np.testing.assert_equal(decode(encode({"value": value}))["value"], value)


def test_arrays_keep_their_type_and_layout_and_can_be_written():
    record = {"odd": np.ones(3, "i1"), "factor": np.ones((3, 4), "f4", order="F")}
    factor = decode(encode(record))["factor"]
    assert factor.dtype == "f4"
    assert factor.flags.f_contiguous and factor.flags.writeable and factor.flags.aligned


@pytest.mark.parametrize("record", [{"a": {1: 2}}, {"a": np.array([object()])}])
def test_what_would_not_come_back_is_refused(record):
    with pytest.raises(TypeError):
        encode(record)


def test_pickles_are_never_read():
    file = io.BytesIO()
    np.savez(file, header=np.array([object()]), arrays=np.zeros(1))
    with pytest.raises(ValueError, match="allow_pickle"):
        decode(file.getvalue())
