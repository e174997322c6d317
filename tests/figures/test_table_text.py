import csv
import io

import numpy as np
import pandas as pd
import pytest

from gpl_dashboard.figures.panels import Table
from gpl_dashboard.figures.table_text import as_csv, as_latex, cell_text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    written = as_csv(pd.DataFrame({text: [text], "number": [-1.5]})).decode()
    assert list(csv.reader(io.StringIO(written))) == [[f"'{text}", "number"], [f"'{text}", "-1.5"]]


def test_csv_keeps_every_digit_and_every_letter():
    rows = pd.DataFrame({"Température": np.random.default_rng(0).normal(size=9), "n": range(9)})
    rows.iloc[3, 0] = np.nan
    read = pd.read_csv(io.BytesIO(as_csv(rows)))
    pd.testing.assert_frame_equal(read, rows, check_exact=True)


def test_latex_escapes_names_and_cells():
    rows = pd.DataFrame({"a_b (%)": [r"[\input{x}] <&"], "R²": [0.987654321]})
    lines = as_latex(rows).decode().splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[2] == r"a\_b (\%) & R\textsuperscript{2} \\"
    assert lines[4] == r"{}[\textbackslash input\{x\}] \textless{}\& & 0.98765 \\"


@pytest.mark.parametrize(
    ("cell", "text"),
    [(np.nan, "–"), (None, "–"), (np.True_, "yes"), (123456.7, "123457"), (1.5e-9, "1.5e-09")],
)
def test_cells_read_as_people_write_them(cell, text):
    assert cell_text(cell) == text


def test_only_the_products_own_columns_get_headings():
    rows = pd.DataFrame(columns=["on_boundary", "r2", "flow_rate"])
    table = Table("key", "", "", rows, help={"on_boundary": "…", "r2": "…"})
    assert list(table.headed) == ["On boundary", "R²", "flow_rate"]
