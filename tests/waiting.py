"""Helpers for the tests and benchmarks that watch other processes."""

import time

import psutil

PATIENCE_SECONDS = 180


def wait_until(condition, seconds=PATIENCE_SECONDS):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.02)
    return value


def runners_of(folder):
    """The live runners that work on this data folder."""
    wanted = {"gpl_dashboard.runs.runner", str(folder.resolve())}
    return [p for p in psutil.process_iter(["cmdline"]) if wanted <= set(p.info["cmdline"] or ())]


def numbers(result):
    """All that two computations of one study must agree on."""
    return result.to_dict() | {"seconds": None}
