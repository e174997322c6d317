"""Where tasks run: this machine's threads, or a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from gpl_dashboard.studies.task import Record, Task


@dataclass(frozen=True)
class Pool:
    executor: Executor
    # How many tasks may run at once.
    width: int

    def submit(self, function: Callable[..., Record], arguments: dict[str, Any]) -> Future[Record]:
        return self.executor.submit(function, **arguments)


@contextmanager
def open_pool(
    tasks: Sequence[Task], *, scheduler: str | None = None, threads: int | None = None
) -> Iterator[Pool]:
    width = threads or os.cpu_count() or 1
    # BLAS rounds differently on more threads, and ill-conditioned fits would magnify that.
    with threadpool_limits(1), ThreadPoolExecutor(width) as executor:
        yield Pool(executor, width)
