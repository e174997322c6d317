"""Run a study's tasks, each as soon as those that it needs are done."""

import time
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

from gpl_dashboard.studies import catalogue
from gpl_dashboard.studies.pools import Pool, open_pool
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.spec import Spec
from gpl_dashboard.studies.task import Record, Task


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    # The share of the estimated work that is done.
    fraction: float
    label: str


def execute(
    tasks: Sequence[Task], records: MutableMapping[str, Record], pool: Pool
) -> Iterator[Progress]:
    """Add the record of every task that `records` lacks, reporting whenever work is under way."""
    done = {task.name for task in tasks if task.name in records}
    waiting = [task for task in tasks if task.name not in done]
    running: dict[Future[Record], Task] = {}
    total_seconds = sum(task.seconds for task in tasks)
    while waiting or running:
        ready = (task for task in list(waiting) if all(need.name in done for need in task.needs))
        while len(running) < pool.width and (task := next(ready, None)):
            waiting.remove(task)
            running[pool.submit(task.function, task.arguments_from(records))] = task
        fraction = sum(task.seconds for task in tasks if task.name in done) / total_seconds
        yield Progress(len(done), len(tasks), fraction, next(iter(running.values())).label)
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            name = running.pop(future).name
            records[name] = future.result()
            done.add(name)


def run(
    spec: Spec,
    *,
    scheduler: str | None = None,
    threads: int | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Result[Any]:
    """Compute a whole study in memory."""
    tasks = catalogue.plan(spec)
    records: dict[str, Record] = {}
    with open_pool(tasks, scheduler=scheduler, threads=threads) as pool:
        started = time.perf_counter()
        for progress in execute(tasks, records, pool):
            on_progress(progress)
        return catalogue.assemble(spec, records, time.perf_counter() - started)
