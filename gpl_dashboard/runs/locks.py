"""File locks that show who is alive. The operating system frees them however a process dies."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from gpl_dashboard.storage import private_folder

# Held by the one server process that starts runners, and by the one runner that waits for a click.
KEEPER = "keeper"
SPARE = "spare"


def try_to_take(lock: BaseFileLock) -> bool:
    try:
        if not lock.is_locked:
            lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


class Locks:
    def __init__(self, root: Path) -> None:
        self._folder = private_folder(root / "locks")

    def lock(self, name: str) -> BaseFileLock:
        return FileLock(self._folder / name, poll_interval=0.005)

    def held(self, name: str) -> bool:
        if not (self._folder / name).exists():
            return False
        probe = self.lock(name)
        free = try_to_take(probe)
        probe.release()
        return not free

    @contextmanager
    def presence(self) -> Iterator[str]:
        """A new name, whose lock is held for as long as this process stays in the block."""
        name = f"{secrets.token_hex(8)}.alive"
        try:
            with self.lock(name):
                yield name
        finally:
            (self._folder / name).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Remove the files of processes that were killed."""
        for file in self._folder.glob("*.alive"):
            with suppress(FileNotFoundError):
                # A new file may be a moment away from being locked.
                if time.time() - file.stat().st_mtime > 60 and not self.held(file.name):
                    file.unlink()
