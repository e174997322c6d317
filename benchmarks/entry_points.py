"""Every study through the library, the command and the browser, at three sizes.

The command is a new process each time. The library and the server have run a small study already.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import print_table, timed
from benchmarks.interaction import READING_SECONDS, WHOLE_RESULT, app_server, seconds_until
from gpl_dashboard.figures import reproduce
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.runs import warm_up
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.links import study_link
from tests.browsing import Visitor, chromium


def table(count, folder):
    [problem] = resolve(["bbob:8:7"], dim=3)
    points = np.random.default_rng(count).random((count, 3))
    path = Path(folder, f"rows-{count}.csv")
    frame = pd.DataFrame(points, columns=list("abc")).assign(cost=problem.values(points))
    frame.to_csv(path, index=False)
    file = TableFile.from_path(path)
    file.store()
    return {"table": {"file": file, "objective": "cost", "direction": "minimise"}}


def cases(folder):
    for count, name in ((2, "bbob:5-6:7"), (24, "bbob:1-24:7"), (240, "bbob:1-24:11-20")):
        yield "compare", f"{count} problems", {"problems": [name], "dim": 3, "samples": 500}
    for starts in (1000, 10_000, 100_000):
        yield "landscape", f"{starts:,} starts", {"problem": "bbob:22:7", "starts": starts}
    for fits in (2, 20, 200):
        settings = {"problems": ["cec2013:5"], "samples": 100, "fits": fits, "realisations": 10}
        yield "uncertainty", f"{fits} fits × 10 realisations", settings | {"seed": fits}
    for count in (20, 200, 2000):
        yield "analyse", f"{count:,} rows", table(count, folder)


def rows(folder):
    program = str(Path(sys.executable).with_name("gpl-dashboard"))
    warm = set()
    with chromium() as browser, app_server(folder) as address:
        visitor = Visitor(browser, address)
        visitor.context.set_default_timeout(600_000)
        time.sleep(READING_SECONDS)
        for study, size, settings in cases(folder):
            spec = spec_type(study).build(settings)
            if study not in warm:
                warm.add(study)
                list(warm_up.steps(study))
            library, _ = timed(lambda spec=spec: execute.run(spec).to_dict())
            words = [program, *shlex.split(reproduce.command(spec))[1:], "--json"]
            command, _ = timed(subprocess.run, words, cwd=folder, check=True, capture_output=True)
            page = visitor.open(study_link(study, spec.model_dump(mode="json")))
            page.wait_for_selector("#estimate:not(:empty)")
            estimate = page.inner_text("#estimate")
            clicked = seconds_until(page, WHOLE_RESULT, page.locator("#run").click)
            visitor.settle()
            link = page.url
            visitor.open("/")
            stored = seconds_until(
                page, WHOLE_RESULT, partial(page.goto, link, wait_until="commit")
            )
            yield [study, size, library, command, clicked, stored, estimate]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GPL_DATA_DIR"] = scratch
        header = ["Study", "Size", "Library, s", "Command, s", "Browser, s", "Its link again, s"]
        print_table(
            "From the request to the whole result", [*header, "The form's estimate"], rows(scratch)
        )
