"""The app factory."""

import dash
from dash import Dash
from flask_compress import Compress

from gpl_dashboard.asset_folder import ASSETS
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.web import (
    controls,
    downloads,
    form,
    launch,
    links,
    page_source,
    picker,
    results,
    routing,
    runs_page,
    shell,
    status,
    table_editor,
    transfers,
)
from gpl_dashboard.web.access import protect
from gpl_dashboard.web.manager import register_follower


def create_app(runs: Runs | None = None) -> Dash:
    runs = runs or Runs()
    runs.warm()
    # Mantine 3 renders nothing under Dash's default React 18.
    dash._dash_renderer._set_react_version("19.2.4")
    app = page_source.App(
        __name__,
        title="GPL Dashboard",
        update_title=None,
        assets_folder=str(ASSETS),
        url_base_pathname=links.prefix(),
        assets_ignore=page_source.INLINED,
        on_error=shell.report_fault,
        suppress_callback_exceptions=True,
    )
    # Dash's own `compress` allows only gzip, which takes a fifth of a second over Plotly.
    Compress(app.server)
    app.layout = shell.layout()
    for module in (routing, form, launch, status, results, downloads, runs_page, transfers):
        module.register(app, runs)
    for widget in (shell, controls, picker, table_editor):
        widget.register(app)
    register_follower(app, runs)
    protect(app)
    return app
