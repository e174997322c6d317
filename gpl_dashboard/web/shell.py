"""The frame that every page is shown in."""

import logging
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, State, dcc, html, set_props
from dash.development.base_component import Component

from gpl_dashboard.studies.catalogue import STUDIES
from gpl_dashboard.web import links, status
from gpl_dashboard.web.manager import follower_components

_BLUES = [
    *("#e6f1fa", "#cfe4f5", "#a5cdee", "#74bdf0", "#56a6e0"),
    *("#2f8ace", "#1568a3", "#125a8e", "#0f4c78", "#0b3a5c"),
]
_DARKS = [
    *("#e2e6ed", "#c3cad4", "#a3adbb", "#7b8594", "#434b58"),
    *("#353c48", "#262b34", "#1d2128", "#191c22", "#14171c"),
]
_THEME: Any = {
    "colors": {"blue": _BLUES, "dark": _DARKS},
    "primaryShade": 6,
    "fontFamily": "var(--font)",
    "defaultRadius": 6,
}
# The link's parts, and the run that the page follows and draws.
_STORES = ("address", "view", "goto", "run-id", "run-attach", "run-progress", "redraw", "drawn")
_FAULT = (
    "The server met an unexpected error, so this page may be out of date. Nothing stored is lost. "
    "The details are in the server's log."
)

logger = logging.getLogger(__name__)


def report_fault(error: Exception) -> None:
    """Dash would leave the page as it was, without a word."""
    logger.error("A page could not be drawn", exc_info=error)
    set_props("fault", {"hidden": False})


def layout() -> Component:
    logo = html.Img(src=f"{links.prefix()}assets/icons/logo.svg", alt="", width=26, height=26)
    navigation = [
        dcc.Link([logo, "GPL Dashboard"], href=links.prefix(), className="brand"),
        *(dcc.Link(page.title(), href=links.prefix() + page) for page in (*STUDIES, "runs")),
        dmc.ColorSchemeToggle(
            id="theme",
            className="theme-toggle",
            lightIcon=html.Span(className="theme-icon sun"),
            darkIcon=html.Span(className="theme-icon moon"),
            variant="default",
            **{"aria-label": "Switch between light and dark"},
        ),
    ]
    fault = html.P(_FAULT, id="fault", className="note bad", role="alert", hidden=True)
    return dmc.MantineProvider(
        [
            dcc.Location(id="url", refresh=False),
            *(dcc.Store(id=name) for name in _STORES),
            dcc.Store(id="drawing", data=False),
            dcc.Store(id="dark", data=False),
            html.Div(follower_components()),
            html.Header(html.Nav(navigation), className="top-bar"),
            html.Main([fault, html.Div(id="page"), status.layout(), html.Div(id="results")]),
        ],
        theme=_THEME,
        defaultColorScheme="auto",
    )


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("gpl", "followTheme"),
        Input("theme", "computedColorScheme"),
        State("dark", "data"),
    )
