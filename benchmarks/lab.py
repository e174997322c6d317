"""A lab's server on loopback, and users who send it the requests that a browser would."""

import json
import os
import sys
import time
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import psutil
import requests

from gpl_dashboard.runs.service import ACTIVE
from gpl_dashboard.web.manager import POLL_MILLISECONDS
from tests.browsing import free_port
from tests.waiting import PATIENCE_SECONDS, wait_until

WORKERS = 2


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"

    def start(self):
        code = (
            f"from gpl_dashboard.web.serve import serve; serve(port={self.port}, workers={WORKERS})"
        )
        environment = os.environ | {"GPL_DATA_DIR": str(self.folder)}
        with (self.folder / "server.log").open("ab") as log:
            self.master = psutil.Popen([sys.executable, "-c", code], env=environment, stderr=log)
        wait_until(self._answers)

    def _answers(self):
        assert self.master.poll() is None, (self.folder / "server.log").read_text()
        with suppress(requests.RequestException):
            return requests.get(f"{self.address}/healthz", timeout=PATIENCE_SECONDS).ok

    def stop(self):
        with suppress(psutil.NoSuchProcess):
            self.master.terminate()
        self.master.wait(30)


def _holding(item, values):
    """A pattern of ids stands for a list of controls, of which only the settings' are filled."""
    if not item["id"].startswith("{"):
        return item | {"value": values.get(item["id"])}
    settings = values["setting"] if "setting" in json.loads(item["id"]) else {}
    return [item | {"id": {"setting": name}, "value": value} for name, value in settings.items()]


class User:
    """`timings` gathers each page callback's kind and seconds."""

    def __init__(self, address):
        self.address = address
        self.session = requests.Session()
        self.timings = []
        self.callbacks = self.session.get(f"{address}/_dash-dependencies", timeout=60).json()

    def call(self, kind, output, values, query=None):
        """Fire the callback that has this output, with `values` by component id."""
        callback = next(c for c in self.callbacks if output in c["output"].strip(".").split("..."))
        outputs = [
            dict(zip(("id", "property"), name.split("."), strict=True))
            for name in callback["output"].strip(".").split("...")
        ]
        body = {
            "output": callback["output"],
            "outputs": outputs if len(outputs) > 1 else outputs[0],
            "changedPropIds": [],
        }
        for part in ("inputs", "state"):
            body[part] = [_holding(item, values) for item in callback[part]]
        url = f"{self.address}/_dash-update-component"
        started = time.perf_counter()
        response = self.session.post(url, params=query, json=body, timeout=PATIENCE_SECONDS)
        if kind:
            self.timings.append((kind, time.perf_counter() - started))
        response.raise_for_status()
        assert "fault" not in response.json().get("sideUpdate", {})
        return response.json()

    def open_form(self, study, run_id=None):
        self.call("Open a page", "page.children", {"address": {"path": f"/{study}", "run": run_id}})

    def list_runs(self):
        self.call("List the runs", "runs-list.children", {"runs-page": 1})

    def draw(self, study, run_id, tab=""):
        """The text of the results, as the page is sent it."""
        values = {"address": {"path": f"/{study}", "run": run_id}, "view": json.dumps({"tab": tab})}
        answer = self.call("Draw a result", "results.children", values)["response"]
        assert answer["drawn"]["data"]["id"] == run_id
        return json.dumps(answer["results"]["children"], ensure_ascii=False)

    def submit(self, study, settings):
        values = {"run-pressed": 1, "study": study, "setting": settings, "table-choices": []}
        changes = self.call("Press Run", "run.loading", values)["sideUpdate"]
        assert "goto" in changes, changes
        return parse_qs(urlsplit(changes["goto"]["data"]["href"]).query)["run"][0]

    def follow(self, run_id):
        """Yield the run's progress, poll by poll, until it has ended."""
        handles = self.call(None, "run-ended.data", {"run-id": run_id})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(POLL_MILLISECONDS / 1000)
            progress = self.call(None, "run-ended.data", {}, handles)["progress"]["run-heard.data"]
            assert progress["id"] == run_id
            yield progress
            if progress["state"] not in ACTIVE:
                return
        raise TimeoutError(f"Run {run_id} did not end.")

    def wait_for(self, run_id):
        return list(self.follow(run_id))[-1]
