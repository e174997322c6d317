import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import ACTIVE, Runs, run_id_of
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from tests.waiting import numbers, wait_until


def small(**changes):
    return spec_type("landscape").build({"problem": "levy", "starts": 200} | changes)


def fits(count, **changes):
    settings = {"problems": ["levy"], "samples": 30, "realisations": 2, "starts": 200}
    return spec_type("uncertainty").build(settings | {"fits": count} | changes)


def long(seed):
    return fits(100, samples=400, realisations=100, starts=10_000, seed=seed)


def ended(runs, run_id):
    return wait_until(lambda: (status := runs.status(run_id)).state not in ACTIVE and status)


def runner_of(runs, run_id):
    wait_until(lambda: runs.status(run_id).state == "running")
    return psutil.Process(next(e.pid for e in runs.queue.entries() if e.run_id == run_id))


def written(runs):
    return {file: file.stat().st_mtime_ns for file in runs.store.shared_records.glob("*.npz")}


def test_identical_requests_share_one_run_with_the_librarys_numbers(runs):
    with ThreadPoolExecutor(6) as pool:
        (run_id,) = set(pool.map(runs.submit, [small()] * 6))
    assert len(runs.queue.entries()) <= 1
    assert ended(runs, run_id).state == "finished"
    assert numbers(Runs().result(run_id)) == numbers(execute.run(small()))
    assert runs.result(run_id) is runs.result(run_id)
    assert runs.submit(small()) == run_id
    assert runs.status(run_id).state == "finished"
    assert runs.estimate(small()) == 0 < runs.estimate(small(seed=1))


@pytest.mark.parametrize("run_id", [None, 7, "", "../runs", "0" * 32, "0" * 32 + "\n", "\0"])
def test_an_unknown_id_has_no_status_and_deletes_nothing(runs, run_id):
    assert runs.status(run_id) is None
    with pytest.raises(InputError, match="not on this server"):
        runs.delete(run_id)


def test_raising_the_fits_reuses_records_and_deleting_keeps_the_shared_ones(runs):
    few = runs.submit(fits(2))
    ended(runs, few)
    before, expected = written(runs), numbers(runs.result(few))
    more = runs.submit(fits(3))
    assert ended(runs, more).state == "finished"
    assert before.items() < written(runs).items()
    assert len(written(runs)) < 2 * len(before)
    runs.delete(more)
    assert written(runs) == before
    assert numbers(Runs().result(few)) == expected


def test_a_killed_run_is_interrupted_and_resumes_to_the_same_numbers(runs):
    run_id = runs.submit(fits(20))
    runner = runner_of(runs, run_id)
    wait_until(lambda: len(written(runs)) >= 3)
    runner.kill()
    assert ended(runs, run_id).state == "interrupted"
    before, partial = written(runs), runs.result(run_id)
    runs.resume(run_id)
    assert ended(runs, run_id).state == "finished"
    assert before.items() < written(runs).items()
    assert len(partial.records) == len(before)
    assert numbers(runs.result(run_id)) == numbers(execute.run(fits(20)))


def test_the_queue_is_in_order_and_capped_and_a_small_study_passes(runs):
    first = runs.submit(long(1))
    runner = runner_of(runs, first)
    second = runs.submit(long(2))
    assert ended(runs, runs.submit(small())).state == "finished"
    third = runs.submit(long(3))
    assert [listed.status.position for listed in runs.listing()] == [None, 1, 2, None]
    with pytest.raises(InputError, match="queue is full"):
        runs.submit(long(4))
    assert runs.status(run_id_of(long(4))) is None
    runs.cancel(first)
    assert runs.status(first).state == "cancelled"
    wait_until(lambda: not runner.is_running(), seconds=10)
    runner_of(runs, second)
    assert runs.status(third).position == 1


def test_a_fault_in_a_task_fails_the_run_with_its_cause(runs):
    problems = ["sphere", "formula:log(x1) + x2"]
    spec = spec_type("compare").model_validate({"problems": problems, "bounds": "-1:1"})
    status = ended(runs, runs.submit(spec))
    assert status.state == "failed"
    assert "log(x1)" in status.error


def test_a_study_too_large_for_memory_is_refused(runs, monkeypatch):
    monkeypatch.setenv("GPL_MEMORY_MB", "1")
    with pytest.raises(InputError, match="GB of memory"):
        Runs().submit(small())
    assert not runs.listing()


def test_a_full_disk_refuses_new_runs_and_still_lets_old_ones_be_read_and_deleted(
    runs, monkeypatch
):
    run_id = runs.submit(small())
    ended(runs, run_id)
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(InputError, match="disk is full"):
        runs.submit(small(seed=1))
    assert runs.result(run_id).ready
    used = runs.disk_use().used
    runs.delete(run_id)
    assert runs.disk_use().used < used


def test_an_unfinished_import_resumes_without_touching_other_runs_records(runs):
    run_id = runs.submit(fits(20))
    wait_until(lambda: written(runs))
    runs.export(run_id, file := io.BytesIO())
    runs.delete(run_id)
    imported = runs.import_run(file.getvalue())
    assert runs.status(imported).state == "interrupted"
    runs.resume(imported)
    assert ended(runs, imported).state == "finished"
    assert not written(runs)


def test_names_are_kept_and_limited(runs):
    run_id = runs.submit(small())
    ended(runs, run_id)
    assert runs.listing()[0].run.name == ""
    runs.rename(run_id, "  Levy,\n again ")
    assert runs.listing()[0].run.name == Runs().status(run_id).name == "Levy, again"
    with pytest.raises(InputError, match="at most"):
        runs.rename(run_id, "x" * 121)
