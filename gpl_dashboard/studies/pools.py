"""Where tasks run: this machine's threads, or a Dask cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.machine import one_thread, usable_cores, usable_megabytes
from gpl_dashboard.studies.task import Record, Task


@dataclass(frozen=True)
class Room:
    """How many tasks may run at once, and the memory that they may take between them."""

    tasks: int
    megabytes: float


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Callable[[], Record]], Future[Record]]
    # Asked afresh before each task, since other runs and a cluster's workers come and go.
    room: Callable[[], Room]


def check_memory(tasks: Sequence[Task], megabytes: float, place: str = "this machine") -> None:
    needed = max((task.megabytes for task in tasks), default=0)
    if needed > megabytes:
        raise InputError(
            f"This study needs about {needed / 1000:.2g} GB of memory at once, and {place} can "
            f"spare {megabytes / 1000:.2g} GB. Use fewer samples, starts or problems."
        )


def open_pool(
    tasks: Sequence[Task], *, scheduler: str | None = None, threads: int | None = None
) -> AbstractContextManager[Pool]:
    if scheduler:
        from gpl_dashboard.studies.cluster import cluster_pool

        return cluster_pool(scheduler, tasks)
    room = Room(threads or usable_cores(), usable_megabytes())
    check_memory(tasks, room.megabytes)
    return thread_pool(lambda: room)


@contextmanager
def thread_pool(room: Callable[[], Room]) -> Iterator[Pool]:
    """Daemon threads, because ThreadPoolExecutor would make Ctrl-C wait for every running task."""
    threads: set[threading.Thread] = set()

    def work(call: Callable[[], Record], future: Future[Record]) -> None:
        try:
            with one_thread:
                record = call()
            future.set_result(record)
        except BaseException as error:
            future.set_exception(error)
        finally:
            threads.discard(threading.current_thread())

    def submit(call: Callable[[], Record]) -> Future[Record]:
        future: Future[Record] = Future()
        thread = threading.Thread(target=work, args=(call, future), daemon=True)
        threads.add(thread)
        thread.start()
        return future

    with one_thread:
        try:
            yield Pool(submit, room)
        except Exception:
            # BLAS can crash an interpreter that exits while a task is still inside it.
            for thread in threads.copy():
                thread.join()
            raise
