import base64
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from gpl_dashboard.web import links

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))
objects = st.dictionaries(st.text(), values, max_size=4)


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


@given(objects)
def test_settings_survive_a_link(settings):
    assert links.decode_settings(links.encode_settings(settings)) == settings


@given(st.text() | st.text().map("1.{}".format) | st.binary().map(packed))
def test_any_text_gives_settings_or_a_message(text):
    with suppress(InputError):
        assert isinstance(links.decode_settings(text), dict)


@given(st.sampled_from(STUDIES), st.data())
def test_any_settings_give_a_spec_or_a_message(study, data):
    kind = spec_type(study)
    names = st.sampled_from([*kind.model_fields, "preset", "unknown"])
    settings = {
        **kind.examples[0].settings,
        **data.draw(st.dictionaries(names, values, max_size=2)),
    }
    with suppress(InputError):
        assert isinstance(kind.build(settings), kind)


def test_a_link_cut_short_anywhere_is_called_broken():
    whole = links.encode_settings({"problems": ["levy", "bbob:1-24:1"], "samples": [50, 100]})
    for length in range(1, len(whole)):
        with pytest.raises(InputError, match="broken"):
            links.decode_settings(whole[:length])


@pytest.mark.parametrize("content", [b'{"a": "' + b"x" * 10**7 + b'"}', b"[" * 10**5], ids=len)
def test_a_small_link_cannot_unpack_to_something_huge(content):
    with pytest.raises(InputError, match="broken"):
        links.decode_settings(packed(content))


def test_a_link_from_a_later_release_says_so():
    with pytest.raises(InputError, match="newer version"):
        links.decode_settings("2.abcd")


def test_a_version_1_link_still_opens():
    assert links.decode_settings("1.eNqrViooyk_KSc1VslLKSS2rVNJRKi5JLCopVrIyNTCoBQCrugpM") == {
        "problem": "levy",
        "starts": 500,
    }
