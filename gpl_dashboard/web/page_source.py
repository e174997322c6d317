"""The HTML that loads the app, with only the scripts that its first screen needs."""

import re
from importlib.metadata import version
from typing import Any

from dash import Dash
from dash.fingerprint import build_fingerprint

from gpl_dashboard.asset_folder import ASSETS
from gpl_dashboard.web import links

# The one asset that is written into the page, and so must not be loaded as well.
INLINED = "libraries.js"
# Dash's polyfills replace fast built-in functions in every browser, and nothing uses its table.
_UNUSED = re.compile(r'<script src="[^"]*/(deps/polyfill@|dash_table/)[^"]*"></script>')
_GRID = re.compile(r'<script src="([^"]*/dash_ag_grid/[^"]*)"></script>')


class App(Dash):
    def interpolate_index(self, *_: Any, **parts: Any) -> str:
        before, grid, after = _GRID.split(_UNUSED.sub("", parts["scripts"]))
        # With a version in its name, browsers keep it.
        plotly = build_fingerprint("plotly/package_data/plotly.min.js", version("plotly"), 0)
        return f"""<!DOCTYPE html>
<html lang="en-GB">
<head>
{parts["metas"]}
<title>{parts["title"]}</title>
<script data-plotly="{links.prefix()}_dash-component-suites/{plotly}" data-grid="{grid}">
{(ASSETS / INLINED).read_text(encoding="utf-8")}</script>
<link rel="icon" href="{links.prefix()}assets/icons/logo.svg">
{parts["css"]}
</head>
<body>
{parts["app_entry"]}
<footer>{parts["config"]}{before}{after}{parts["renderer"]}</footer>
</body>
</html>"""
