"""Keeps runners in supply. Every server process has a keeper, and one at a time is on duty."""

import logging
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from gpl_dashboard.runs.locks import KEEPER, SPARE, try_to_take
from gpl_dashboard.runs.queue import Queue, next_to_start
from gpl_dashboard.studies.machine import THREAD_VARIABLES

TICK_SECONDS = 0.1
# How long a run may wait for a spare that is busy warming up, before it gets a runner of its own.
PATIENCE_SECONDS = 0.5
RETRY_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Keeper(threading.Thread):
    def __init__(self, queue: Queue) -> None:
        super().__init__(name="keeper", daemon=True)
        self._queue = queue
        self._dismissed = threading.Event()
        self._runners: list[subprocess.Popen[bytes]] = []
        self._last_start = self._last_spare = -float("inf")
        self._last_served = time.monotonic()

    def dismiss(self) -> None:
        """The runners then leave, once they have finished any run in hand."""
        self._dismissed.set()
        self.join()

    def run(self) -> None:
        duty = self._queue.locks.lock(KEEPER)
        while not try_to_take(duty):
            if self._dismissed.wait(5 * TICK_SECONDS):
                return
        with duty, self._queue.locks.presence() as name:
            self._queue.locks.sweep()
            self._queue.store.sweep_drafts()
            pause = 0.0
            while not self._dismissed.wait(pause):
                try:
                    self._tend(name)
                    pause = TICK_SECONDS
                except Exception as error:  # A full disk, say. The queue must outlast it.
                    logger.error("Cannot start runs: %s", error)
                    pause = 5.0
        duty.release()

    def _tend(self, name: str) -> None:
        queue, now = self._queue, time.monotonic()
        self._runners = [runner for runner in self._runners if runner.poll() is None]
        if not all(map(queue.is_live, queue.entries())):
            with queue.editing():
                pass  # Editing drops the runs whose runners have died.
        entries = queue.entries()
        if (spare := queue.locks.held(SPARE)) or queue.small_run_is_going():
            self._last_spare = now
        if next_to_start(entries, queue.settings) is None:
            self._last_served = now
        wanted = now - min(self._last_served, self._last_spare) > PATIENCE_SECONDS
        # One that is still starting will take the run. More would only slow a busy machine.
        starting = len(self._runners) - sum(bool(entry.runner) for entry in entries) - spare
        if wanted and starting <= 0 and now - self._last_start > RETRY_SECONDS:
            self._last_start = now
            self._runners.append(self._start_runner(name))

    def _start_runner(self, name: str) -> subprocess.Popen[bytes]:
        root = self._queue.store.root
        arguments = [str(root), name, self._queue.settings.model_dump_json()]
        # It imports from where this process does, even in a checkout that was never installed.
        paths = os.pathsep.join(str(Path(path).resolve()) for path in sys.path)
        with (root / "runners.log").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "gpl_dashboard.runs.runner", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | dict.fromkeys(THREAD_VARIABLES, "1") | {"PYTHONPATH": paths},
                # A group of its own, so that it outlives a server that is stopped or killed.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
