"""Roles, rows left out, scales and mixtures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables import example, uploads
from gpl_dashboard.problems.tables.alignment import align
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.loading import load
from gpl_dashboard.problems.tables.penalties import find_penalties
from gpl_dashboard.problems.tables.preview import POOLED, corrected, preview, with_objective

REAL = Path(__file__).parents[4] / "shared" / "data"
RNG = np.random.default_rng(0)
A, B, Y = RNG.uniform(1, 9, (3, 40))


def choice_of(columns, **choices):
    return TableChoice(file=TableFile.from_frame(pd.DataFrame(columns)), **choices)


def read(columns, **choices):
    return load(choice_of(columns, **choices))


def test_indices_time_stamps_constants_and_remarks_are_not_inputs():
    columns = {
        "": range(40),
        "Sample ID": RNG.permutation(40) * 3,
        "made": pd.date_range("2026-01-01", periods=40),
        "unix": 1.7e9 + 61.5 * np.arange(40),
        "rig": 7,
        "Notes": ["", "leak"] * 20,
        "a": A,
        "time": B,
        "y": Y,
        "y std": Y / 9,
    }
    dataset = read(columns)
    assert (dataset.names, dataset.objective) == (["a", "time"], "y")


def test_a_sweep_over_whole_numbers_is_an_input():
    assert read({"layers": range(1, 41), "y": Y}).names == ["layers"]
    assert read({"n": range(40), "time": np.sort(A), "y": Y}).names == ["time"]
    assert load(TableChoice(file=TableFile.from_arrays(np.c_[range(40), A], Y))).dim == 2


def test_settings_named_like_an_index_are_kept_or_mentioned():
    dataset = read({"Tube ID (mm)": A.round(), "seed": B.round(), "finished size": B, "y": Y})
    assert dataset.names == ["Tube ID (mm)", "finished size"] and "'seed'" in dataset.notes[1]


def test_a_second_result_is_told_from_the_last_input_of_a_factorial():
    a, b = np.repeat(A[:20], 2), np.tile([1.0, 2.0], 20)
    measured = a + RNG.normal(0, 0.1, 40)
    assert read({"a": a, "purity": measured, "y": Y}).names == ["a"]
    assert read({"a": a, "b": b, "y": Y}).names == ["a", "b"]


def test_optuna_exports():
    columns = {"number": range(40), "value": Y, "params_lr": 10**-A, "params_depth": B.round()}
    columns |= {"user_attrs_epoch": B, "state": ["COMPLETE"] * 38 + ["PRUNED", "FAIL"]}
    dataset = read(columns)
    assert [(a.name, a.log, a.integer) for a in dataset.axes] == [
        ("params_lr", True, False),
        ("params_depth", False, True),
    ]
    assert dataset.left_out == ((40, "state is PRUNED"), (41, "state is FAIL"))
    assert len(dataset.failed) == 2


def test_unusable_rows_are_listed():
    values = [np.nan, np.inf, "crashed", 1e20, *Y[4:]]
    dataset = read({"a": [*A[:39], None], "y": values}, direction="minimise")
    assert [row for row, _ in dataset.left_out] == [2, 3, 4, 5, 41]
    assert "penalty" in dataset.left_out[3][1] and dataset.values.max() < 9
    assert sorted(dataset.failed[:, 0]) == sorted(A[:4])


@pytest.mark.parametrize(
    ("ordinary", "extra", "is_penalty"),
    [
        (Y, [1e20, 1e20, 1e30], True),
        (Y, [-999], True),
        (Y, [-1.797e308], True),
        (10**Y, [1e20], True),
        (10**Y, [3.3e11], False),
        (Y, [60.5], False),
        (-(Y * 1e-6), [-0.93], False),
        (np.zeros(40), [0.7], False),
    ],
)
def test_penalties(ordinary, extra, is_penalty):
    found = find_penalties(np.append(ordinary, extra))
    assert found.tolist() == [False] * 40 + [is_penalty] * len(extra)


def test_replicates_are_merged_and_measure_the_noise():
    means, counts, variance = read({"a": [1, 1, 1, 2, 2, 3, 3], "y": [1, 2, 6, 5, 7, 4, 4]}).merged
    assert (means.tolist(), counts.tolist()) == ([3, 6, 4], [3, 2, 1])
    assert variance == pytest.approx((14 + 2) / 3)


def test_categories():
    columns = {"=1+1": ["Pd", "pd ", "Ni", "Ni"] * 10, "a, b": A, "y": Y}
    with pytest.raises(InputError, match=r"Ni \(20 rows\), Pd \(20 rows\)"):
        read(columns, inputs="a, b")
    assert len(read(columns, where="=1+1=PD").rows) == 20
    with pytest.raises(InputError, match="No row has"):
        read(columns, where="1=Cu")


@pytest.mark.parametrize(
    "bounds", ["0:10,2:3", ["0:10", "2:3"], "a=0:10,b=2:3", {"A": (0, 10), 2: (2, 3)}]
)
def test_bounds_limit_the_search_but_keep_every_design(bounds):
    dataset = read({"a": A, "b": B, "y": Y}, bounds=bounds)
    assert [axis.bounds for axis in dataset.axes] == [(0, 10), (2, 3)]
    assert len(dataset.points) == 40 and np.ptp(dataset.points[:, 1]) == 1


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"objective": "yy"}, "Did you mean 'y'"),
        ({"inputs": "a,y"}, "input and the objective"),
        ({"log": "b"}, "above 0"),
        ({"bounds": "0:1,0:1,0:1"}, "3 ranges"),
        ({"where": "a"}, "COLUMN=VALUE"),
    ],
)
def test_bad_choices(choices, cause):
    with pytest.raises(InputError, match=cause):
        read({"a": A, "b": -B, "y": Y}, **choices)


@pytest.mark.parametrize("seed", range(5))
def test_mixtures_are_found_among_other_inputs(seed):
    rng = np.random.default_rng(seed)
    parts, pair = (100 * rng.dirichlet([1, 2, 5], 40)).round(1), rng.dirichlet([1, 1], 40)
    designs = np.c_[parts[:, 0], A, pair[:, 0], parts[:, 1:], pair[:, 1]]
    found = load(TableChoice(file=TableFile.from_arrays(designs, Y))).mixtures
    assert [(sorted(m.parts), m.total) for m in found] == [([0, 3, 4], 100), ([2, 5], 1)]
    assert not load(TableChoice(file=TableFile.from_arrays(rng.random((40, 6)), Y))).mixtures


def test_alignment_matches_names_and_refuses_unequal_dimensions():
    first = read({"a": A, "b": B, "y": Y})
    one, two = align([first, read({"B": B[:20], "a": A[:20], "y": Y[:20]})])
    assert {tuple(point) for point in two.points} < {tuple(point) for point in one.points}
    with pytest.raises(InputError, match="same number of inputs"):
        align([first, read({"a": A, "y": Y})])


def test_corrections_change_only_what_was_touched():
    choice = choice_of({"kind": ["p", "q"] * 20, "a": A, "b": 10**B, "c": B, "y": Y})
    assert corrected(choice, dict(enumerate(c.settings for c in preview(choice)))) == choice
    choice = corrected(choice, {0: {"value": "q"}, 1: {"upper": "20"}, 3: {"role": "ignore"}})
    dataset = load(choice)
    assert (dataset.names, len(dataset.rows), dataset.axes[0].bounds[1]) == (["a", "b"], 20, 20)
    assert [preview(choice)[1].settings[end] for end in ("lower", "upper")] == ["", "20"]
    assert dataset.axes[1].log and not load(corrected(choice, {2: {"log": False}})).axes[1].log
    assert len(load(corrected(choice, {0: {"value": POOLED}})).rows) == 40
    assert load(with_objective(choice, "a")).names == ["b"]


def test_json_finds_a_file_only_once_it_is_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("GPL_DATA_DIR", str(tmp_path))
    file = TableFile.from_bytes("../mine.csv", b"1,2\n")
    reopened = TableFile.model_validate(file.model_dump())
    with pytest.raises(InputError, match="not on this server"):
        reopened.content()
    file.store()
    assert reopened.content() == b"1,2\n"
    assert uploads.import_upload(uploads.export_upload(file.digest)) == file.digest
    assert (
        TableFile.model_validate(TableFile.example().model_dump()).content().startswith(b"Sample")
    )
    with pytest.raises(ValueError, match="digest"):
        TableFile(name="x", digest="../runs")


def test_the_example_is_what_its_formula_gives():
    assert example.example_csv().encode() == uploads.example_content()
    (outer, inner), glass = example.LAYERS, example.GLASS
    quarter_waves = 550 / 4 / np.array([example.LAYERS])
    admittance = outer**2 * glass / inner**2
    expected = 100 * ((1 - admittance) / (1 + admittance)) ** 2
    assert example.reflectance(quarter_waves, np.array([550.0]))[0] == pytest.approx(expected)


@pytest.mark.skipif(not REAL.exists(), reason="The third-party tables are not here.")
@pytest.mark.parametrize(
    ("name", "choices", "sizes"),
    [
        ("pvlab_autoam.csv", {}, (100, 100, 4)),
        ("pvlab_agnp.csv", {}, (3295, 164, 5)),
        ("pvlab_p3ht.csv", {}, (233, 178, 5)),
        ("olympus_snar.csv", {}, (66, 66, 4)),
        ("olympus_suzuki_i.csv", {"objective": 5, "where": "1=L3"}, (37, 26, 3)),
        ("olympus_suzuki_i.csv", {"objective": 6, "where": "1=L3"}, (37, 26, 3)),
        ("optuna_ppo_trials.csv", {}, (10, 10, 4)),
        ("ioh_f2_DIM2.dat", {"where": "run=4"}, (17, 17, 2)),
    ],
)
def test_real_tables(name, choices, sizes):
    dataset = load(TableChoice(file=TableFile.from_path(REAL / name), **choices))
    assert (len(dataset.rows), *dataset.designs.shape) == sizes
