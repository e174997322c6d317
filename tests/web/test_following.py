"""These hold the semi-internal methods of Dash that the run manager overrides."""

from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.links import study_link
from tests.browsing import free_port, gunicorn
from tests.waiting import runners_of, wait_until

LONG = {"problems": ["levy"], "samples": 400, "fits": 100, "realisations": 100}


def shows(page, state):
    page.wait_for_selector(f"#status.{state}")


def test_pages_follow_a_run_through_a_reload_a_restart_a_kill_and_a_cancel(new_visitor, tmp_path):
    port, runs = free_port(), Runs(tmp_path)
    link = study_link("uncertainty", spec_type("uncertainty").build(LONG).model_dump(mode="json"))
    try:
        with gunicorn(tmp_path, port=port) as address:
            first, second = new_visitor(address), new_visitor(address)
            page = first.open(link)
            page.click("#run")
            shows(page, "running")
            page.reload()
            shows(page, "running")
            shows(second.open(page.url), "running")
            assert not first.faults + second.faults
        page.wait_for_selector("#run-offline")
        (listed,) = runs.listing()
        assert listed.status.state == "running"
        with gunicorn(tmp_path, port=port):
            page.wait_for_selector("#run-offline", state="hidden")
            (entry,) = runs.queue.entries()
            next(runner for runner in runners_of(tmp_path) if runner.pid == entry.pid).kill()
            shows(page, "interrupted")
            shows(second.page, "interrupted")
            second.page.click("#resume")
            shows(page, "running")
            page.click("#cancel")
            shows(second.page, "cancelled")
            for visitor in (first, second):
                visitor.context.close()
                # A browser logs each request that the stopped server did not answer.
                visitor.faults.clear()
    finally:
        for entry in runs.queue.entries():
            runs.cancel(entry.run_id)
    wait_until(lambda: not runners_of(tmp_path))
