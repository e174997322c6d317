import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.queue import Entry, next_to_start
from gpl_dashboard.runs.settings import Settings


def entries(description):
    """Each word is a run: s for small or l for large, its gigabytes, and * if it is running."""
    return [
        Entry(str(place), word[0] == "s", 1000 * int(word[1]), "runner" if "*" in word else None)
        for place, word in enumerate(description.split())
    ]


@pytest.mark.parametrize(
    ("description", "max_runs", "expected"),
    [
        ("l1 s1", 2, 0),
        ("s1 l1", 2, 0),
        ("l1* l1", 2, None),
        ("l1* l1 s1 s1", 2, 2),
        ("l1* s1* s1", 2, None),
        ("s1* l1 s1", 2, 1),
        ("l1* l1", 3, 1),
        ("l1", 1, 0),
        ("l1* s1", 1, None),
        ("l5* l5 l1", 4, None),
        ("l5* l5 l1 s1", 4, 3),
        ("l5* s5 s1", 4, None),
        ("l9", 2, 0),
    ],
)
def test_who_starts_next(description, max_runs, expected):
    queue = entries(description)
    chosen = next_to_start(queue, Settings(max_runs=max_runs, memory_mb=8000))
    assert chosen is (None if expected is None else queue[expected])


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("GPL_MAX_RUNS", "many")
    with pytest.raises(InputError, match=r"GPL_MAX_RUNS: .*integer"):
        Settings.from_environment()
