"""Twenty users browse and submit beside a long run: python -m benchmarks.many_users"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from benchmarks.lab import WORKERS, Server, User
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from tests.waiting import numbers, runners_of, wait_until

PAUSE_SECONDS = (1, 5)
SUBMIT_SHARE = 0.1
LONG = {
    "problems": ["schwefel", "levy", "griewank", "rastrigin"],
    "samples": "200,400",
    "fits": 100,
}
STORED = [
    ("landscape", {"problem": "levy"}),
    ("compare", {"problems": ["sphere-to-rastrigin"], "samples": "200"}),
    ("uncertainty", {"problems": ["levy"], "samples": "50", "fits": 3, "realisations": 5}),
]


def browse(user, chance, stored, submitted):
    """One action. Users who draw the same seed ask for the same run."""
    if chance.random() < SUBMIT_SHARE:
        problem = chance.choice(["schwefel", "levy", "griewank"])
        settings = {"problem": problem, "seed": chance.randrange(1000, 1100)}
        run_id = user.submit("landscape", settings)
        assert user.wait_for(run_id)["state"] == "finished"
        submitted.append((settings, run_id, user.draw("landscape", run_id)))
        return
    study, run_id = chance.choice(stored)
    chance.choice(
        [lambda: user.open_form(study, run_id), lambda: user.draw(study, run_id), user.list_runs]
    )()


def visit(address, seed, seconds, stored, submitted):
    user, chance, errors = User(address), random.Random(seed), []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(*PAUSE_SECONDS))
        try:
            browse(user, chance, stored, submitted)
        except Exception as error:
            errors.append(repr(error))
    return user.timings, errors


def count_wrong(runs, submitted):
    """Results that differ from a computation here, on disk or in the page that their user got."""
    wrong = 0
    for settings, run_id, page in submitted:
        expected = execute.run(spec_type("landscape").build(settings))
        headline = json.dumps(expected.summary()[0], ensure_ascii=False)
        shown = headline in page and f"--seed {settings['seed']}" in page
        wrong += not (shown and numbers(runs.result(run_id)) == numbers(expected))
    return wrong


def measure(server, users, seconds):
    first, submitted = User(server.address), []
    stored = [(study, first.submit(study, settings)) for study, settings in STORED]
    assert all(first.wait_for(run_id)["state"] == "finished" for _, run_id in stored)
    # New connections reach every worker, so that none is timed while it imports.
    for study, run_id in stored * 4 * WORKERS:
        user = User(server.address)
        user.open_form(study, run_id)
        user.draw(study, run_id)
        user.wait_for(user.submit("landscape", {"problem": "sphere", "starts": 100}))
    alone, chance = User(server.address), random.Random(-1)
    for _ in range(8 * users):
        time.sleep(0.05)
        browse(alone, chance, stored, submitted)
    long_run = first.submit("uncertainty", LONG)
    next(progress for progress in first.follow(long_run) if progress["done"])
    with ThreadPoolExecutor(users) as pool:
        arguments = [(server.address, seed, seconds, stored, submitted) for seed in range(users)]
        visits = list(pool.map(lambda given: visit(*given), arguments))
    assert next(first.follow(long_run))["state"] == "running", "The long run was too short."
    busy = [timing for timings, _ in visits for timing in timings]
    return alone.timings, busy, [error for _, errors in visits for error in errors], submitted


def timing_row(kind, idle, busy):
    idle, busy = ([1000 * t for k, t in timings if kind in (k, "All")] for timings in (idle, busy))
    if not (idle and busy):
        return [kind, len(busy), *["–"] * 5]
    quiet, loaded = np.percentile(idle, [50, 95]), np.percentile(busy, [50, 95])
    return [kind, len(busy), *quiet, *loaded, loaded[1] / quiet[1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=20, choices=range(1, 41), metavar="1..40")
    parser.add_argument("--seconds", type=int, default=60, choices=range(5, 121), metavar="5..120")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["GPL_DATA_DIR"] = name
        server, runs = Server(Path(name)), Runs()
        server.start()
        try:
            idle, busy, errors, submitted = measure(server, options.users, options.seconds)
        finally:
            for entry in runs.queue.entries():
                runs.cancel(entry.run_id)
            server.stop()
        wait_until(lambda: not runners_of(server.folder))
        wrong = count_wrong(runs, submitted)
    print_table(
        f"{options.users} users for {options.seconds} s beside a long run, in milliseconds",
        ["Callback", "Calls", "Idle median", "Idle 95%", "Busy median", "Busy 95%", "Ratio at 95%"],
        [timing_row(kind, idle, busy) for kind in [*sorted({kind for kind, _ in busy}), "All"]],
    )
    print(
        f"\nErrors: {len(errors)}. Lost or crossed results: {wrong} of {len(submitted)}.", *errors
    )
    sys.exit(bool(errors or wrong))


if __name__ == "__main__":
    main()
