import os
import random
import signal
import subprocess
import sys
import threading
import time

import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies import machine
from gpl_dashboard.studies.execute import execute
from gpl_dashboard.studies.pools import Room, open_pool, thread_pool
from gpl_dashboard.studies.task import Task


def add(number, parts):
    return {"sum": number + sum(part["sum"] for part in parts)}


def run(tasks, room, records=None):
    records = {} if records is None else records
    with thread_pool(lambda: room) as pool:
        return records, list(execute(tasks, records, pool))


def in_a_new_python(code, **keywords):
    environment = {k: v for k, v in os.environ.items() if k not in machine.THREAD_VARIABLES}
    command = [sys.executable, "-c", code]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, **keywords)


@pytest.mark.parametrize("seed", range(10))
def test_any_graph_resumed_from_any_point_gives_what_a_plain_loop_does(seed):
    chance = random.Random(seed)
    tasks, expected = [], {}
    for number in range(40):
        parts = chance.choices(tasks, k=min(number, chance.randrange(4)))
        arguments = {"number": number, "parts": parts}
        tasks.append(Task(str(number), add, arguments, "Adding", scratch=chance.random() < 0.3))
        expected[str(number)] = add(number, [expected[part.name] for part in parts])
    kept = {task.name: expected[task.name] for task in tasks if not task.scratch}
    earlier = {name: record for name, record in kept.items() if chance.random() < 0.4}
    records, reports = run(tasks, Room(chance.randint(1, 5), 1e9), dict(earlier))
    assert records == kept
    assert all(records[name] is record for name, record in earlier.items())
    assert [report.fraction for report in reports] == sorted(report.fraction for report in reports)


def test_a_scratch_task_is_skipped_once_its_readers_are_done():
    bulky = Task("bulky", pytest.fail, {"reason": "It ran."}, "", scratch=True)
    reader = Task("reader", add, {"number": 1, "parts": [bulky]}, "")
    assert run([bulky, reader], Room(1, 1e9), {"reader": {"sum": 1}})[1] == []


@pytest.mark.parametrize(("room", "width"), [(Room(3, 1e9), 3), (Room(8, 250), 2), (Room(0, 0), 1)])
def test_as_many_tasks_run_at_once_as_cores_and_memory_allow(room, width):
    together, inside, counts = threading.Barrier(width, timeout=30), set(), []

    def meet():
        inside.add(threading.current_thread())
        together.wait()
        time.sleep(0.01)
        counts.append(len(inside))
        inside.remove(threading.current_thread())
        return {}

    run([Task(str(number), meet, {}, "", megabytes=100) for number in range(12)], room)
    assert max(counts) == width


def test_a_task_too_large_for_the_container_is_refused(tmp_path, monkeypatch):
    (tmp_path / "unlimited").write_text("max\n")
    (tmp_path / "limit").write_text("1000000000\n")
    monkeypatch.setattr(machine, "MEMORY_LIMIT_FILES", sorted(tmp_path.iterdir()))
    with pytest.raises(InputError, match=r"needs about 0\.9 GB .* spare 0\.8 GB"):
        open_pool([Task("big", add, {}, "", megabytes=900)])


def test_a_tasks_error_reaches_the_caller():
    def refuse():
        raise InputError("No.")

    with pytest.raises(InputError, match="No"):
        run([Task("bad", refuse, {}, "")], Room(2, 1e9))


@pytest.mark.skipif(machine.usable_cores() < 2, reason="One core gives one thread anyway.")
def test_libraries_loaded_late_get_one_thread_and_all_are_restored():
    python = in_a_new_python("""
import os, numpy, threadpoolctl
from gpl_dashboard.studies.pools import open_pool
counts = lambda: sorted({library["num_threads"] for library in threadpoolctl.threadpool_info()})
def task():
    import scipy.linalg
    return counts()
before = counts()
with open_pool([]) as outer:
    with open_pool([]):
        pass
    inside = outer.submit(task).result()
print(inside, counts() == before != [1], "OMP_NUM_THREADS" in os.environ)
""")
    assert python.communicate(timeout=60)[0] == "[1] True False\n"


def test_ctrl_c_does_not_wait_for_a_running_task():
    python = in_a_new_python(
        """
import signal, time
from gpl_dashboard.studies.pools import open_pool
signal.signal(signal.SIGINT, signal.default_int_handler)
with open_pool([]) as pool:
    pool.submit(lambda: (print("started", flush=True), time.sleep(120))).result()
""",
        stderr=subprocess.PIPE,
    )
    python.stdout.readline()
    python.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in python.communicate(timeout=30)[1]
