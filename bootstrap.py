"""Install the project into .venv, then serve it or test it.

python bootstrap.py [ARGUMENTS OF gpl-dashboard]
python bootstrap.py test
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("lint-imports",),
    ("mypy",),
)
TESTS = ("pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")


def call(program: str, *arguments: str) -> None:
    subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT, check=True)


def _stamp(step: str, *inputs: Path) -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    return ENVIRONMENT / f"{step}-{digest[:12]}"


def install(extras: str) -> None:
    stamp = _stamp(f"installed{extras}", ROOT / "pyproject.toml", ROOT / "requirements.txt")
    if stamp.exists():
        return
    print("Installing into .venv, which takes a minute or two.", file=sys.stderr, flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
    # Few of the modules are ever imported, so those are byte-compiled then, if Python may do so.
    when = "--compile" if sys.dont_write_bytecode else "--no-compile"
    call("python", "-m", "pip", "install", "-q", when, "-r", "requirements.txt", "-e", f".{extras}")
    stamp.touch()


def compile_kernels() -> None:
    """numba renews a kernel when its own file changes, but not when one that it calls does."""
    package = ROOT / "gpl_dashboard"
    sources = sorted(path for name in ("gp", "lon") for path in (package / name).glob("*.py"))
    if (stamp := _stamp("compiled", *sources, ROOT / "requirements.txt")).exists():
        return
    print("Compiling the numerical code, which takes some 20 seconds.", file=sys.stderr, flush=True)
    for stale in [*package.rglob("*.nb[ci]"), *ENVIRONMENT.glob("compiled-*")]:
        stale.unlink()
    call("python", "-m", "gpl_dashboard.runs.warm_up")
    stamp.touch()


def install_browser() -> None:
    """The browser tests prefer Chromium's headless shell, then Chromium, then Playwright's own."""
    shell = "chromium-headless-shell"
    if shutil.which(shell):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0 and _apt_installs(shell):
        return
    if not shutil.which("chromium"):
        call("playwright", "install", "--with-deps", "chromium")


def _apt_installs(package: str) -> bool:
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    return subprocess.run(["apt-get", "install", "-y", "-qq", package]).returncode == 0


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  Whichever Python the user has runs this file.
        sys.exit("GPL Dashboard needs Python 3.11 or later.")
    if arguments != ["test"]:
        install("")
        compile_kernels()
        return subprocess.call([PROGRAMS / "gpl-dashboard", *arguments])
    install("[dev]")
    with ThreadPoolExecutor() as pool:
        preparations = [pool.submit(step) for step in (compile_kernels, install_browser)]
        for check in CHECKS:
            call(*check)
    for preparation in preparations:
        preparation.result()
    call(*TESTS)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
