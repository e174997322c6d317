"""However a table is saved, it gives the same dataset or a message that names the cause."""

import io
import re
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables import limits
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.loading import load

NAMES = ["Température (°C)", "Débit (µL)", "Yield"]
ROWS = [
    [20.5, 1200, -0.25],
    [31.25, 3400, 1.5],
    [47.0, 2100, 2.125],
    [55.5, 9800, -3.0],
    [60.0, 1500, 0.5],
]
CLEAN = "\n".join(",".join(map(str, row)) for row in [NAMES, *ROWS]) + "\n"
HEADER, BODY = CLEAN.split("\n", 1)
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **choices):
    content = content.encode() if isinstance(content, str) else content
    return load(TableChoice(file=TableFile.from_bytes("table", content), **choices))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CONTINENTAL,
    "thousands points": re.sub(r";(\d)(\d{3});", r";\1.\2;", CONTINENTAL),
    "thousands commas": re.sub(r",(\d)(\d{3}),", r',"\1,\2",', CLEAN),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CONTINENTAL.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": f"Reactor screening\nOperator,Ann\nSamples,5\n\n{CLEAN}",
    "units row": f"{HEADER}\n°C,µL,%\n{BODY}",
    "group row": f"Settings,Settings,Result\n{CLEAN}",
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "padding": CLEAN.replace(",", " , "),
    "minus signs": CLEAN.replace("-", "−"),
    "workbook": workbook(About=[["Read me"]], Data=[["Title"], [], NAMES, *ROWS]),
    "footer": "\n".join(
        f"{a},{b}"
        for a, b in zip(
            ["ID", *"abcde", "Mean"], [*CLEAN.splitlines(), "42.85,3600,0.175"], strict=True
        )
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_same_dataset(spelling):
    dataset = read(SPELLINGS[spelling])
    assert [*dataset.names, dataset.objective] == NAMES
    assert np.c_[dataset.designs, dataset.values].tolist() == ROWS


@pytest.mark.parametrize("content", [BODY, BODY.replace(",", "  "), f"0,1,2\n{BODY}"])
def test_without_names_columns_go_by_position(content):
    dataset = read(content, objective=1)
    assert dataset.names == ["column 2", "column 3"] and dataset.rows.size == 5
    assert sorted(dataset.values) == [row[0] for row in ROWS]


def test_frames_and_arrays_keep_every_digit():
    designs, values = np.random.default_rng(0).random((6, 2)), np.random.default_rng(1).random(6)
    frame = pd.DataFrame(np.c_[designs, values], columns=[400, 500, 600])
    for file in (TableFile.from_arrays(designs, values), TableFile.from_frame(frame)):
        dataset = load(TableChoice(file=file))
        assert (dataset.designs[dataset.design_of] == designs).all()
        assert (dataset.evaluations == values).all()


def test_an_ambiguous_comma_is_asked_about():
    content = "x;y\n1,250;3\n2,500;4\n7,125;9\n"
    with pytest.raises(InputError, match=r"row 2, '1,250' could be 1\.25 or 1250"):
        read(content)
    assert read(content, decimal="comma").designs[0, 0] == 1.25
    assert read(content, decimal="point").designs[0, 0] == 1250


def test_a_workbooks_numbers_do_not_follow_the_commas_in_its_text():
    rows = [["x", "z", "y"], [1.125, "0,5", 1], [2.375, "1,5", 5], [3.625, "4,5", 2]]
    assert read(workbook(Data=rows)).designs.tolist() == [[1.125, 0.5], [2.375, 1.5], [3.625, 4.5]]


def test_several_sheets_need_a_choice():
    content = workbook(First=[NAMES, *ROWS], Second=[NAMES, *ROWS[:3]])
    with pytest.raises(InputError, match="First, Second"):
        read(content)
    assert len(read(content, sheet="Second").designs) == 3


def test_logs_keep_their_runs_apart():
    run = "evaluations raw_y x0 x1\n1 9.5 0.1 0.2\n2 7.5 0.3 0.1\n9 {} 0.7 0.9\n"
    log = run.format(1.5) + run.format(2.5)
    with pytest.raises(InputError, match=r"1 \(3 rows\), 2 \(3 rows\)"):
        read(log)
    second = read(log, where="run=2")
    assert (second.names, second.values.tolist()) == (["x0", "x1"], [9.5, 7.5, 2.5])
    assert read(log, pool=True).values.tolist() == [9.5, 7.5, 2]


def test_coco_logs():
    header = (
        "% f evaluations | g evaluations | best noise-free fitness - Fopt ({}) + sum g_i+ | "
        "measured fitness | best measured fitness or single-digit g-values | x1 | x2...\n"
    )
    rows = "".join(
        f"{n} 0 +{n}.0e-1 +{n}.5e+01 +{n}.0e+01 {n}.1 -{n}.2 +{n}.3\n" for n in (1, 2, 5)
    )
    dataset = read(header.format("7.9e+01") + rows + header.format("3.9e+02") + rows, where="run=1")
    assert (dataset.names, dataset.objective) == (["x1", "x2", "x3"], "measured fitness")
    assert dataset.values.tolist() == [15, 25, 55]
    with pytest.raises(InputError, match="positions"):
        read("evaluations raw_y\n1 5.5\n2 4.5\n3 1.5\n")


def _unpacking_to(size):
    with zipfile.ZipFile(
        stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(size))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "empty"),
        (lambda: HEADER, "no rows with numbers"),
        (lambda: bytes(range(256)), "not a table"),
        (lambda: b"PK\x03\x04 torn", "not a readable XLSX"),
        (lambda: CLEAN + "70,5,1300,2\n", "Row 7 has 4 cells"),
        (lambda: CLEAN.replace("1.5", '"1.5'), "Row 3 opens a quotation mark"),
        (lambda: bytes(limits.MAX_BYTES + 1), "25,000,000 bytes"),
        (lambda: "1,2\n" * (limits.MAX_ROWS + 1), "1,000,000 rows"),
        (lambda: ("1," * 600 + "\n") * 3, "500 columns"),
        (lambda: "".join(f"{n}.5,{n % 7}\n" for n in range(5001)), "5,000 distinct designs"),
        (lambda: "".join(f"{n}.5," * 42 + "\n" for n in range(4)), "40 inputs"),
        (lambda: _unpacking_to(limits.MAX_UNPACKED_BYTES + 1), "when unpacked"),
        (lambda: workbook(Data=[NAMES, *ROWS, {16384: 1}]), "500 columns"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read(make())


CELLS = [
    "1",
    "2.5",
    "-3",
    "4,5",
    "7",
    "1e308",
    "inf",
    "",
    "x",
    "run",
    "FAIL",
    '"',
    "value",
    "raw_y",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=8),
    st.sampled_from(",; "),
)
def test_any_cells_are_refused_or_give_finite_designs(rows, delimiter):
    with suppress(InputError):
        dataset = read("\n".join(map(delimiter.join, rows)))
        assert np.isfinite(dataset.points).all() and np.isfinite(dataset.values).all()
