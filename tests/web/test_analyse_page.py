import numpy as np
import pandas as pd
from playwright.sync_api import expect

from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.limits import MAX_BYTES
from tests.small_studies import SMALL_STUDIES

LINK = '<a href="x">y</a>'
expect.set_options(timeout=60_000)


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.set_input_files("#table-upload input", file)


def choose(page, label, option):
    page.locator(".table-card").get_by_label(label, exact=True).first.click()
    page.get_by_role("option", name=option).click()


def two_catalysts():
    x = np.tile(np.linspace(0.05, 1, 16), 2)
    columns = {"catalyst": ["Pd"] * 16 + ["Ni"] * 16, LINK: x, "=1+1": np.sin(9 * x) + x}
    return pd.DataFrame(columns).to_csv(index=False, sep=";", decimal=",").encode("utf-16")


def test_from_an_upload_to_the_next_designs(visitor):
    page = visitor.open("/analyse")
    upload(page, "screen.csv", two_catalysts())
    expect(page.locator("#table-error")).to_contain_text("Ni (16 rows), Pd (16 rows)")
    choose(page, "Value of catalyst", "Pd (16 rows)")
    expect(page.locator("#table-error")).to_contain_text("minimise or maximise")
    page.get_by_label("Maximise").check()
    expect(page.locator("#table-error")).to_be_empty()
    page.get_by_label(f"Upper bound of {LINK}").fill("0.6")
    # Pressing Run at once must not lose the bound that was just typed.
    page.click("#run")
    visitor.wait_for_result()
    expect(page.locator("#results")).to_contain_text(f"at {LINK} = 0.18")
    for label in visitor.tabs():
        visitor.show_tab(label)
        assert not page.locator("a[href=x], svg a").count()

    visitor.show_tab("Next designs")
    with page.expect_download() as download:
        visitor.panel("In your file's columns").get_by_text("CSV", exact=True).click()
    rows = pd.read_csv(download.value.path())
    assert list(rows) == ["catalyst", LINK, "'=1+1"] and set(rows["catalyst"]) == {"Pd"}
    assert rows[LINK].max() <= 0.6


def test_a_new_file_keeps_nothing_and_a_bad_one_says_why(visitor):
    page = visitor.open("/analyse")
    page.click("#table-example")
    page.get_by_label("Minimise").check()
    choose(page, "Role of MgF2 layer (nm)", "Ignore")
    expect(page.get_by_label("Upper bound of MgF2 layer (nm)")).to_have_count(0)

    page.fill("#table-text", "MgF2 layer (nm);y\n1,250;3\n2,500;4\n7,125;9")
    page.click("#table-paste")
    choose(page, "Decimal mark", "A comma")
    expect(page.get_by_label("Upper bound of MgF2 layer (nm)")).to_have_attribute(
        "placeholder", "7.125"
    )
    expect(page.get_by_label("Minimise")).not_to_be_checked()

    upload(page, "empty.csv", b"\n")
    expect(page.locator("#table-message")).to_contain_text("Cannot use empty.csv")
    expect(page.locator(".table-card")).to_have_count(0)
    page.evaluate(
        """(size) => {
            const input = document.querySelector('#table-upload input'), files = new DataTransfer();
            files.items.add(new File([new Uint8Array(size)], 'huge.csv'));
            input.files = files.files;
            input.dispatchEvent(new Event('change', {bubbles: true}));
        }""",
        MAX_BYTES + 1,
    )
    expect(page.get_by_text("larger than the limit of 25 MB")).to_be_visible()


def test_the_table_that_the_examples_command_reads_can_be_downloaded(visitor):
    page = visitor.run("analyse", **SMALL_STUDIES["analyse"])
    with page.expect_download() as download:
        page.locator(".reproduce").get_by_role("link", name="coating.csv").click()
    assert download.value.path().read_bytes() == TableFile.example().content()


def test_compare_keeps_several_tables_apart(visitor):
    page = visitor.open("/compare")
    page.get_by_text("Your own tables").click()
    for count, value in enumerate(("Pd", "Ni"), 1):
        upload(page, f"{value}.csv", two_catalysts())
        expect(page.locator(".table-card")).to_have_count(count)
        page.get_by_label("Value of catalyst", exact=True).and_(page.locator("input")).last.click()
        page.get_by_role("option", name=value).click()
        expect(page.get_by_text("16 rows, 16 distinct designs")).to_have_count(count)
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator(".table-card strong")).to_have_text(["Ni.csv"])
    expect(page.locator(".table-card input[value^='Ni']").first).to_be_visible()


def test_run_takes_a_bound_that_was_just_typed_however_slow_the_browser(visitor):
    page = visitor.open("/analyse")
    page.click("#table-example")
    page.get_by_label("Minimise").check()
    expect(page.locator("#estimate")).not_to_be_empty()
    settings = visitor.type_and_run_at_once(page.get_by_label("Upper bound of MgF2 layer"), "123")
    assert "123" in str(settings["table"]["bounds"])


def test_a_bound_being_typed_outlasts_the_answer_to_the_last_correction(visitor):
    page = visitor.open("/analyse")
    page.click("#table-example")
    lower, upper = (page.get_by_label(f"{end} bound of MgF2 layer") for end in ("Lower", "Upper"))
    lower.wait_for()
    visitor.settle()
    # Requests wait until the route is taken away.
    page.route("**/_dash-update-component", lambda route: None)
    lower.fill("70")
    with page.expect_request(lambda request: '"70"' in (request.post_data or "")):
        upper.fill("12")
    with page.expect_response(lambda response: '"70"' in (response.request.post_data or "")):
        page.unroute("**/_dash-update-component")
    visitor.settle()
    page.keyboard.type("3")
    expect(upper).to_have_value("123")
    expect(lower).to_have_value("70")
