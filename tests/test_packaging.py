import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.browsing import ROOT


def applies(requirement, extras=("",)):
    marker = requirement.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in extras)


def runtime_requirements():
    """What pyproject.toml asks for, and what those packages ask for in turn."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    waiting = [wanted for wanted in map(Requirement, project["dependencies"]) if applies(wanted)]
    found = set()
    while waiting:
        if (wanted := waiting.pop()) not in found:
            found.add(wanted)
            needs = map(Requirement, metadata.requires(wanted.name) or [])
            waiting += [need for need in needs if applies(need, ("", *wanted.extras))]
    return found


def test_requirements_pin_exactly_what_pyproject_needs():
    lines = map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())
    pins = {canonicalize_name(pin.name): [*pin.specifier] for pin in lines if applies(pin)}
    wanted = runtime_requirements()
    assert set(pins) == {canonicalize_name(requirement.name) for requirement in wanted}
    for requirement in wanted:
        [pin] = pins[canonicalize_name(requirement.name)]
        assert pin.operator == "=="
        assert requirement.specifier.contains(pin.version, prereleases=True), requirement


def modules_after(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


@pytest.mark.parametrize("words", [["--help"], ["analyse", "--help"]])
def test_help_imports_no_numerical_library(words):
    loaded = modules_after(f"from gpl_dashboard.cli import build_cli; build_cli()({words})")
    assert "typer" in loaded
    assert not loaded & {"numpy", "scipy", "numba", "pandas", "sklearn", "ioh", "dash", "plotly"}
