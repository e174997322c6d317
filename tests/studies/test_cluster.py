import subprocess
import sys
from contextlib import ExitStack

import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import ACTIVE, Runs
from gpl_dashboard.studies import cluster, execute
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.studies.pools import open_pool
from gpl_dashboard.studies.task import Task
from tests.browsing import free_port
from tests.waiting import numbers, wait_until

distributed = pytest.importorskip("distributed")

SETTINGS = {"problems": ["levy"], "samples": 40, "fits": 8, "realisations": 2, "starts": 200}


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A real scheduler and two workers on loopback: the address, and the three processes."""
    folder, port = tmp_path_factory.mktemp("dask"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1", *quiet]
    with ExitStack() as stack:
        processes = []
        for arguments in (["scheduler", "--port", str(port), *quiet], worker, worker):
            command = [sys.executable, "-m", "dask", *arguments]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes


def test_a_servers_runs_go_to_the_cluster(dask, tmp_path, monkeypatch):
    monkeypatch.setenv("GPL_SCHEDULER", dask[0])
    # No task could run on the server itself.
    monkeypatch.setenv("GPL_MEMORY_MB", "1")
    spec, runs = (
        spec_type("landscape").build({"problem": "bbob:21:1", "starts": 200}),
        Runs(tmp_path),
    )
    try:
        run_id = runs.submit(spec)
        wait_until(lambda: runs.status(run_id).state not in ACTIVE)
    finally:
        runs.close()
    assert numbers(runs.result(run_id)) == numbers(execute.run(spec))


def test_a_task_too_large_for_any_worker_is_refused(dask):
    huge = Task("huge", dict, {}, "", megabytes=1e9)
    with (
        pytest.raises(InputError, match="largest Dask worker"),
        open_pool([huge], scheduler=dask[0]),
    ):
        pass


def test_killing_a_worker_mid_run_loses_nothing(dask):
    address, (_, worker, _) = dask
    spec = spec_type("uncertainty").build(SETTINGS)

    def kill_a_worker(progress):
        if progress.done >= 2:
            worker.kill()

    result = execute.run(spec, scheduler=address, on_progress=kill_a_worker)
    assert worker.wait(10) != 0
    assert numbers(result) == numbers(execute.run(spec))


def test_losing_the_scheduler_is_named(dask):
    address, (scheduler, *_) = dask
    spec = spec_type("uncertainty").build(SETTINGS)
    with pytest.raises(InputError, match="was lost"):
        execute.run(spec, scheduler=address, on_progress=lambda _: scheduler.kill())


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}"])
def test_a_scheduler_that_cannot_be_reached_is_named(address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    pool = open_pool([], scheduler=address.format(port=free_port()))
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"), pool:
        pass
