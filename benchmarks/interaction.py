"""How long the app makes a user wait: examples, stored links and redraws."""

import statistics
import sys
import tempfile
import time
from functools import partial

from benchmarks.harness import print_table
from gpl_dashboard.runs.service import Runs, run_id_of
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.home import GALLERY
from gpl_dashboard.web.launch import find_example
from tests.browsing import Visitor, chromium, free_port, serving

READING_SECONDS = 8
REPEATS = 3
BARE_APP = """
import sys, dash, waitress
app = dash.Dash(compress=True, include_assets_files=False)
app.layout = dash.dcc.Graph(figure={"data": [{"x": [1, 2, 3], "y": [2, 1, 3]}]})
waitress.serve(app.server, host="127.0.0.1", port=sys.argv[1], threads=8, _quiet=True)
"""
FIRST_PLOT = "document.querySelector('.js-plotly-plot .main-svg')"
WHOLE_RESULT = "document.querySelector('#results .finished .main-svg')"
# Timed in the page, from the change of address, so that the test driver's own delays stay out.
WATCH_FOR_REDRAW = """() => {
    const frame = () => new Promise(requestAnimationFrame);
    const waiting = () => [...document.querySelectorAll('[aria-busy=true]')].some((element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
    });
    const results = document.getElementById('results');
    const loading = () => results.hasAttribute('data-dash-is-loading');
    window.redrawn = (async () => {
        await new Promise((go) => addEventListener('_dashprivate_pushstate', go, { once: true }));
        const started = performance.now();
        await new Promise((go) => new MutationObserver(() => loading() || go())
            .observe(results, { attributes: true }));
        do await frame(); while (waiting());
        return performance.now() - started;
    })();
}"""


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


def redraw_seconds(visitor, action):
    """From the action until the plots and tables on the screen show its result."""
    visitor.page.evaluate(WATCH_FOR_REDRAW)
    action()
    seconds = visitor.page.evaluate("redrawn") / 1000
    visitor.settle()
    return seconds


def redraws(visitor):
    """The seconds that each tab takes, those that each control on it takes, and the largest MB."""
    page, responses, tabs, controls = visitor.page, [], [], []
    page.on("response", responses.append)
    first, *others = visitor.tabs()
    for label in [*others, first]:
        tab = page.locator(".tabs").get_by_role("button", name=label, exact=True)
        tabs.append(redraw_seconds(visitor, partial(tab.dispatch_event, "click")))
        for selector in (".selectable .ag-row[row-index='1'] .ag-cell", "[aria-pressed=false]"):
            if (control := page.locator(selector).first).count():
                controls.append(redraw_seconds(visitor, partial(control.dispatch_event, "click")))
        if (slider := page.get_by_role("slider").last).count():
            key = "ArrowRight" if slider.get_attribute("aria-valuenow") == "0" else "ArrowLeft"
            controls.append(redraw_seconds(visitor, partial(slider.press, key)))
    drawn = [each for each in responses if "update-component" in each.url and each.status == 200]
    return tabs, controls, max(len(each.body()) for each in drawn) / 1e6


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


def click_example(visitor, folder, position, reading_seconds):
    """The seconds of computing, from the click to the first plot, and to the whole result."""
    study, key = GALLERY[position]
    card = visitor.open("/").locator(".gallery button").nth(position)
    time.sleep(reading_seconds)
    first = seconds_until(visitor.page, FIRST_PLOT, card.click)
    whole = first + seconds_until(visitor.page, WHOLE_RESULT, lambda: None)
    visitor.settle()
    spec = spec_type(study).build(find_example(study, key).settings)
    return Runs(folder).status(run_id_of(spec)).seconds, first, whole


def name_of(study, key):
    return f"{study}: {find_example(study, key).title}"


def example_rows(browser, address, folder, links):
    for position, (study, key) in enumerate(GALLERY):
        visitor = Visitor(browser, address)
        computing, first, _ = click_example(visitor, folder, position, READING_SECONDS)
        links.setdefault(study, visitor.page.url)
        tabs, controls, megabytes = redraws(visitor)
        visitor.context.close()
        waits = (f"{statistics.median(each):.2f} ({max(each):.2f})" for each in (tabs, controls))
        yield [name_of(study, key), computing, first, first - computing, *waits, megabytes]


def link_rows(browser, address, links):
    port = free_port()
    with serving([sys.executable, "-c", BARE_APP, str(port)], port, path="/") as bare_address:
        bare = opening_seconds(browser, bare_address, "/")
    yield ["Bare Dash page", bare[0], 1.0, bare[1], 1.0]
    for study, link in links.items():
        first, again = opening_seconds(browser, address, link)
        yield [study, first, first / bare[0], again, again / bare[1]]


def fresh_rows(browser):
    """Each on a new server with nothing compiled, as after `pip install`."""
    for position, example in enumerate(GALLERY[:4]):
        with (
            tempfile.TemporaryDirectory() as folder,
            app_server(folder, NUMBA_CACHE_DIR=f"{folder}/compiled") as address,
        ):
            visitor = Visitor(browser, address)
            yield [
                name_of(*example),
                *click_example(visitor, folder, position, READING_SECONDS)[1:],
            ]
            visitor.context.close()


def main(parts):
    with chromium() as browser:
        if "warm" in parts:
            with tempfile.TemporaryDirectory() as folder, app_server(folder) as address:
                links = {}
                header = [
                    "Example",
                    "Computing, s",
                    "Click to first plot, s",
                    "Beyond computing, s",
                ]
                header += ["A tab, s", "A control, s", "Largest response, MB"]
                print_table("Examples", header, example_rows(browser, address, folder, links))
                header = ["Link", "New browser, s", "Ratio", "Returning browser, s", "Ratio"]
                rows = link_rows(browser, address, links)
                print_table("A stored link, to its first plot", header, rows)
        if "fresh" in parts:
            header = ["Example", "Click to first plot, s", "To the whole result, s"]
            print_table("The first click, with nothing compiled", header, fresh_rows(browser))


if __name__ == "__main__":
    main(sys.argv[1:] or ["warm", "fresh"])
