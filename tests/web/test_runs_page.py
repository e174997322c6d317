from playwright.sync_api import expect

NAME = '<a href="x">Levy</a> for Tuesday'


def import_file(page, file):
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Import a run").click()
    choosing.value.set_files(file)


def test_a_run_is_named_found_exported_deleted_imported_reopened_and_duplicated(visitor, tmp_path):
    expect.set_options(timeout=60_000)
    page = visitor.run("landscape", problem="levy", starts=321, seed=654321)
    headline = page.inner_text(".headline")
    visitor.open("/runs")
    expect(page.locator("#runs-disk")).to_contain_text("is free")
    page.get_by_label("Search the runs").fill("LEVY 654321")
    row = page.locator(".runs tbody tr")
    expect(row).to_have_count(1)
    expect(row).to_contain_text("Starts: 321")

    row.get_by_role("button", name="Rename").click()
    page.locator("#runs-name").fill(NAME)
    page.keyboard.press("Enter")
    expect(row.get_by_role("link").first).to_have_text(NAME)

    with page.expect_download() as download:
        row.get_by_role("link", name="Export").click()
    download.value.save_as(tmp_path / "levy.run.zip")

    row.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("for everyone on this server")
    page.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    row.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for everyone").click()
    expect(page.locator("#runs-list")).to_contain_text("No run matches")

    import_file(page, tmp_path / "levy.run.zip")
    row.get_by_role("link", name=NAME).click()
    visitor.wait_for_result()
    assert page.inner_text(".headline") == headline

    page.go_back()
    page.locator("tr", has_text=NAME).get_by_role("link", name="Duplicate").click()
    expect(page.get_by_label("Seed")).to_have_value("654321")
    assert "run=" not in page.url


def test_a_file_that_is_no_run_gets_a_message(visitor):
    page = visitor.open("/runs")
    import_file(page, {"name": "notes.zip", "mimeType": "application/zip", "buffer": b"notes"})
    page.locator("#runs-message", has_text="notes.zip: This is not an exported run").wait_for()
