"""Everything that a page may do with runs. Any number of processes may share one folder."""

import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs import archive, warm_up
from gpl_dashboard.runs.keeper import Keeper
from gpl_dashboard.runs.queue import Entry, Queue
from gpl_dashboard.runs.records import StoredRecords
from gpl_dashboard.runs.settings import Settings
from gpl_dashboard.runs.store import NAME_LENGTH, Outcome, Run, TaskKeys, folder_bytes
from gpl_dashboard.storage import DISK_FULL, data_dir, private_folder
from gpl_dashboard.studies import catalogue
from gpl_dashboard.studies.execute import outstanding
from gpl_dashboard.studies.pools import check_memory
from gpl_dashboard.studies.spec import Spec
from gpl_dashboard.studies.task import METHOD_VERSION, Task, fingerprint

if TYPE_CHECKING:
    from gpl_dashboard.studies.result import Result

ACTIVE = ("queued", "running")
RESULTS_KEPT = 16


@dataclass(frozen=True)
class RunStatus:
    state: Literal["queued", "running", "finished", "cancelled", "interrupted", "failed"]
    done: int
    total: int
    fraction: float
    label: str
    # Its place among the queued runs, from 1.
    position: int | None
    error: str | None
    seconds: float
    name: str
    study: str


@dataclass(frozen=True)
class Listed:
    id: str
    run: Run
    status: RunStatus


@dataclass(frozen=True)
class DiskUse:
    used: int
    free: int


@dataclass(frozen=True)
class _Reading:
    records: StoredRecords
    outcome: Outcome
    result: "Result[Any]"


def run_id_of(spec: Spec) -> str:
    """Identical requests share one run. An upload counts by its digest, which the spec holds."""
    return fingerprint([METHOD_VERSION, spec.study, spec])


# The form asks for an estimate just before it submits.
@lru_cache(maxsize=4)
def _plan(study: str, settings: str) -> list[Task]:
    """From the settings as they are stored, which is all that a runner will have."""
    return catalogue.plan(catalogue.spec_type(study).model_validate_json(settings))


