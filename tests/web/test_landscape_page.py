from playwright.sync_api import expect


def test_plot_table_and_details_follow_one_selection(visitor):
    page = visitor.run("landscape", problem="levy", starts=2000)
    expect(page.locator("#results")).to_contain_text("40 interior and 8 on the boundary")

    page.locator('.ag-row[row-index="4"] .ag-cell').first.click()
    expect(visitor.panel("Optimum 5")).to_contain_text("Edges out")
    visitor.settle()

    # The global optimum is drawn last but for the ring around the selected one.
    best = visitor.panel("Local optima network").locator(".scatterlayer .trace").nth(-2)
    best.locator(".point").click(force=True)
    expect(visitor.panel("Optimum 1")).to_contain_text("global, interior")

    page.get_by_role("slider").press("End")
    expect(visitor.panel("Local optima network")).to_contain_text("47 shallower optima are hidden")

    page.get_by_text("Basins", exact=True).click()
    expect(visitor.panel("Local optima network").locator(".heatmaplayer image")).to_be_visible()
    visitor.show_tab("Metrics")
    expect(page.get_by_title("Sinks: optima with no move to a better one")).to_contain_text("1")


def test_higher_dimensions_get_slices_and_repeats_get_boxes(visitor):
    settings = {"dim": 3, "starts": 100, "escapes": 10, "repeats": 2, "start_counts": "10,50"}
    visitor.run("landscape", problem="styblinski-tang", **settings)
    expect(visitor.panel("Local optima network")).to_contain_text("A projection")
    visitor.show_tab("Slices")
    expect(visitor.panel("Along x3").locator(".js-line")).to_be_visible()
    visitor.show_tab("Enough starts?")
    expect(visitor.panel("Global basin").locator("path.box")).to_have_count(2)
