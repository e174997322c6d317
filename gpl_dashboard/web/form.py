"""A study's form, made from its spec."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.studies.local_input import TABLE_FIELDS, takes_tables
from gpl_dashboard.studies.settings import settings_of
from gpl_dashboard.studies.spec import Spec, SpecError, nothing_chosen
from gpl_dashboard.web import fields, launch, table_editor

_FIELDS = (({"setting": ALL}, "value"), ({"flag": ALL}, "checked"), ("table-choices", "data"))
# The controls themselves, since any copy of them lags behind the user's last change.
_FORM = [State(*part) for part in (("study", "data"), *_FIELDS, *table_editor.CONTROLS)]


def layout(kind: type[Spec], values: Mapping[str, Any], *, folded: bool) -> Component:
    settings = [setting for setting in settings_of(kind) if setting.name not in TABLE_FIELDS]
    main = sorted((s for s in settings if not s.advanced), key=lambda s: s.name != kind.subject)
    advanced = [setting for setting in settings if setting.advanced]
    run = html.Div(
        [dmc.Button("Run", id="run"), html.Span(id="estimate", role="status")], className="run"
    )
    more = [fields.layout(setting, values) for setting in advanced]
    paper = dmc.Button(
        "Use the paper’s settings",
        id="paper",
        variant="default",
        size="xs",
        mt="sm",
        display="none" if kind.paper_settings({}) is None else "block",
    )
    folded_settings = html.Details(
        [html.Summary("More settings"), html.Div(more, className="fields"), paper],
        id="more-settings",
        hidden=not more,
    )
    row = html.Div([*(fields.layout(setting, values) for setting in main), run], className="fields")
    tables = _tables(kind, values, folded=folded)
    folds = [folded_settings, launch.examples(kind, folded=folded or bool(values))]
    if kind.subject == "table":
        parts = [tables, row, html.Div(folds, className="folds")]
    else:
        parts = [row, html.Div([tables, *folds], className="folds")]
    stores = [
        dcc.Store(id="form-paused"),
        dcc.Store(id="run-pressed"),
        dcc.Store("study", data=kind.study),
    ]
    return html.Section([*parts, *stores], className="card form")


def _tables(kind: type[Spec], values: Mapping[str, Any], *, folded: bool) -> Component:
    error = html.P(id="table-error", className="field-error", role="alert")
    if not takes_tables(kind):
        return html.Div([dcc.Store(id="table-choices", data=[]), error], hidden=True)
    multiple = "tables" in kind.model_fields
    chosen = [values["table"]] if "table" in values else values.get("tables", [])
    names = ", ".join(table["file"]["name"] for table in chosen)
    title = "Your own tables" if multiple else "Your table"
    editor = html.Details(
        [
            html.Summary(f"{title}: {names}" if names and folded else title),
            table_editor.layout(chosen, multiple=multiple),
        ],
        open=not folded and (bool(chosen) or not multiple),
    )
    return html.Div([editor, error], className="tables")


def _given(kind: type[Spec]) -> dict[str, Any]:
    """Within a callback that has `_FORM`, the settings in it. An empty field means its default."""
    _, settings, flags, chosen, *controls = ctx.states_list
    given = {
        name: field["value"]
        for field in (*settings, *flags)
        for name in field["id"].values()
        if field.get("value") not in (None, "", [])
    }
    if tables := table_editor.as_shown(chosen["value"], *controls):
        given |= {"table": tables[0]} if kind.subject == "table" else {"tables": tables}
    return given


def _validated(kind: type[Spec], *, insist: bool) -> Spec | None:
    """Put each message beside its field. A form not yet filled in is no fault, unless `insist`."""
    given = _given(kind)
    spec, messages = None, {}
    if given.keys() & {kind.subject, "tables"}:
        try:
            spec = kind.build(given)
        except SpecError as error:
            messages = error.messages
    elif insist:
        messages = {kind.subject: nothing_chosen(kind.subject)}
    for setting in settings_of(kind):
        if setting.name not in TABLE_FIELDS:
            set_props(fields.field_id(setting), {"error": messages.get(setting.name)})
            if setting.advanced and setting.name in messages:
                set_props("more-settings", {"open": True})
    set_props("table-error", {"children": messages.get("table") or messages.get("tables")})
    return spec


def _duration(seconds: float) -> str:
    if seconds < 3:
        return "A second or two"
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"About {round(seconds / size)} {unit}"
    return f"About {round(seconds if seconds < 15 else 5 * round(seconds / 5))} s"


def register(app: Dash, runs: Runs) -> None:
    app.clientside_callback(
        ClientsideFunction("gpl", "awaitPause"),
        Output("form-paused", "data"),
        *(Input(*field) for field in _FIELDS),
    )

    @app.callback(
        Output("estimate", "children"),
        Input("form-paused", "data"),
        *_FORM,
        prevent_initial_call=True,
    )
    def check(_: int, study: str, *__: Any) -> str:
        spec = _validated(spec_type(study), insist=False)
        try:
            return _duration(runs.estimate(spec)) if spec else ""
        except InputError:
            # Pressing Run gives the reason.
            return ""

    app.clientside_callback(
        ClientsideFunction("gpl", "afterFields"),
        Output("run-pressed", "data"),
        Input("run", "n_clicks"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("run", "loading"),
        Input("run-pressed", "data"),
        *_FORM,
        prevent_initial_call=True,
    )
    def run(_: int, study: str, *__: Any) -> bool:
        if spec := _validated(spec_type(study), insist=True):
            launch.start(runs, spec)
        return False

    @app.callback(
        Output("paper", "loading"),
        Input("paper", "n_clicks"),
        *_FORM,
        prevent_initial_call=True,
    )
    def use_paper_settings(_: int, study: str, *__: Any) -> bool:
        kind = spec_type(study)
        given = _given(kind)
        paper = kind.paper_settings(given) or {}
        for setting in settings_of(kind):
            chosen_already = setting.name in (kind.subject, "dim") and setting.name in given
            if setting.name in paper and not chosen_already:
                set_props(fields.field_id(setting), fields.holding(setting, paper[setting.name]))
        return False
