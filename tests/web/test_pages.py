"""What every study's page shares: the form, runs, links, views and downloads."""

import json
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import gpl_dashboard as gpl
from gpl_dashboard.web.links import study_link

SMALL = {"problem": "styblinski-tang", "starts": 300}
expect.set_options(timeout=30_000)


def view_of(page):
    return json.loads(parse_qs(urlsplit(page.url).query).get("view", ["{}"])[0])


def stored_runs(folder):
    return set(folder.glob("runs/*"))


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def test_a_newcomer_finds_a_problem_and_gets_the_librarys_numbers(visitor):
    page = visitor.open("/")
    page.locator(".studies a", has_text="Landscape").click()
    page.get_by_role("combobox", name="Problem").fill("stybl")
    page.get_by_role("option", name="Styblinski").click()
    page.get_by_label("Starts", exact=True).fill("300")
    expect(page.locator("#estimate")).to_contain_text(re.compile("second|About"))
    page.click("#run")
    visitor.wait_for_result()
    visitor.show_tab("Export")
    shown = json.loads(download(page, page.get_by_text("result.json")).read_text())
    computed = gpl.landscape(**SMALL).to_dict()
    assert shown | {"seconds": 0} == computed | {"seconds": 0}
    graph = nx.read_graphml(download(page, page.get_by_text(".graphml").first))
    assert len(graph) == len(computed["optima"])


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [("Problem", "levi", "Did you mean 'levy'"), ("Starts", "-5", "Must be greater than")],
)
def test_bad_input_gets_a_message_beside_its_field_and_starts_no_run(
    visitor, data_folder, label, typed, message
):
    before = stored_runs(data_folder)
    page = visitor.open(study_link("landscape", SMALL))
    field = page.locator(".field", has=page.get_by_text(label, exact=True))
    field.locator("input").first.fill(typed)
    page.click("#run")
    expect(field).to_contain_text(message)
    visitor.settle()
    assert "run=" not in page.url
    assert stored_runs(data_folder) == before


@pytest.mark.parametrize(
    ("study", "label", "typed", "name", "value"),
    [
        ("landscape", "Starts", "77", "starts", 77),
        ("landscape", "Problem", "levy", "problem", "levy"),
        ("compare", "Samples", "33", "samples", [33]),
        ("compare", "Problems", "levy", "problems", ["sphere", "ackley", "levy"]),
    ],
)
def test_run_takes_what_was_just_typed_however_slow_the_browser(
    visitor, study, label, typed, name, value
):
    small = SMALL if study == "landscape" else {"problems": ["sphere", "ackley"], "samples": [20]}
    page = visitor.open(study_link(study, small))
    expect(page.locator("#estimate")).not_to_be_empty()
    field = page.locator(".field", has=page.get_by_text(label, exact=True)).locator("input").first
    assert visitor.type_and_run_at_once(field, typed)[name] == value


def test_a_link_restores_the_view_and_back_and_forward_work(visitor, new_visitor):
    page = visitor.run("landscape", **SMALL)
    first_tab, second_tab, *_ = visitor.tabs()
    page.locator(".selectable .ag-row[row-index='2'] .ag-cell").first.click()
    expect(page.locator(".ag-row.chosen")).to_have_attribute("row-index", "2")
    page.get_by_role("slider").first.press("ArrowRight")
    visitor.settle()
    selected = view_of(page)
    assert len(selected) == 2
    visitor.show_tab(second_tab)

    other = new_visitor()
    other.open(page.url)
    expect(other.page.locator(".tabs [aria-current=true]")).to_have_text(second_tab)
    expect(other.page.get_by_label("Starts", exact=True)).to_have_value("300")
    other.show_tab(first_tab)
    expect(other.page.locator(".ag-row.chosen")).to_have_attribute("row-id", "row 2")
    expect(other.page.get_by_role("slider").first).to_have_attribute("aria-valuenow", "1")

    page.go_back()
    expect(page.locator(".tabs [aria-current=true]")).to_have_text(first_tab)
    visitor.settle()
    assert view_of(page) == selected
    page.go_back()
    expect(page.get_by_role("slider").first).to_have_attribute("aria-valuenow", "0")
    page.go_forward()
    page.go_forward()
    expect(page.locator(".tabs [aria-current=true]")).to_have_text(second_tab)


def test_zoom_survives_a_redraw(visitor):
    page = visitor.run("landscape", **SMALL)
    plot = page.locator(".js-plotly-plot").first
    x_range = "plot => plot._fullLayout.xaxis.range"
    whole = plot.evaluate(x_range)
    plot.hover()
    plot.locator(".modebar-btn[data-title='Zoom in']").click()
    visitor.settle()
    zoomed = plot.evaluate(x_range)
    assert zoomed != whole
    page.locator(".selectable .ag-row[row-index='1'] .ag-cell").first.click()
    expect(page.locator(".ag-row.chosen")).to_have_attribute("row-index", "1")
    page.get_by_label("Switch between light and dark").click()
    visitor.settle()
    assert plot.evaluate("plot => plot._fullLayout.paper_bgcolor") != "#fff"
    assert plot.evaluate(x_range) == pytest.approx(zoomed)


