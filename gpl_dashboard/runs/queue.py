"""The runs that are waiting or running, shared between processes through diskcache."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import diskcache
import psutil

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.locks import Locks
from gpl_dashboard.runs.settings import Settings
from gpl_dashboard.runs.store import Outcome, Store
from gpl_dashboard.storage import DISK_FULL, private_folder

# Below this the disk counts as full, so that there is still room to say so.
RESERVE_BYTES = 1_000_000


@dataclass
class Entry:
    run_id: str
    small: bool
    # What its largest task takes of this machine's memory.
    megabytes: float
    # The lock and the process of the runner that has it.
    runner: str | None = None
    pid: int | None = None


def next_to_start(entries: list[Entry], settings: Settings) -> Entry | None:
    """First come, first served, except that one place is kept for small studies."""
    running = [entry for entry in entries if entry.runner]
    if len(running) >= settings.max_runs:
        return None
    free_megabytes = settings.memory_mb - sum(entry.megabytes for entry in running)
    large_may_start = sum(not entry.small for entry in running) < max(settings.max_runs - 1, 1)
    for entry in entries:
        if not entry.runner and (entry.small or large_may_start):
            if not running or entry.megabytes <= free_megabytes:
                return entry
            if entry.small:
                return None
            large_may_start = False
    return None


class Queue:
    """Every change to a run's state is made here, under one lock. Reading takes none."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(root)
        self.locks = Locks(root)
        with self.naming_a_full_disk(), self.locks.lock("queue"):
            self.cache = diskcache.Cache(private_folder(root / "queue"), eviction_policy="none")

    def disk_is_full(self) -> bool:
        return shutil.disk_usage(self.store.root).free < RESERVE_BYTES

    @contextmanager
    def naming_a_full_disk(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            if self.disk_is_full():
                raise InputError(DISK_FULL) from error
            raise

    def entries(self) -> list[Entry]:
        """In order of arrival, with any whose runner has just died."""
        return [Entry(**fields) for fields in json.loads(self.cache.get("entries", "[]"))]

    def small_run_is_going(self) -> bool:
        """Its runner will soon be free, and warming up another would only slow it down."""
        return any(entry.runner and entry.small for entry in self.entries())

    def is_live(self, entry: Entry) -> bool:
        return entry.runner is None or self.locks.held(entry.runner)

    def progress(self, run_id: str) -> Outcome:
        """The stored outcome, brought up to date with what its runner last reported."""
        reported = self.cache.get(run_id)
        stored = self.store.outcome(run_id)
        if reported and stored.state == "interrupted":
            return Outcome.model_validate_json(reported)
        return stored

    def report(self, run_id: str, progress: Outcome) -> None:
        with self.naming_a_full_disk():
            self.cache[run_id] = progress.model_dump_json()

    @contextmanager
    def editing(self) -> Iterator[list[Entry]]:
        """The live entries, which are saved as the block leaves them."""
        with self.naming_a_full_disk(), self.locks.lock("queue"):
            before = self.entries()
            entries = [replace(entry) for entry in before if self.is_live(entry)]
            yield entries
            if entries != before:
                self.cache["entries"] = json.dumps([asdict(entry) for entry in entries])

    def claim(self, runner: str) -> Entry | None:
        if next_to_start(self.entries(), self.settings) is None:
            return None
        with self.editing() as entries:
            if entry := next_to_start(entries, self.settings):
                entry.runner, entry.pid = runner, os.getpid()
            return entry

    def settle(self, run_id: str, outcome: Outcome) -> None:
        """Record how a runner's attempt ended, and free its place."""
        with self.editing() as entries:
            self.store.write(run_id, outcome)
            self.cache.delete(run_id)
            entries[:] = [entry for entry in entries if entry.run_id != run_id]

    def stop(self, entries: list[Entry], run_id: str) -> None:
        """Cancel the run, if it is among the entries that are being edited."""
        for entry in [entry for entry in entries if entry.run_id == run_id]:
            # The mark comes first, or a page would see an interruption. A full disk stops no kill.
            with suppress(InputError):
                self.store.write(run_id, self.progress(run_id).but(state="cancelled"))
            if entry.runner:
                self._kill(entry.runner, entry.pid)
            entries.remove(entry)

    def _kill(self, runner: str, pid: int | None) -> None:
        with suppress(psutil.NoSuchProcess):
            # While the lock is held, the number cannot have passed to another process.
            if self.locks.held(runner):
                psutil.Process(pid).kill()
        with self.locks.lock(runner).acquire(timeout=10):
            pass
