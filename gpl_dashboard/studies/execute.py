"""Run a study's tasks, each as soon as those that it needs are done."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator, MutableMapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING, Any

from gpl_dashboard.studies import catalogue
from gpl_dashboard.studies.pools import Pool, open_pool
from gpl_dashboard.studies.spec import Spec
from gpl_dashboard.studies.task import Record, Task

if TYPE_CHECKING:
    from gpl_dashboard.studies.result import Result

REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    # The share of the estimated work that is done.
    fraction: float
    label: str


def outstanding(tasks: Sequence[Task], done: Container[str]) -> list[Task]:
    """The tasks still to run. A scratch task is among them only if another of them needs it."""
    needed: set[str] = set()
    for task in reversed(tasks):
        if task.name not in done and (task.name in needed or not task.scratch):
            needed.update([task.name], (need.name for need in task.needs))
    return [task for task in tasks if task.name in needed and task.name not in done]


def execute(
    tasks: Sequence[Task], records: MutableMapping[str, Record], pool: Pool
) -> Iterator[Progress]:
    """Add the record of every task that `records` lacks, reporting whenever work is under way."""
    to_run = outstanding(tasks, records)
    places = {task.name: place for place, task in enumerate(to_run)}
    readers = Counter(need.name for task in to_run for need in task.needs if need.scratch)
    order = TopologicalSorter(
        {
            place: [places[need.name] for need in to_run[place].needs if need.name in places]
            for place in places.values()
        }
    )
    order.prepare()
    ready: list[int] = []
    running: dict[Future[Record], Task] = {}

    def start_what_fits() -> None:
        for place in order.get_ready():
            heapq.heappush(ready, place)
        room = pool.room()
        while ready:
            task = to_run[ready[0]]
            megabytes = task.megabytes + sum(other.megabytes for other in running.values())
            if running and (len(running) >= room.tasks or megabytes > room.megabytes):
                return
            heapq.heappop(ready)
            running[pool.submit(partial(task.function, **task.arguments_from(records)))] = task

    done = len(tasks) - len(places)
    total_seconds = sum(task.seconds for task in tasks) or 1.0
    done_seconds = sum(task.seconds for task in tasks if task.name not in places)
    while order.is_active():
        start_what_fits()
        label = next(iter(running.values())).label
        yield Progress(done, len(tasks), done_seconds / total_seconds, label)
        ended = wait(running, REPORT_SECONDS, FIRST_COMPLETED).done
        finished = [(running.pop(future), future.result()) for future in ended]
        # Storing a record waits for the disk, and the cores need not.
        start_what_fits()
        for task, record in finished:
            records[task.name] = record
            for name in (need.name for need in task.needs if need.name in readers):
                readers[name] -= 1
                if not readers[name]:
                    del records[name]
            order.done(places[task.name])
            done += 1
            done_seconds += task.seconds


def run(
    spec: Spec,
    *,
    scheduler: str | None = None,
    threads: int | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> "Result[Any]":
    """Compute a whole study in memory."""
    tasks = catalogue.plan(spec)
    records: dict[str, Record] = {}
    with open_pool(tasks, scheduler=scheduler, threads=threads) as pool:
        started = time.perf_counter()
        for progress in execute(tasks, records, pool):
            on_progress(progress)
        seconds = time.perf_counter() - started
    return catalogue.assemble(spec, records, seconds)
