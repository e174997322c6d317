"""Kill a runner, a worker or the whole server at random moments: python -m benchmarks.kills"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from benchmarks.harness import print_table
from benchmarks.lab import Server, User
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from tests.waiting import numbers, runners_of, wait_until

STUDIES = [
    (
        "uncertainty",
        {"problems": ["levy"], "samples": "60", "fits": 4, "realisations": 4, "starts": 2000},
    ),
    ("compare", {"problems": ["sphere-to-rastrigin"], "samples": "100,150"}),
    ("landscape", {"problem": "rastrigin", "starts": 20_000}),
]
VICTIMS = ("A runner", "A worker", "The server", "The server and its runners")


def kill(victim, server, chance):
    workers, runners = server.master.children(), runners_of(server.folder)
    whole = [server.master, *workers]
    choices = (runners, chance.sample(workers, 1), whole, whole + runners)
    for process in choices[VICTIMS.index(victim)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    if victim.startswith("The server"):
        server.master.wait(30)
        wait_until(lambda: not any(map(is_alive, workers)))
        server.start()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def connect(server):
    """A connection that a dying worker had accepted is lost, as a browser's would be."""
    with suppress(requests.ConnectionError):
        return User(server.address)


def play_round(server, runs, victim, study, settings, chance):
    """Gives the run's id, and whether the kill interrupted it."""
    run_id = wait_until(lambda: connect(server)).submit(study, settings)
    # One kill in five falls while the run is queued or starting, and the rest among its tasks.
    if chance.random() > 0.2:
        moment = chance.random()
        wait_until(lambda: runs.status(run_id).fraction > 0.8 * moment)
    time.sleep(chance.uniform(0, 0.05))
    kill(victim, server, chance)
    user = wait_until(lambda: connect(server))
    state = user.wait_for(run_id)["state"]
    if interrupted := state == "interrupted":
        assert user.submit(study, settings) == run_id
        state = user.wait_for(run_id)["state"]
    assert state == "finished", runs.status(run_id)
    return run_id, interrupted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, choices=range(1, 101), metavar="1..100")
    parser.add_argument("--minutes", type=int, default=20, help="No round starts after this long.")
    options = parser.parse_args()
    chance, played, seen, counts = random.Random(0), [], set(), Counter()
    deadline = time.monotonic() + 60 * options.minutes
    with tempfile.TemporaryDirectory() as name:
        os.environ["GPL_DATA_DIR"] = name
        server, runs = Server(Path(name)), Runs()
        server.start()
        try:
            for seed in range(options.rounds):
                if time.monotonic() > deadline:
                    break
                seen.update(server.master.children(recursive=True))
                victim, (study, settings) = chance.choice(VICTIMS), chance.choice(STUDIES)
                settings = settings | {"seed": seed}
                undisturbed = numbers(execute.run(spec_type(study).build(settings)))
                run_id, interrupted = play_round(server, runs, victim, study, settings, chance)
                played.append((victim, study, undisturbed, run_id))
                print(f"{seed + 1}. {victim}, during {study}", file=sys.stderr)
                counts.update({(victim, "rounds"): 1, (victim, "resumed"): interrupted})
            user = User(server.address)
            for victim, study, _, run_id in played:
                counts[victim, "open"] += '"className": "finished"' in user.draw(study, run_id)
            seen.update(server.master.children(recursive=True))
        finally:
            server.stop()
        with suppress(AssertionError):
            wait_until(lambda: not runners_of(server.folder), seconds=20)
        left = {*filter(is_alive, seen), *runners_of(server.folder)}
        for process in left:
            process.kill()
        for victim, _, undisturbed, run_id in played:
            counts[victim, "same"] += numbers(runs.result(run_id)) == undisturbed
    print_table(
        f"{len(played)} of {options.rounds} rounds of SIGKILL",
        ["Killed", "Rounds", "Interrupted and resumed", "Open at the end", "Same as undisturbed"],
        [[v, *(counts[v, key] for key in ("rounds", "resumed", "open", "same"))] for v in VICTIMS],
    )
    print(f"\nProcesses left behind: {len(left)}.")
    sound = all(counts[v, "rounds"] == counts[v, "open"] == counts[v, "same"] for v in VICTIMS)
    sys.exit(bool(left) or not sound or len(played) < options.rounds)


if __name__ == "__main__":
    main()
