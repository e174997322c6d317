"""The files in version_1/ were exported by the first release. Never remake them: add a version."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures import catalogue as figures
from gpl_dashboard.runs import archive
from gpl_dashboard.runs.service import Runs, run_id_of
from gpl_dashboard.studies import catalogue

STORED = Path(__file__).parent / "version_1"


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """A new installation."""
    monkeypatch.setenv("GPL_DATA_DIR", str(tmp_path / "data"))
    return Runs()


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


def stored(study):
    return (STORED / f"{study}.run.zip").read_bytes()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, member in members.items():
            file.writestr(name, member)
    return content.getvalue()


def with_run(members, **changes):
    return members | {"run.json": json.dumps(json.loads(members["run.json"]) | changes)}


@pytest.mark.parametrize("study", catalogue.STUDIES)
def test_a_version_1_run_opens_unplanned_draws_and_exports_again(empty, study, monkeypatch):
    monkeypatch.setattr(catalogue, "plan", None)
    run_id = empty.import_run(stored(study))
    result = empty.result(run_id)
    headline = json.loads((STORED / "headlines.json").read_text("utf-8"))[study]
    found = result.to_dict()
    for step in headline["path"]:
        found = found[step]
    assert found == pytest.approx(headline["value"])
    assert all(tab.panels() for tab in figures.tabs(result, {}))
    empty.export(run_id, again := io.BytesIO())
    assert members_of(again.getvalue()).keys() == members_of(stored(study)).keys()


def test_an_import_brings_its_upload_and_never_stands_in_for_a_run_here(empty):
    run_id = empty.import_run(stored("analyse"))
    spec = empty.spec(run_id)
    assert spec.table.file.content()
    assert empty.import_run(stored("analyse")) == run_id != run_id_of(spec)
    assert not empty.store.shared_records.exists()


def test_members_names_are_never_paths(empty, tmp_path):
    names = ["../stray", "../../../stray", "records/../../stray", str(tmp_path / "stray")]
    run_id = empty.import_run(zipped(members_of(stored("landscape")) | dict.fromkeys(names, "x")))
    assert empty.result(run_id).ready
    assert not list(tmp_path.rglob("stray"))


FAULTS = {
    "a key that is a path": lambda m: m | {"tasks.json": json.dumps({"a": "../../../stray"})},
    "no tasks": lambda m: m | {"tasks.json": "{}"},
    "no records": lambda m: {name: m[name] for name in m if "records" not in name},
    "damaged records": lambda m: m | {name: m[name][:99] for name in m if "records" in name},
    "another upload": lambda m: m | {name: m[name] + b"\n" for name in m if "uploads" in name},
    "an unknown study": lambda m: with_run(m, study="os"),
    "unknown settings": lambda m: with_run(m, settings={"path": "."}),
    "nothing": lambda m: {},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_file_is_refused_and_leaves_no_run(empty, fault):
    with pytest.raises(InputError, match="damaged"):
        empty.import_run(zipped(FAULTS[fault](members_of(stored("analyse")))))
    assert not list(empty.store.runs.glob("*"))


def test_a_file_that_is_cut_short_is_refused(empty):
    content = stored("landscape")
    for length in random.Random(0).sample(range(len(content) - 22), 20):
        with pytest.raises(InputError):
            empty.import_run(content[:length])


def test_a_newer_format_asks_for_an_upgrade(empty):
    with pytest.raises(InputError, match="newer release"):
        empty.import_run(zipped(with_run(members_of(stored("landscape")), version=2)))


def test_a_small_file_that_unpacks_to_a_large_one_is_refused(empty, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to too much"):
        empty.import_run(zipped({"run.json": b" " * 10**7}))
