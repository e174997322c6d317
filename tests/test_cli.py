import json
import shlex
import subprocess
import sys
from pathlib import Path

import igraph
import networkx as nx
import pandas as pd
import pytest

import gpl_dashboard as gpl
from gpl_dashboard import cli
from gpl_dashboard.figures import reproduce
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from tests.small_studies import EXAMPLE_TABLE, SMALL_STUDIES


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs a command line in an empty folder, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return run


def numbers(found):
    return {key: value for key, value in found.items() if key not in ("seconds", "settings")}


TABLE = EXAMPLE_TABLE | {"log": []}
SETTINGS = SMALL_STUDIES | {
    "compare": {"problems": ["levy", "sphere-to-ellipse:2"], "tables": [TABLE], "samples": 40},
    "analyse": {"table": TABLE, "seed": 3},
}


@pytest.mark.parametrize("study", SETTINGS)
def test_the_shown_command_and_python_lines_give_the_same_numbers(command, study):
    Path(TABLE["file"].name).write_bytes(TABLE["file"].content())
    spec = spec_type(study).build(SETTINGS[study])
    expected = numbers(execute.run(spec, threads=1).to_dict())
    status, output, _ = command(f"{reproduce.command(spec)} --json")
    assert status == 0
    assert numbers(json.loads(output, parse_constant=pytest.fail)) == expected
    names = {}
    exec(reproduce.python(spec), names)
    assert numbers(names["result"].to_dict()) == expected


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("landscape levi", "Did you mean 'levy'"),
        ("landscape levy --starts 0", "--starts: Must be greater than"),
        ("landscape levy --starts many", "--starts: Must be a valid integer"),
        ("landscape levy --preset book", "no preset named 'book'"),
        ("landscape", "Choose a problem"),
        ("landscape data.csv", "use analyse"),
        ("landscape python:absent:f --bounds=0:1", "No module named 'absent'"),
        ("landscape levy --out /dev/null/results", "Cannot write to"),
        ("compare levy sphere --dim 99", "--dim"),
        ("compare levy sphere --objective y", "--objective: This applies to tables"),
        ("compare levy {oops", "not valid JSON"),
        ("uncertainty levy --samples 50,x", "--samples"),
        ("analyse absent.csv --minimise", "Cannot read absent.csv"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(command, words, cause):
    status, output, messages = command(f"gpl-dashboard {words}")
    assert (status, output) == (2, "")
    assert cause in messages


def test_out_writes_files_that_other_programs_read(command):
    status, output, messages = command("gpl-dashboard landscape griewank --starts 500 --out here")
    study = gpl.landscape("griewank", starts=500)
    assert status == 0
    assert output.startswith(study.summary)
    assert "100%" in messages
    optima = pd.read_csv("here/optima.csv")
    assert optima.to_numpy().tolist() == study.tables["optima"].to_numpy().tolist()
    [path] = Path("here").glob("*.graphml")
    weights = sorted(edge["weight"] for edge in study.to_dict()["edges"])
    assert sorted(weight for *_, weight in nx.read_graphml(path).edges(data="weight")) == weights
    assert sorted(igraph.Graph.Read_GraphML(str(path)).es["weight"]) == pytest.approx(weights)


def test_a_function_in_the_current_folder_may_print_without_spoiling_the_json(tmp_path):
    (tmp_path / "mine.py").write_text("def bowl(x):\n    print('hi')\n    return (x[0] - 1) ** 2\n")
    words = "landscape python:mine:bowl --dim 1 --bounds=-3:3 --starts 20 --json"
    program = Path(sys.executable).with_name("gpl-dashboard")
    done = subprocess.run([program, *words.split()], cwd=tmp_path, capture_output=True, check=True)
    [optimum] = json.loads(done.stdout)["optima"]
    assert optimum["x"] == pytest.approx([1], abs=1e-4)
