"""Runs as plain, versioned files.

runs/<id>/run.json      the study, its settings and the run's name
runs/<id>/tasks.json    each task's name and key, so that a run opens without being planned again
runs/<id>/outcome.json  how its last attempt ended
records/<key>.npz       each task's record, shared by every run that has the task
runs/<id>/records/      an imported run's records, which no other run trusts
runs/<id>/scratch/      bulky records that only unfinished tasks need
"""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, RootModel, ValidationError

from gpl_dashboard.errors import InputError
from gpl_dashboard.storage import write_atomically
from gpl_dashboard.studies import catalogue

if TYPE_CHECKING:
    from gpl_dashboard.studies.spec import Spec
    from gpl_dashboard.studies.task import Task

FORMAT_VERSION = 1
NAME_LENGTH = 120
DIGEST = "[0-9a-f]{32}"
# A draft that nobody has touched for this long was left by a process that died.
DRAFT_SECONDS = 3600


class Run(BaseModel):
    version: int = FORMAT_VERSION
    study: Literal[catalogue.STUDIES]  # type: ignore[valid-type]
    settings: dict[str, Any]
    name: str = Field(default="", max_length=NAME_LENGTH)
    created: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))

    def spec(self) -> "Spec":
        if self.version > FORMAT_VERSION:
            raise InputError("This run was made by a newer release of GPL Dashboard. Upgrade it.")
        try:
            return catalogue.spec_type(self.study).model_validate(self.settings)
        except ValidationError as error:
            raise InputError("This run's settings are damaged, or from another release.") from error


class TaskKeys(RootModel[dict[str, Annotated[str, Field(pattern=f"^{DIGEST}$")]]]):
    """Of the tasks whose records the result reads."""

    @classmethod
    def of(cls, tasks: Sequence["Task"]) -> "TaskKeys":
        return cls({task.name: task.key for task in tasks if not task.scratch})


class Outcome(BaseModel):
    """It reads "interrupted" while an attempt is under way, which is then true if that dies."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    state: Literal["finished", "cancelled", "interrupted", "failed"] = "interrupted"
    done: int = 0
    total: int = 0
    fraction: float = 0.0
    label: str = ""
    seconds: float = 0.0
    error: str | None = None

    def but(self, **changes: Any) -> "Outcome":
        return self.model_copy(update=changes)


Part = TypeVar("Part", Run, TaskKeys, Outcome)
FILE_NAMES = {Run: "run.json", TaskKeys: "tasks.json", Outcome: "outcome.json"}


def folder_bytes(folder: Path) -> int:
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                total += folder_bytes(Path(entry)) if entry.is_dir() else entry.stat().st_size
    return total


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.runs = root / "runs"
        self.shared_records = root / "records"

    def stamps(self) -> Iterator[tuple[str, int, int]]:
        """Each run's id, with numbers that change whenever the run is named or made again."""
        for folder in self.runs.glob("[!.]*"):
            with suppress(FileNotFoundError, NotADirectoryError):
                file = (folder / FILE_NAMES[Run]).stat()
                yield folder.name, file.st_ino, file.st_mtime_ns

    def read(self, run_id: object, part: type[Part]) -> Part | None:
        """None if there is no such run. Ids come from browsers, so they may be anything."""
        if isinstance(run_id, str) and re.fullmatch(DIGEST, run_id):
            with suppress(FileNotFoundError, ValidationError):
                content = (self.runs / run_id / FILE_NAMES[part]).read_bytes()
                return part.model_validate_json(content)
        return None

    def write(self, run_id: str, part: Run | TaskKeys | Outcome) -> None:
        content = part.model_dump_json(indent=1).encode()
        write_atomically(self.runs / run_id / FILE_NAMES[type(part)], content)

    def run(self, run_id: str) -> Run:
        if (run := self.read(run_id, Run)) is None:
            raise InputError("That run is not on this server. It may have been deleted.")
        return run

    def outcome(self, run_id: str) -> Outcome:
        return self.read(run_id, Outcome) or Outcome()

    def task_keys(self, run_id: str) -> dict[str, str]:
        return (self.read(run_id, TaskKeys) or TaskKeys({})).root

    def records_folder(self, run_id: str) -> Path:
        own = self.runs / run_id / "records"
        return own if own.is_dir() else self.shared_records

    def result_files(self, run_id: str) -> dict[str, Path]:
        folder = self.records_folder(run_id)
        return {name: folder / f"{key}.npz" for name, key in self.task_keys(run_id).items()}

    def task_files(self, run_id: str, tasks: Sequence["Task"]) -> dict[str, Path]:
        kept, scratch = self.records_folder(run_id), self.runs / run_id / "scratch"
        # Identical scratch tasks are dropped at different times, so each has a file of its own.
        return {
            task.name: scratch / f"{task.key}-{at}.npz"
            if task.scratch
            else kept / f"{task.key}.npz"
            for at, task in enumerate(tasks)
        }

    def clear_scratch(self, run_id: str) -> None:
        shutil.rmtree(self.runs / run_id / "scratch", ignore_errors=True)

    def delete(self, run_id: str) -> None:
        """Remove the run, and the records that no other run has. It needs no free space."""
        self.run(run_id)
        keys = set(self.task_keys(run_id).values())
        (self.runs / run_id / FILE_NAMES[Run]).unlink()
        shutil.rmtree(self.runs / run_id)
        for other, *_ in self.stamps():
            if self.records_folder(other) == self.shared_records:
                keys -= set(self.task_keys(other).values())
        for key in keys:
            (self.shared_records / f"{key}.npz").unlink(missing_ok=True)

    def sweep_drafts(self) -> None:
        for draft in list(self.root.rglob(".*.draft")):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > DRAFT_SECONDS:
                    shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