class Runs:
    def __init__(self, folder: Path | str | None = None) -> None:
        root = data_dir() if folder is None else private_folder(Path(folder).resolve())
        self.settings = Settings.from_environment()
        self.queue = Queue(root, self.settings)
        self.store = self.queue.store
        self._lock = threading.Lock()
        self._finished: dict[tuple[str, int, int], Listed] = {}
        self._keeper: Keeper | None = None
        self._readings: dict[str, _Reading] = {}

    def warm(self) -> None:
        """Keep a spare runner warm, and the queue moving, for as long as this process lives."""
        self._start_keeper()
        # This process plans each study that it submits, so it loads the planners before any click.
        for study in catalogue.STUDIES:
            next(warm_up.steps(study), None)

    def _start_keeper(self) -> None:
        with self._lock:
            if self._keeper is None or not self._keeper.is_alive():
                self._keeper = Keeper(self.queue)
                self._keeper.start()

    def close(self) -> None:
        """Undo `warm`. Runs that have started carry on."""
        if self._keeper:
            self._keeper.dismiss()

    def estimate(self, spec: Spec) -> float:
        """Rough seconds with the machine to itself, leaving out the tasks that are already done."""
        tasks = _plan(spec.study, spec.model_dump_json())
        return self._seconds(self._remaining(run_id_of(spec), tasks))

    def submit(self, spec: Spec) -> str:
        """Queue the study, unless it is finished or under way. One that stopped early resumes."""
        run_id = run_id_of(spec)
        self._enqueue(run_id, Run(study=spec.study, settings=spec.model_dump(mode="json")))
        return run_id

    def resume(self, run_id: str) -> None:
        self.spec(run_id).check()  # An imported run has never been held to the limits here.
        self._enqueue(run_id, self.store.run(run_id))

    def cancel(self, run_id: str) -> None:
        with self.queue.editing() as entries:
            self.queue.stop(entries, run_id)

    def delete(self, run_id: str) -> None:
        with self.queue.editing() as entries:
            self.queue.stop(entries, run_id)
            self.store.delete(run_id)
            self.queue.cache.delete(run_id)

    def rename(self, run_id: str, name: str) -> None:
        if len(name := " ".join(name.split())) > NAME_LENGTH:
            raise InputError(f"A name has at most {NAME_LENGTH} characters.")
        with self.queue.editing():
            self.store.write(run_id, self.store.run(run_id).model_copy(update={"name": name}))

    def status(self, run_id: object) -> RunStatus | None:
        """None for an id that is unknown or malformed."""
        run = self.store.read(run_id, Run)
        return self._status(str(run_id), run) if run else None

    def listing(self) -> list[Listed]:
        """Running runs, then queued ones in their order, then the rest with the newest first."""
        known, listed = self._finished, {}
        for stamp in self.store.stamps():
            if stamp in known:
                listed[stamp] = known[stamp]
            elif run := self.store.read(stamp[0], Run):
                listed[stamp] = Listed(stamp[0], run, self._status(stamp[0], run))
        self._finished = {k: item for k, item in listed.items() if item.status.state == "finished"}
        newest = sorted(listed.values(), key=lambda item: item.run.created, reverse=True)
        return sorted(newest, key=lambda x: (x.status.state not in ACTIVE, x.status.position or 0))

    def spec(self, run_id: str) -> Spec:
        return self.store.run(run_id).spec()

    def result(self, run_id: str) -> "Result[Any]":
        """A reading of the tasks done so far. It is the same object until another one finishes."""
        run, outcome = self.store.run(run_id), self.store.outcome(run_id)
        with self._lock:
            kept = self._readings.get(run_id)
        if not (kept and kept.outcome == outcome and outcome.state == "finished"):
            files = self.store.result_files(run_id)
            if kept and kept.records.files == files:
                records = kept.records.refreshed()
            else:
                records, kept = StoredRecords(files), None
            if not (kept and kept.outcome == outcome and len(kept.records) == len(records)):
                result = catalogue.assemble(run.spec(), records, outcome.seconds)
                kept = _Reading(records, outcome, result)
        with self._lock:
            self._readings.pop(run_id, None)
            self._readings[run_id] = kept
            if len(self._readings) > RESULTS_KEPT:
                del self._readings[next(iter(self._readings))]
        return kept.result

    def export(self, run_id: str, file: IO[bytes]) -> None:
        archive.pack(self.store, run_id, self.queue.progress(run_id), file)

    def import_run(self, content: bytes) -> str:
        with self.queue.naming_a_full_disk():
            return archive.unpack(self.store, content)

    def disk_use(self) -> DiskUse:
        """In bytes, for runs and uploads together."""
        return DiskUse(folder_bytes(self.store.root), shutil.disk_usage(self.store.root).free)

    def _status(self, run_id: str, run: Run) -> RunStatus:
        before, entries = None, self.queue.entries()
        # An outcome that was read while its run entered or left the queue may be out of date.
        while before != entries:
            live = [
                entry for entry in entries if entry.run_id == run_id and self.queue.is_live(entry)
            ]
            fields = self.queue.progress(run_id).model_dump()
            before, entries = entries, self.queue.entries()
        fields["position"] = None
        if fields["state"] == "interrupted":
            if live and live[0].runner:
                fields |= {"state": "running", "label": fields["label"] or "Starting"}
            elif live:
                waiting = [entry for entry in entries if not entry.runner]
                fields |= {"state": "queued", "position": waiting.index(live[0]) + 1}
            elif self.queue.disk_is_full():
                fields |= {"state": "failed", "error": DISK_FULL}
        return RunStatus(**fields, name=run.name, study=run.study)

    def _remaining(self, run_id: str, tasks: Sequence[Task]) -> list[Task]:
        return outstanding(tasks, StoredRecords(self.store.task_files(run_id, tasks)))

    def _seconds(self, tasks: Sequence[Task]) -> float:
        """The work spread over the cores, or the longest chain of tasks if that takes longer."""
        ends: dict[str, float] = {}
        for task in tasks:
            start = max((ends.get(need.name, 0.0) for need in task.needs), default=0.0)
            ends[task.name] = start + task.seconds
        return max([sum(task.seconds for task in tasks) / self.settings.cores, *ends.values()])

    def _enqueue(self, run_id: str, run: Run) -> None:
        if (status := self.status(run_id)) and status.state == "finished":
            return
        self._start_keeper()
        tasks = _plan(run.study, run.spec().model_dump_json())
        remaining = self._remaining(run_id, tasks)
        local = [] if self.settings.scheduler else remaining
        check_memory(local, self.settings.memory_mb, "the server")
        entry = Entry(
            run_id,
            small=self._seconds(remaining) <= self.settings.small_seconds,
            megabytes=max((task.megabytes for task in local), default=0),
        )
        with self.queue.editing() as entries:
            stored = self.store.read(run_id, Run)
            earlier = self.queue.progress(run_id) if stored else Outcome()
            if earlier.state == "finished" or run_id in {other.run_id for other in entries}:
                return
            if self.queue.disk_is_full():
                raise InputError(DISK_FULL)
            if sum(not other.runner for other in entries) >= self.settings.max_queue:
                raise InputError("The queue is full. Try again when some runs have finished.")
            work = sum(task.seconds for task in tasks) or 1.0
            start = Outcome(
                done=len(tasks) - len(remaining),
                total=len(tasks),
                fraction=1 - sum(task.seconds for task in remaining) / work,
                seconds=earlier.seconds,
            )
            self.queue.cache.delete(run_id)
            self.store.write(run_id, TaskKeys.of(tasks))
            self.store.write(run_id, start)
            if not stored:
                self.store.write(run_id, run)
            entries.append(entry)
