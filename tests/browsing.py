"""A real server and a real browser, for the tests, the benchmarks and the manual's pictures."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import sync_playwright

from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.links import decode_settings, study_link

ROOT = Path(__file__).parent.parent
PATIENCE_SECONDS = 90


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command, port, *, cwd=ROOT, path="/healthz", **environment):
    """Run a server until the block ends, and give its address once it answers."""
    address = f"http://127.0.0.1:{port}"
    server = subprocess.Popen(command, cwd=cwd, env=os.environ | environment)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _answers(address + path):
            assert server.poll() is None and time.monotonic() < deadline, (
                "The server did not start."
            )
            time.sleep(0.1)
        yield address
    finally:
        server.terminate()
        server.wait(30)


def _answers(url):
    with suppress(OSError), urllib.request.urlopen(url, timeout=PATIENCE_SECONDS):
        return True
    return False


def gunicorn(data_folder, *, port=None, workers=2, **environment):
    """Without keep-alive or preloading, so that a page's requests reach separate workers."""
    port = port or free_port()
    command = [sys.executable, "-m", "gunicorn", "app:server", "--bind", f"127.0.0.1:{port}"]
    command += ["--workers", str(workers), "--threads", "4", "--keep-alive", "0"]
    command += ["--timeout", "120", "--graceful-timeout", "2", "--log-level", "warning"]
    return serving(command, port, GPL_DATA_DIR=str(data_folder), **environment)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            # The full browser spends over a second on its own interface for each visitor.
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            # WebGL in software, and for nothing but the plots that need it.
            args=[
                "--use-angle=swiftshader",
                "--enable-unsafe-swiftshader",
                "--disable-gpu-compositing",
                "--disable-gpu-rasterization",
                "--disable-accelerated-2d-canvas",
            ],
        )


class Visitor:
    """One person's browser. `faults` gathers console errors and requests that leave the server."""

    def __init__(self, browser, address, *, width=1440, height=900, theme="light"):
        self.address = address
        self.context = browser.new_context(
            base_url=address, viewport={"width": width, "height": height}, color_scheme=theme
        )
        self.context.set_default_timeout(1000 * PATIENCE_SECONDS)
        self.page = self.context.new_page()
        self.faults = []
        self._requests = set()
        self.page.on("console", self._heed_console)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._heed_request)
        self.page.on("requestfinished", lambda request: self._requests.discard(request))
        self.page.on("requestfailed", lambda request: self._requests.discard(request))

    def _heed_console(self, message):
        if message.type == "error":
            self.faults.append(message.text)

    def _heed_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.address):
            self.faults.append(f"Loaded {request.url}")
        if "_dash-update-component" in request.url and not urlsplit(request.url).query:
            self._requests.add(request)

    def open(self, path):
        self._requests.clear()
        self.page.goto(path)
        self.page.wait_for_selector("#page h1, #page .empty")
        return self.page

    def run(self, study, **settings):
        """Open the form filled in with these settings, press Run and wait for the whole result."""
        spec = spec_type(study).build(settings)
        self.open(study_link(study, spec.model_dump(mode="json")))
        self.page.click("#run")
        self.wait_for_result()
        return self.page

    def type_and_run_at_once(self, field, text):
        """As a busy browser sees it: the keys and the click together, and no timer for a while."""
        field.evaluate(
            """async (field, text) => {
                const run = document.getElementById('run');
                field.select();
                field.focus();
                await document.execCommand('insertText', false, text);
                await run.focus();
                run.click();
                for (const until = performance.now() + 500; performance.now() < until; );
            }""",
            text,
        )
        self.page.wait_for_function("location.search.includes('run=')")
        return decode_settings(parse_qs(urlsplit(self.page.url).query)["spec"][0])

    def wait_for_result(self):
        self.page.wait_for_selector("#results .finished, #status.failed")
        assert not self.page.is_visible("#status.failed"), self.page.inner_text("#status")
        self.settle()

    def settle(self):
        """Wait until what was last asked for is drawn."""
        self.page.wait_for_timeout(150)
        while self._requests:
            self.page.wait_for_timeout(50)
        self.page.wait_for_function(
            "!document.querySelector('#results[data-dash-is-loading], [aria-busy=true]')"
        )
        self.page.wait_for_timeout(100)
        assert not self.page.is_visible("#fault")

    def tabs(self):
        return self.page.locator(".tabs button").all_inner_texts()

    def show_tab(self, label):
        tab = self.page.locator(".tabs").get_by_role("button", name=label, exact=True)
        tab.click()
        tab.and_(self.page.locator("[aria-current=true]")).wait_for()
        self.settle()

    def panel(self, title):
        """The first panel whose title holds this text."""
        return self.page.locator(".panel", has=self.page.locator("h2", has_text=title)).first
