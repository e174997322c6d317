"""Every page and report, as someone on a narrow window or with a screen reader meets it."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from gpl_dashboard.api import Study
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from tests.small_studies import SMALL_STUDIES


def faults(page):
    violations = Axe().run(page).response["violations"]
    found = [
        f"{violation['id']}: {violation['nodes'][0]['html'][:300]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("The page scrolls sideways.")
    return found


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("path", ["/", "/runs"])
def test_the_home_and_runs_pages_are_accessible(new_visitor, path, theme):
    visitor = new_visitor(width=800, theme=theme)
    visitor.open(path)
    visitor.settle()
    assert not faults(visitor.page)
    assert visitor.page.evaluate("[...document.images].every((image) => image.naturalWidth)")


@pytest.mark.parametrize("study", STUDIES)
def test_a_studys_page_is_accessible_in_both_themes(new_visitor, study):
    visitor = new_visitor(width=800)
    page = visitor.run(study, **SMALL_STUDIES[study])
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    visitor.settle()
    assert not faults(page)
    page.get_by_label("Switch between light and dark").click()
    for tab in visitor.tabs():
        visitor.show_tab(tab)
        assert not faults(page), tab


def test_our_styles_do_not_paint_over_plotlys_toolbar(visitor):
    page = visitor.run("landscape", **SMALL_STUDIES["landscape"])
    icon = page.locator(".modebar-btn svg").first
    assert icon.evaluate("(icon) => getComputedStyle(icon).backgroundColor") == "rgba(0, 0, 0, 0)"


def test_a_report_draws_every_plot_offline(new_visitor, tmp_path):
    study = Study(execute.run(spec_type("compare").build(SMALL_STUDIES["compare"])))
    study.save(tmp_path)
    page = new_visitor(address="file:").page
    page.goto((tmp_path / "report.html").as_uri())
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")
    assert page.locator(".js-plotly-plot").count() == len(study.figures())
    for words in ("seed", "numpy", "Saleem", "gpl-dashboard compare"):
        assert words in page.inner_text("main")
    assert not faults(page)


# Runs after every change to the page, so a gap of any length is seen, however fast the machine.
WATCH_TABLES = """() => {
    window.unmarked = new Set();
    new MutationObserver(() => {
        for (const panel of document.querySelectorAll('.panel:has(> header [href*=".csv"])')) {
            const has = (selector) => panel.querySelector(selector);
            const drawn = has('[role=columnheader]') && has('[role=gridcell]');
            if (!drawn && !has('[aria-busy=true]')) unmarked.add(has('h2').textContent);
        }
    }).observe(document, { subtree: true, childList: true, attributes: true });
}"""


def test_a_table_is_marked_busy_until_it_has_its_cells(new_visitor):
    visitor = new_visitor(width=800)
    page = visitor.run("uncertainty", **SMALL_STUDIES["uncertainty"])
    page.evaluate(WATCH_TABLES)
    for tab in ("Optima", "Models"):
        visitor.show_tab(tab)
        page.get_by_label("Switch between light and dark").click()
        visitor.settle()
    assert page.locator('.panel:has(> header [href*=".csv"]):has([role=gridcell])').count() == 2
    assert page.evaluate("[...unmarked]") == []
