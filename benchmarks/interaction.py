"""How long the app makes a user wait: examples, stored links and redraws."""

import statistics
import sys
import tempfile
import time

from benchmarks.harness import print_table
from gpl_dashboard.runs.service import Runs, run_id_of
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.home import GALLERY
from gpl_dashboard.web.launch import find_example
from tests.browsing import Visitor, chromium, free_port, serving

READING_SECONDS = 8
REPEATS = 5
BARE_APP = """
import sys, dash, waitress
app = dash.Dash(compress=True)
app.layout = dash.dcc.Graph(figure={"data": [{"x": [1, 2, 3], "y": [2, 1, 3]}]})
waitress.serve(app.server, host="127.0.0.1", port=sys.argv[1], threads=8, _quiet=True)
"""
FIRST_PLOT = "document.querySelector('.js-plotly-plot .main-svg')"


def app_server(folder, **environment):
    port = free_port()
    command = [sys.executable, "-c", "from gpl_dashboard.cli import main; main()"]
    return serving(
        [*command, "serve", "--port", str(port)], port, GPL_DATA_DIR=folder, **environment
    )


def seconds_until(page, condition, action):
    started = time.perf_counter()
    action()
    page.wait_for_function(condition, polling="raf")
    return time.perf_counter() - started


def redraws(visitor):
    """The seconds that each tab takes to show, and the largest response in megabytes."""
    page, sizes, seconds = visitor.page, [], []
    page.on(
        "response", lambda response: "update-component" in response.url and sizes.append(response)
    )
    drawn = """(label) => document.querySelector('.tabs [aria-current=true]').textContent === label
        && [...document.querySelectorAll('.panel:has([data-image])')]
            .every((panel) => panel.querySelector('.main-svg'))"""
    first, *others = visitor.tabs()
    for label in [*others, first]:
        tab = page.locator(".tabs").get_by_role("button", name=label, exact=True)
        started = time.perf_counter()
        tab.dispatch_event("click")
        page.wait_for_function(drawn, arg=label, polling="raf")
        seconds.append(time.perf_counter() - started)
        visitor.settle()
    return seconds, max(len(response.body()) for response in sizes if response.status == 200) / 1e6


def opening_seconds(browser, address, link):
    """Medians for a browser that has never seen the server, and for one that has."""
    first, again = [], []
    for _ in range(REPEATS):
        context = browser.new_context(base_url=address, viewport={"width": 1440, "height": 900})
        for seconds in (first, again):
            page = context.new_page()
            seconds.append(
                seconds_until(
                    page, FIRST_PLOT, lambda page=page: page.goto(link, wait_until="commit")
                )
            )
            page.wait_for_load_state("networkidle")
            page.close()
        context.close()
    return statistics.median(first), statistics.median(again)


def main():
    examples, links = [], {}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, app_server(folder) as at:
        for position, (study, key) in enumerate(GALLERY):
            example = find_example(study, key)
            name = f"{study}: {example.title}"
            visitor = Visitor(browser, at)
            card = visitor.open("/").locator(".gallery button").nth(position)
            time.sleep(READING_SECONDS)
            waited = seconds_until(visitor.page, FIRST_PLOT, card.click)
            visitor.wait_for_result()
            computing = (
                Runs(folder).status(run_id_of(spec_type(study).build(example.settings))).seconds
            )
            links.setdefault(study, visitor.page.url)
            seconds, megabytes = redraws(visitor)
            examples.append(
                [
                    name,
                    computing,
                    waited,
                    waited - computing,
                    statistics.median(seconds),
                    max(seconds),
                    megabytes,
                ]
            )
            visitor.context.close()
        header = ["Example", "Computing, s", "Click to first plot, s", "Beyond computing, s"]
        header += ["Median tab, s", "Slowest tab, s", "Largest response, MB"]
        print_table("Examples", header, examples)

        port = free_port()
        with serving([sys.executable, "-c", BARE_APP, str(port)], port, path="/") as bare_address:
            bare = opening_seconds(browser, bare_address, "/")
        rows = [["Bare Dash page", bare[0], 1.0, bare[1], 1.0]]
        for study, link in links.items():
            first, again = opening_seconds(browser, at, link)
            rows.append([study, first, first / bare[0], again, again / bare[1]])
        header = ["Link", "New browser, s", "Ratio", "Returning browser, s", "Ratio"]
        print_table("A stored link, to its first plot", header, rows)


if __name__ == "__main__":
    main()
