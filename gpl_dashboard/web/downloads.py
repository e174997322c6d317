"""Files to take away, and the tab that lists them."""

import io
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

import flask
from dash import Dash, html
from dash.development.base_component import Component
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest, NotFound

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures import catalogue, exports
from gpl_dashboard.figures.panels import Table
from gpl_dashboard.problems.tables.uploads import EXAMPLE_NAME, example_content
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.result import Result
from gpl_dashboard.web import links

_ARCHIVE = "everything.zip"
_GROUPS = (
    (
        "The whole study",
        "The report is one page that opens offline, with the settings, versions and citations.",
        (".html", ".json", ".zip"),
    ),
    ("Tables as CSV", "Numbers at full precision, for spreadsheets and scripts.", (".csv",)),
    ("Tables as LaTeX", "Rounded for print. They need the booktabs package.", (".tex",)),
    ("Networks as GraphML", "For NetworkX, igraph and Gephi.", (".graphml",)),
)


def table_link(run_id: str, name: str, view: Mapping[str, Any]) -> str:
    query = urlencode({"view": json.dumps(view)})
    return f"{links.prefix()}tables/{run_id}/{quote(name)}?{query}"


def example_link() -> Component:
    return html.A(EXAMPLE_NAME, href=f"{links.prefix()}files/{EXAMPLE_NAME}")


def layout(result: Result[Any], run_id: str) -> Component:
    names = [*exports.files(result), _ARCHIVE]
    cards = []
    for title, reading, endings in _GROUPS:
        items = [
            html.Li(html.A(name, href=f"{links.prefix()}files/{run_id}/{name}"))
            for name in names
            if name.endswith(endings)
        ]
        if items:
            parts = [
                html.Header(html.H2(title)),
                html.P(reading, className="reading"),
                html.Ul(items, className="files"),
            ]
            cards.append(html.Section(parts, className="card panel half"))
    pictures = html.P("Each plot has SVG and PNG buttons beside its title.", className="note full")
    return html.Div([*cards, pictures], className="panels")


def register(app: Dash, runs: Runs) -> None:
    def result_of(run_id: str) -> Result[Any]:
        if runs.status(run_id) is None or not (result := runs.result(run_id)).ready:
            raise NotFound("This run has no results on this server.")
        return result

    def send(result: Result[Any], name: str, content: bytes) -> flask.Response:
        name = f"{result.spec.study}-{name}"
        return flask.send_file(io.BytesIO(content), as_attachment=True, download_name=name)

    @app.server.get(f"{links.prefix()}files/{EXAMPLE_NAME}")
    def example_table() -> flask.Response:
        content = io.BytesIO(example_content())
        return flask.send_file(content, as_attachment=True, download_name=EXAMPLE_NAME)

    @app.server.get(f"{links.prefix()}files/<run_id>/<name>")
    def study_file(run_id: str, name: str) -> flask.Response:
        result = result_of(run_id)
        files = exports.files(result) | {_ARCHIVE: lambda: exports.archive(result)}
        if name not in files:
            raise NotFound("This run has no such file.")
        return send(result, name, files[name]())

    @app.server.get(f"{links.prefix()}tables/<run_id>/<key>.<any(csv, tex):ending>")
    def shown_table(run_id: str, key: str, ending: str) -> flask.Response:
        result = result_of(run_id)
        try:
            view = links.decode_object(flask.request.args.get("view"))
            tabs = catalogue.tabs(result, view)
        except (InputError, ValidationError):
            raise BadRequest("The view in this link is broken.") from None
        for panel in (
            panel for tab in tabs if tab.key == view.get("tab") for panel in tab.panels()
        ):
            if isinstance(panel, Table) and panel.key == key:
                # Scripts read the CSV, and people the LaTeX.
                content = exports.TABLE_FORMATS[ending](
                    panel.headed if ending == "tex" else panel.rows
                )
                return send(result, f"{exports.file_stem(key)}.{ending}", content)
        raise NotFound("This run has no such table.")