def test_a_link_from_another_installation_fills_in_the_form_and_starts_nothing(
    visitor, data_folder
):
    before = stored_runs(data_folder)
    page = visitor.open(study_link("landscape", {"problem": "levy", "starts": 321}, "0" * 32))
    expect(page.locator("#page .note")).to_contain_text("not on this server")
    expect(page.get_by_label("Starts", exact=True)).to_have_value("321")
    visitor.settle()
    assert stored_runs(data_folder) == before


ABSENT_TABLE = {"file": {"name": "a.csv", "digest": "0" * 64}, "direction": "minimise"}


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (study_link("landscape", SMALL)[:-6], "broken"),
        (study_link("landscape", {"problem": "python:os:getcwd"}), "command line"),
        (study_link("analyse", {"table": ABSENT_TABLE}, "0" * 32), "not on this server"),
        ("/nowhere", "no such page"),
    ],
    ids=["cut", "python", "upload", "page"],
)
def test_a_link_that_cannot_be_opened_says_why(visitor, link, message):
    expect(visitor.open(link).locator("#page")).to_contain_text(message)


def test_a_link_longer_than_servers_take_still_opens(visitor):
    terms = np.random.default_rng(0).random((12, 100)).round(10)
    problems = [f"formula:x1*x2+{'+'.join(map(str, row))}" for row in terms]
    link = study_link("compare", {"problems": problems, "bounds": "0:1", "samples": [20]})
    assert len(link) > 8190
    page = visitor.open(link)
    page.click("#run")
    visitor.wait_for_result()
    visitor.show_tab("Fits")
    visitor.open(page.url.replace("run=", "run=0"))
    expect(page.locator("#page")).to_contain_text("Its settings are filled in")


def test_only_the_plots_that_change_are_drawn_again(visitor):
    settings = {"samples": [30], "fits": 1, "realisations": 2, "starts": 200}
    page = visitor.run("uncertainty", problems=["himmelblau"], **settings)
    page.evaluate(
        """() => {
            window.redrawn = [];
            for (const plot of document.querySelectorAll('.js-plotly-plot'))
                plot.on('plotly_react', () => redrawn.push(plot.id));
        }"""
    )
    page.get_by_role("slider").press("End")
    visitor.panel("Realisation 2").wait_for()
    visitor.settle()
    assert page.evaluate("redrawn") == ["plot-realisation"]
    page.set_viewport_size({"width": 900, "height": 900})
    visitor.settle()
    plot = page.locator("#plot-truth")
    assert plot.evaluate("plot => plot._fullLayout.width == plot.clientWidth")


def test_a_fault_on_the_server_is_shown_until_the_page_changes(visitor, data_folder):
    page = visitor.run("landscape", **SMALL, seed=97531)
    run_id = parse_qs(urlsplit(page.url).query)["run"][0]
    keys = json.loads((data_folder / "runs" / run_id / "tasks.json").read_text())
    copy = shutil.copytree(data_folder / "runs" / run_id, data_folder / "runs" / ("f" * 32))
    (copy / "records").mkdir()
    (copy / "records" / f"{keys['network']}.npz").write_bytes(b"damaged")
    visitor.open(page.url.replace(run_id, copy.name))
    expect(page.locator("#fault")).to_contain_text("unexpected error")
    expect(page.locator("#fault")).to_be_visible()
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.locator("#fault")).to_be_hidden()
    shutil.rmtree(copy)


def test_plots_and_tables_download(visitor):
    page = visitor.run("landscape", **SMALL)
    plot = page.locator(".panel:has([data-image])").first
    svg = download(page, plot.get_by_text("SVG")).read_text()
    assert plot.locator("h2").inner_text() in svg
    assert download(page, plot.get_by_text("PNG")).read_bytes().startswith(b"\x89PNG")
    table = page.locator(".panel:has(.selectable)").first
    assert len(pd.read_csv(download(page, table.get_by_text("CSV", exact=True)))) == 4
    assert r"\toprule" in download(page, table.get_by_text("LaTeX")).read_text()


def test_a_run_shows_progress_survives_a_reload_cancels_and_resumes(visitor, new_visitor):
    long_study = {"problems": ["schwefel"], "samples": [60], "fits": 100, "realisations": 30}
    page = visitor.open(study_link("uncertainty", long_study))
    page.click("#run")
    expect(page.locator(".headline")).to_contain_text("So far", timeout=120_000)
    page.reload()
    other = new_visitor().open(page.url)
    for each in (page, other):
        expect(each.locator("#status.running")).to_contain_text("tasks done")
    other.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    page.click("#resume")
    expect(page.locator("#status.running")).to_be_visible()
    page.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
