"""The bar that shows a run's progress, with Cancel and Resume."""

from collections.abc import Iterator
from contextlib import contextmanager

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, html, set_props
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import Runs


def layout() -> Component:
    return html.Div(
        [
            html.P(id="status-text", role="status"),
            html.Progress(id="status-bar", max=1, title="Progress"),
            dmc.Button("Cancel", id="cancel", variant="default", size="xs"),
            dmc.Button("Resume", id="resume", size="xs"),
        ],
        id="status",
        hidden=True,
    )


@contextmanager
def _saying_why_not() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        set_props("status-text", {"children": str(error)})


def register(app: Dash, runs: Runs) -> None:
    app.clientside_callback(
        ClientsideFunction("gpl", "showStatus"),
        Output("status", "hidden"),
        Output("status", "className"),
        Output("status-text", "children"),
        Output("status-bar", "value"),
        Output("status-bar", "hidden"),
        Output("cancel", "display"),
        Output("resume", "display"),
        Input("run-progress", "data"),
        Input("run-id", "data"),
        prevent_initial_call=True,
    )

    @app.callback(Input("cancel", "n_clicks"), State("run-id", "data"), prevent_initial_call=True)
    def cancel(_: int, run_id: str) -> None:
        with _saying_why_not():
            runs.cancel(run_id)

    @app.callback(Input("resume", "n_clicks"), State("run-id", "data"), prevent_initial_call=True)
    def resume(_: int, run_id: str) -> None:
        with _saying_why_not():
            runs.resume(run_id)
            set_props("goto", {"data": {"attach": True}})
