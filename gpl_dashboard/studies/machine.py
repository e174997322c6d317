"""How much of this machine a study may use, and the rule of one BLAS thread for each task."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
from threadpoolctl import ThreadpoolController

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Where a container's limit shows, under version 2 and version 1 of Linux's control groups.
MEMORY_LIMIT_FILES = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
# The rest is for the interpreters, the records and everything else on the machine.
MEMORY_SHARE = 0.8


@cache
def usable_cores() -> int:
    """The cores that CPU affinity and a container's quota leave."""
    import joblib

    return joblib.cpu_count()


def usable_megabytes() -> float:
    limits = [psutil.virtual_memory().total]
    for file in MEMORY_LIMIT_FILES:
        with suppress(OSError, ValueError):  # The file is absent, or says "max".
            limits.append(int(file.read_text()))
    return MEMORY_SHARE * min(limits) / 1e6


@contextmanager
def _process_limit() -> Iterator[ThreadpoolController]:
    loaded = ThreadpoolController()
    usual = max((library["num_threads"] for library in loaded.info()), default=usable_cores())
    paths = {library["filepath"] for library in loaded.info()}
    variables = {name: os.environ.get(name) for name in THREAD_VARIABLES}
    # A library that a task loads later reads these.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    try:
        with loaded.limit(limits=1):
            yield loaded
    finally:
        for name, value in variables.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
        for library in ThreadpoolController().lib_controllers:
            if library.filepath not in paths:
                library.set_num_threads(usual)


class _OneThread:
    """Holds BLAS and OpenMP at one thread until the last of any overlapping users has left.

    They round differently on more threads, and ill-conditioned fits would magnify that.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._restore = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._libraries = self._restore.enter_context(_process_limit())
            self._users += 1
            # OpenMP keeps its count for each thread.
            self._libraries.limit(limits=1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._restore.close()


one_thread = _OneThread()
