"""The results under the form, drawn again when the view changes or more tasks are done."""

import re
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, html
from dash.development.base_component import Component
from pydantic import ValidationError

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures import catalogue, reproduce
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import STUDIES
from gpl_dashboard.studies.local_input import tables_in
from gpl_dashboard.studies.result import Result
from gpl_dashboard.web import controls, downloads, links, panels
from gpl_dashboard.web.routing import page_name

_EXPORT_TAB = "export"
_WARNINGS_SHOWN = 3


def register(app: Dash, runs: Runs) -> None:
    app.clientside_callback(
        ClientsideFunction("gpl", "redrawWhenBehind"),
        Input("run-progress", "data"),
        Input("drawn", "data"),
        Input("drawing", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("results", "children"),
        Output("drawn", "data"),
        Input("address", "data"),
        Input("view", "data"),
        Input("dark", "data"),
        Input("redraw", "data"),
        running=[(Output("drawing", "data"), True, False)],
        prevent_initial_call=True,
    )
    def draw(
        address: dict[str, Any], view: str | None, dark: bool, _: object
    ) -> tuple[Component | None, dict[str, Any] | None]:
        study, run_id = page_name(address), address.get("run")
        status = runs.status(run_id) if run_id else None
        if study not in STUDIES:
            return None, None
        if not run_id or status is None or status.study != study:
            return _empty("No results yet", "Press Run, or try one of the examples."), None
        finished = status.state == "finished"
        drawn = {"id": run_id, "done": status.done, "finished": finished}
        try:
            result = runs.result(run_id)
            if result.ready:
                return _results(result, run_id, view, dark=dark, finished=finished), drawn
        except InputError as error:
            return html.P(str(error), className="note bad"), drawn
        return _empty("No results yet", "Plots appear here as soon as there are any."), drawn


def _empty(title: str, advice: str) -> Component:
    return html.Div([html.Strong(title), advice], className="empty")


def _results(
    result: Result[Any], run_id: str, view_text: str | None, *, dark: bool, finished: bool
) -> Component:
    warnings = result.warnings()
    try:
        view = links.decode_object(view_text)
        catalogue.view_type(result.spec.study).model_validate(view)
    except (InputError, ValidationError):
        view = {}
        warnings = ["The view in this link is broken, so the default one is shown.", *warnings]
    tabs = catalogue.tabs(result, view)
    labels = {tab.key: tab.label for tab in tabs} | {_EXPORT_TAB: "Export"}
    shown = view["tab"] if view.get("tab") in labels else tabs[0].key
    if shown == _EXPORT_TAB:
        body = [downloads.layout(result, run_id)]
    else:
        tab = next(tab for tab in tabs if tab.key == shown)
        setting = panels.Setting(run_id, view | {"tab": shown}, dark)
        body = [
            controls.layout(tab.controls, owner="tab"),
            html.Div([panels.layout(panel, setting) for panel in tab.panels()], className="panels"),
        ]
    summary = result.summary()
    if not finished:
        summary = [f"So far: {summary[0]}", *summary[1:]]
    return html.Div(
        [
            html.Div([html.P(line) for line in summary], className="headline"),
            _warnings(warnings),
            controls.tab_bar(labels, shown),
            html.Div(body),
            _reproduce(result),
        ],
        className="finished" if finished else "",
    )


def _warnings(warnings: list[str]) -> Component:
    notes: list[Component] = [html.P(text, className="note caution") for text in warnings]
    if folded := notes[_WARNINGS_SHOWN:]:
        more = html.Details([html.Summary(f"{len(folded)} more"), *folded])
        notes = [*notes[:_WARNINGS_SHOWN], more]
    return html.Div(notes)


def _with_whole_options(text: str) -> list[Any]:
    """A browser would break a line between an option's hyphens."""
    parts = re.split(r"(--[a-z-]+)", text)
    return [html.Span(part) if at % 2 else part for at, part in enumerate(parts)]


def _reproduce(result: Result[Any]) -> Component:
    snippets = [
        html.Div(
            [
                html.Pre(_with_whole_options(text)),
                dmc.CopyButton(
                    "Copy",
                    value=text,
                    copiedChildren="Copied",
                    size="compact-xs",
                    variant="default",
                ),
            ],
            className="snippet",
        )
        for text in (reproduce.command(result.spec), reproduce.python(result.spec))
    ]
    uses_example = TableFile.example() in (table.file for table in tables_in(result.spec))
    needs = html.P(["Both read ", downloads.example_link(), "."], className="reading")
    return html.Section(
        [
            html.Header(html.H2("The same numbers from the command line, or from Python")),
            *[needs] * uses_example,
            html.Div(snippets, className="snippets"),
        ],
        className="card panel reproduce",
    )
