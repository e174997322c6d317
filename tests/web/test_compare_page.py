from playwright.sync_api import expect

SMALL = {"samples": [80], "probes": 64, "test_points": 200}


def click_at(page, element, across=0.5, down=0.5):
    """Plotly lays its own layer over its marks, so a click goes to a place, not an element."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
    page.wait_for_timeout(150)
    page.mouse.down()
    page.mouse.up()


def test_clicks_select_a_problem_and_a_pair_and_views_switch_within_the_run(visitor):
    problems = ["sphere", "rastrigin", "levy", "formula:x1^2+x2^2+(x1<x2)"]
    page = visitor.run("compare", problems=problems, bounds="-5:5", **SMALL)
    run = page.url

    click_at(page, visitor.panel("t-SNE map").locator(".trace").last.locator(".point").nth(2))
    visitor.panel("Nearest to Levy").wait_for()
    visitor.settle()

    # The second row and the last column: a poor fit, and a label with markup in it.
    click_at(page, visitor.panel("Divergence in values").locator(".nsewdrag"), 7 / 8, 3 / 8)
    visitor.panel("Rastrigin and x1^2+x2^2+(x1<x2)").wait_for()
    visitor.settle()
    expect(visitor.panel("Where they differ").locator(".contour").first).to_be_attached()
    expect(visitor.panel("comes from")).to_contain_text("Covariances")

    page.get_by_role("button", name="Structure", exact=True).click()
    visitor.panel("map of structure").wait_for()
    visitor.settle()
    expect(visitor.panel("comes from")).to_contain_text("Separability")
    page.get_by_role("button", name="MDS", exact=True).click()
    visitor.panel("MDS map of structure").wait_for()
    assert page.url.startswith(run)

    visitor.show_tab("Fits")
    expect(visitor.panel("Goodness of fit").locator(".chosen").first).to_contain_text("Rastrigin ✕")


def test_the_trust_tab_offers_the_resampling_check(visitor):
    page = visitor.run("compare", problems=["sphere", "levy"], **SMALL)
    visitor.show_tab("Trust")
    page.get_by_role("link", name="Check with two resamples").click()
    expect(page.get_by_label("Resamples", exact=True)).to_have_value("2")
    page.click("#run")
    expect(page.locator(".finished .headline")).to_contain_text(
        "exceeds resampling", timeout=60_000
    )
    visitor.show_tab("Trust")
    expect(visitor.panel("Which differences in values are real")).to_be_visible()
