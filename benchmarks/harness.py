"""What every benchmark shares: a stopwatch, peak memory and one way to print a table."""

import resource
import sys
import time
from itertools import chain


def timed(function, *arguments, repeats=1, **keywords):
    """The least wall-clock seconds over `repeats` calls, and the last call's value."""
    best = float("inf")
    for _ in range(repeats):
        started = time.perf_counter()
        value = function(*arguments, **keywords)
        best = min(best, time.perf_counter() - started)
    return best, value


def peak_gigabytes():
    """This process's peak resident memory so far."""
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e9


def print_table(title, header, rows):
    """Print Markdown, as docs/benchmarks.md holds it."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
