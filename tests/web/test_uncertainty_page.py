from playwright.sync_api import expect

SMALL = {"samples": [30, 60], "fits": 2, "realisations": 3, "starts": 300, "escapes": 10}


def test_sliders_and_clicks_move_through_fits_and_realisations(visitor):
    page = visitor.run("uncertainty", problems=["styblinski-tang"], **SMALL)
    expect(page.locator("#results")).to_contain_text("About 4 optima deeper than")
    for title in ("The true function", "The GP mean", "Realisation 1", "standard deviation"):
        expect(visitor.panel(title).locator(".contourlayer .contour")).to_be_visible()

    page.get_by_role("slider").last.press("End")
    visitor.panel("Realisation 3").wait_for()
    visitor.settle()
    page.get_by_role("slider").first.press("Home")
    visitor.panel("on 30 samples").wait_for()
    visitor.settle()

    visitor.show_tab("Optima")
    expect(visitor.panel("Optima against depth")).to_contain_text("Unresolved")
    medians = visitor.panel("in each fit").locator(".scatterlayer .trace").nth(1).locator(".point")
    medians.first.scroll_into_view_if_needed()
    medians.first.click(force=True)
    visitor.settle()
    expect(page.get_by_role("slider").last).to_have_attribute("aria-valuenow", "0")
    visitor.settle()

    visitor.show_tab("Metrics")
    expect(visitor.panel("Interior optima")).to_contain_text("Truth")
    page.get_by_text("Funnels", exact=True).click()
    visitor.settle()
    expect(visitor.panel("Global strength")).to_contain_text("GP mean")
