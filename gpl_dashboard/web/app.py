"""The app factory."""

import dash
from dash import Dash

from gpl_dashboard.asset_folder import ASSETS
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.web import (
    downloads,
    form,
    launch,
    links,
    panels,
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
    app = Dash(
        __name__,
        title="GPL Dashboard",
        update_title=None,
        assets_folder=str(ASSETS),
        url_base_pathname=links.prefix(),
        index_string=shell.index_page(),
        compress=True,
        suppress_callback_exceptions=True,
    )
    app.layout = shell.layout()
    for module in (routing, form, launch, status, results, downloads, runs_page, transfers):
        module.register(app, runs)
    for widget in (shell, panels, picker, table_editor):
        widget.register(app)
    register_follower(app, runs)
    protect(app)
    return app
