"""Redraw the gallery's pictures and the README's screenshot: python -m docs.take_pictures"""

import base64
import tempfile

from gpl_dashboard.web.home import GALLERY
from tests.browsing import ROOT, Visitor, chromium, gunicorn

# The tab and the plot, where the very first would say little or repeat another picture.
PICTURED = {
    ("uncertainty", "schwefel"): ("Optima", 0),
    ("uncertainty", "paper"): ("Landscapes", 1),
    ("analyse", "coating"): ("Optima", 0),
}
# A plot without the lettering that would be too small to read.
THUMBNAIL = """async (plot) => {
  const layout = { ...plot.layout, showlegend: false, annotations: [] };
  layout.margin = { l: 6, r: 6, t: 6, b: 6 };
  for (const axis of ["xaxis", "yaxis"]) layout[axis] = { ...layout[axis], visible: false };
  const data = plot.data.map((trace) => ({
    ...trace, showscale: false, text: null, marker: { ...trace.marker, showscale: false },
  }));
  const image = await Plotly.toImage({ data, layout }, { format: "webp", width: 540, height: 360 });
  return image.split(",")[1];
}"""


def main():
    gallery = ROOT / "assets/gallery"
    gallery.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        gunicorn(folder) as address,
        chromium() as browser,
    ):
        for position, (study, key) in enumerate(GALLERY):
            for theme in ("light", "dark"):
                visitor = Visitor(browser, address, theme=theme, height=1240)
                visitor.open("/").locator(".gallery button").nth(position).click()
                visitor.wait_for_result()
                tab, number = PICTURED.get((study, key), (visitor.tabs()[0], 0))
                visitor.show_tab(tab)
                plot = visitor.page.locator(".js-plotly-plot").nth(number)
                picture = plot.evaluate(THUMBNAIL)
                (gallery / f"{study}-{key}-{theme}.webp").write_bytes(base64.b64decode(picture))
                if (position, theme) == (0, "light"):
                    visitor.page.screenshot(path=ROOT / "docs/screenshot.png")
                visitor.context.close()


if __name__ == "__main__":
    main()
