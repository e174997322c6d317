"""From the address to the page."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import STUDIES
from gpl_dashboard.web import home, links, runs_page, study_page


def page_name(address: dict[str, Any]) -> str:
    return f"{address['path']}/".removeprefix(links.prefix()).strip("/")


def register(app: Dash, runs: Runs) -> None:
    app.clientside_callback(
        ClientsideFunction("gpl", "readAddress"),
        Output("address", "data"),
        Output("view", "data"),
        Output("run-id", "data"),
        Output("dark", "data"),
        Input("url", "href"),
        State("address", "data"),
        State("view", "data"),
    )
    app.clientside_callback(
        ClientsideFunction("gpl", "goto"), Input("goto", "data"), prevent_initial_call=True
    )

    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def show_page(address: dict[str, Any]) -> Component:
        name = page_name(address)
        if name in STUDIES:
            return study_page.layout(runs, name, address.get("run"), address.get("spec"))
        if name == "runs":
            return runs_page.layout(runs)
        if not name:
            return home.layout()
        back = dcc.Link("Go to the home page", href=links.prefix())
        return html.Div([html.Strong("There is no such page"), back], className="empty")
