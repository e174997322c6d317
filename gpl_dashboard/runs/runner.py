"""The detached process that computes runs, one at a time, and warms up while it has none.

It imports the numerical libraries only once it has claimed a run or become the spare.
"""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs import warm_up
from gpl_dashboard.runs.locks import SPARE, try_to_take
from gpl_dashboard.runs.queue import Entry, Queue
from gpl_dashboard.runs.settings import Settings
from gpl_dashboard.runs.store import Outcome, TaskKeys
from gpl_dashboard.storage import DISK_FULL
from gpl_dashboard.studies import catalogue

if TYPE_CHECKING:
    from gpl_dashboard.studies.pools import Pool
    from gpl_dashboard.studies.task import Task

POLL_SECONDS = 0.025
REPORT_SECONDS = 0.1
# A second runner stays for this long after its run, since clicks come in bursts.
LINGER_SECONDS = 20
# A runner that a large study has left holding more than this makes way for a fresh one.
BLOATED_BYTES = 1e9

logger = logging.getLogger(__name__)


def _warming() -> Iterator[bool]:
    for study in catalogue.STUDIES:
        try:
            yield from (True for _ in warm_up.steps(study))
        except Exception:  # The other studies can still be served.
            logger.exception("Cannot warm up %s", study)


def _open_pool(queue: Queue, entry: Entry, tasks: list["Task"]) -> AbstractContextManager["Pool"]:
    from gpl_dashboard.studies.pools import Room, open_pool, thread_pool

    settings = queue.settings
    if settings.scheduler:
        return open_pool(tasks, scheduler=settings.scheduler)

    def fair_share() -> Room:
        running = [other for other in queue.entries() if other.runner]
        cores = len(range(running.index(entry), settings.cores, len(running)))
        unclaimed = settings.memory_mb - sum(other.megabytes for other in running)
        return Room(cores, entry.megabytes + unclaimed / len(running))

    return thread_pool(fair_share)


def _compute(queue: Queue, entry: Entry) -> Iterator[Outcome]:
    from gpl_dashboard.runs.records import StoredRecords
    from gpl_dashboard.studies.execute import execute

    store, run_id = queue.store, entry.run_id
    earlier = store.outcome(run_id)
    tasks = catalogue.plan(store.run(run_id).spec())
    keys = TaskKeys.of(tasks)
    if keys != store.read(run_id, TaskKeys):  # The server was upgraded while the run waited.
        store.write(run_id, keys)
    records = StoredRecords(store.task_files(run_id, tasks), keep=16)
    with _open_pool(queue, entry, tasks) as pool:
        started = time.perf_counter() - earlier.seconds
        for progress in execute(tasks, records, pool):
            yield Outcome(**asdict(progress), seconds=time.perf_counter() - started)
        seconds = time.perf_counter() - started
    store.clear_scratch(run_id)
    yield Outcome(state="finished", done=len(tasks), total=len(tasks), fraction=1, seconds=seconds)


def perform(queue: Queue, entry: Entry) -> None:
    outcome, reported = queue.store.outcome(entry.run_id), 0.0
    try:
        for outcome in _compute(queue, entry):
            if outcome.state != "finished" and time.monotonic() - reported > REPORT_SECONDS:
                if queue.disk_is_full():
                    raise InputError(DISK_FULL)
                queue.report(entry.run_id, outcome)
                reported = time.monotonic()
    except InputError as error:
        outcome = outcome.but(state="failed", error=str(error))
    except MemoryError:
        outcome = outcome.but(state="failed", error="The server ran out of memory.")
    except Exception as error:
        logger.exception("Run %s failed", entry.run_id)
        message = f"{type(error).__name__}: {error}. The details are in runners.log on the server."
        outcome = outcome.but(state="failed", error=message)
    queue.settle(entry.run_id, outcome)
    if outcome.state == "failed":
        sys.exit()  # Its other tasks may still be running.


def work(queue: Queue, keeper: str) -> None:
    """Take runs for as long as the server process that started this one lives."""
    busy, orphaned = threading.Lock(), threading.Event()

    def leave_with_the_server() -> None:
        """On a thread, because a step of warming up may be a long compilation."""
        while queue.locks.held(keeper):
            time.sleep(10 * POLL_SECONDS)
        orphaned.set()
        with busy:
            os._exit(0)

    threading.Thread(target=leave_with_the_server, daemon=True).start()
    spare, warming, leave_at = queue.locks.lock(SPARE), _warming(), time.monotonic() + 1
    with queue.locks.presence() as name:
        while not orphaned.is_set():
            with busy:
                if entry := queue.claim(name):
                    spare.release()
                    perform(queue, entry)
            if entry:
                if psutil.Process().memory_info().rss > BLOATED_BYTES:
                    return
                leave_at = time.monotonic() + LINGER_SECONDS
            elif not try_to_take(spare) and time.monotonic() > leave_at:
                return
            elif not spare.is_locked or queue.small_run_is_going() or not next(warming, False):
                time.sleep(POLL_SECONDS)


def main(root: str, keeper: str, settings: str) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    # Pages come first when the cores are busy.
    process = psutil.Process()
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", min(process.nice() + 5, 19)))
    try:
        work(Queue(Path(root), Settings.model_validate_json(settings)), keeper)
    except Exception:
        logger.exception("A runner stopped")
    finally:
        os._exit(0)  # At once, whatever its threads are doing.


if __name__ == "__main__":
    main(*sys.argv[1:])
