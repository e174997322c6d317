"""The searchable, grouped picker of problems, with a small picture of each."""

from functools import cache
from typing import Any

import dash_mantine_components as dmc
import flask
from dash import Dash, html
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures.thumbnail import thumbnail
from gpl_dashboard.problems.catalogue import entries, resolve
from gpl_dashboard.problems.definition import describe_dims
from gpl_dashboard.web import links


def layout(multiple: bool, shared: dict[str, Any]) -> Component:
    groups, about = _options()
    options = {"about": about, "previews": f"{links.prefix()}preview"}
    shared = shared | {
        "data": groups,
        "placeholder": "Search, or type bbob:1-24:1 or formula:x1^2+sin(x2)",
        "renderOption": {"function": "problemOption", "options": options},
        "filter": {"function": "matchingProblems", "options": options},
        "maxDropdownHeight": 400,
        "comboboxProps": {"shadow": "md"},
    }
    # Formulas hold commas, so only Enter ends a name.
    widget = dmc.TagsInput(splitChars=[], **shared) if multiple else dmc.Autocomplete(**shared)
    source: dict[str, Any] = {"data-previews": options["previews"]}
    preview = html.Div(id="picker-preview", className="picker-preview", **source)
    return html.Div([preview, widget], className="picker")


@cache
def _options() -> tuple[list[dict[str, Any]], dict[str, list[str]]]:
    groups: dict[str, list[str]] = {}
    for entry in entries():
        groups.setdefault(entry.group, []).append(entry.name)
    about = {
        entry.name: [entry.label, f"{entry.description} {describe_dims(entry.dims)}."]
        for entry in entries()
    }
    return [{"group": group, "items": names} for group, names in groups.items()], about


def register(app: Dash) -> None:
    @app.server.get(f"{links.prefix()}preview")
    def preview() -> flask.Response:
        query = flask.request.args
        try:
            problems = resolve([query.get("name", "")], bounds=query.get("bounds"))
            picture = thumbnail(problems[len(problems) // 2])
        except InputError:
            # A name that is still being typed has no picture yet.
            picture = thumbnail(None)
        headers = {"Cache-Control": "private, max-age=86400"}
        return flask.Response(picture, mimetype="image/svg+xml", headers=headers)
