"""The manual's examples run, its links lead somewhere, and its reference matches the specs."""

import re
import shlex
import sys

import pytest

from docs.write_reference import REFERENCE, rewritten
from gpl_dashboard import cli
from gpl_dashboard.problems.tables.file import TableFile
from tests.browsing import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def study_commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    commands = [shlex.split(line, comments=True) for line in lines]
    return [words for words in commands if words[:1] == ["gpl-dashboard"] and "serve" not in words]


def page_name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [p for p in sorted(PAGES) if blocks(p, "python") or study_commands(p)], ids=page_name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    example = TableFile.example()
    (tmp_path / example.name).write_bytes(example.content())
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    for words in study_commands(page):
        assert words[1:], "The bare command serves for ever."
        monkeypatch.setattr(sys, "argv", words)
        with pytest.raises(SystemExit) as ended:
            cli.main()
        assert ended.value.code == 0, words


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page_name(page)}: {target}"


def test_the_reference_is_up_to_date():
    text = REFERENCE.read_text(encoding="utf-8")
    assert text == rewritten(text), "Run: python -m docs.write_reference"
