"""A Dask cluster as a pool. Its scheduler runs again whatever a lost worker had in hand."""

import math
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.machine import one_thread
from gpl_dashboard.studies.pools import Pool, Room, check_memory
from gpl_dashboard.studies.task import METHOD_VERSION, Record, Task

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


def _work(pickled_call: bytes, method_version: int) -> Record:
    if method_version != METHOD_VERSION:
        raise _fault("A Dask worker has another release of gpl-dashboard. Install this one there.")
    try:
        call = pickle.loads(pickled_call)
    except (ImportError, AttributeError) as error:
        raise _fault(f"A Dask worker cannot load the task: {error}.") from error
    with one_thread:
        return call()


def _fault(message: str) -> InputError:
    return InputError(message, "scheduler")


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise _fault('A scheduler needs Dask: pip install "dask[distributed]".') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise _fault(f"Cannot reach a Dask scheduler at {address}: {error}") from None


def _check_workers(client: "Client", tasks: Sequence[Task]) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise _fault(f"No worker joined the Dask cluster in {WORKER_SECONDS} seconds.") from None

    # A function defined here travels by value, so a worker can run it without the package.
    def has_package() -> bool:
        from importlib.util import find_spec

        return find_spec("gpl_dashboard") is not None

    if (
        not client.run_on_scheduler(has_package)
        or False in client.run(has_package, on_error="ignore").values()
    ):
        raise _fault("Install gpl-dashboard on the Dask scheduler and on every worker.")
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    largest = max((worker["memory_limit"] or math.inf for worker in workers), default=math.inf)
    check_memory(tasks, largest / 1e6, "the largest Dask worker")


@contextmanager
def cluster_pool(address: str, tasks: Sequence[Task]) -> Iterator[Pool]:
    with _connect(address) as client:
        import cloudpickle
        from distributed import KilledWorker

        _check_workers(client, tasks)
        executor = client.get_executor(pure=False)

        @lru_cache(maxsize=1)
        def room_during(_second: int) -> Room:
            # Twice the threads, so that no worker idles while a record travels back.
            return Room(2 * sum(client.nthreads().values()), math.inf)

        def check_connection() -> None:
            if client.status != "running":
                raise CancelledError

        def room() -> Room:
            check_connection()
            return room_during(int(time.monotonic()))

        def submit(call: Callable[[], Record]) -> Future[Record]:
            check_connection()
            return executor.submit(_work, cloudpickle.dumps(call), METHOD_VERSION)

        try:
            yield Pool(submit, room)
        except KilledWorker:
            raise _fault("One task killed several Dask workers. Give them more memory.") from None
        except (CancelledError, OSError) as error:
            if isinstance(error, OSError) and client.status == "running":
                raise
            raise _fault(f"The connection to the Dask scheduler at {address} was lost.") from None
