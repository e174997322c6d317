"""Getting tables in. The store `table-choices` holds what was chosen, and the cards show it."""

import base64
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update, set_props
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables import limits
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.loading import columns_for
from gpl_dashboard.problems.tables.preview import corrected, with_objective
from gpl_dashboard.web import table_card

_MEGABYTES = limits.MAX_BYTES // 10**6
CONTROLS = (
    ({"choose": ALL, "table": ALL, "column": ALL}, "value"),
    ({"tick": ALL, "table": ALL, "column": ALL}, "checked"),
    ({"remove-table": ALL}, "n_clicks"),
)


def layout(value: list[dict[str, Any]], *, multiple: bool) -> Component:
    formats = (
        f"CSV, TSV, XLSX, an Optuna export, or an IOHprofiler or COCO log. Up to {_MEGABYTES} MB, "
        f"{limits.MAX_DESIGNS:,} designs and {limits.MAX_INPUTS} inputs."
    )
    upload = dcc.Upload(
        [html.Strong("Drop a file here, or choose one"), html.Span(formats, className="muted")],
        id="table-upload",
        max_size=limits.MAX_BYTES,
        # The label around it opens the dialog, and names the input for screen readers.
        disable_click=True,
        className="table-drop",
        className_active="table-drop active",
    )
    pasted = dmc.Textarea(
        id="table-text",
        placeholder="Or paste cells from a spreadsheet",
        **{"aria-label": "Pasted table"},
    )
    buttons = [
        dmc.Button("Use pasted cells", id="table-paste", variant="default", size="xs"),
        dmc.Button("Use the example", id="table-example", variant="default", size="xs"),
    ]
    # dcc.Upload drops an oversized file silently, so a script shows this message instead.
    too_large = html.P(
        f"That file is larger than the limit of {_MEGABYTES} MB.",
        className="note bad table-too-large",
        hidden=True,
        role="alert",
    )
    size: dict[str, Any] = {"data-most-bytes": limits.MAX_BYTES}
    return html.Div(
        [
            html.Div([html.Label(upload), pasted, html.Div(buttons)], className="table-sources"),
            too_large,
            html.Div(id="table-message", role="alert"),
            html.Div(_cards(_parsed(value)), id="table-cards"),
            dcc.Store(id="table-choices", data=value),
            dcc.Store(id="table-multiple", data=multiple),
        ],
        className="table-editor",
        **size,
    )


def _cards(choices: list[TableChoice]) -> list[Component]:
    return [table_card.layout(choice, number) for number, choice in enumerate(choices)]


def _parsed(stored: list[Any]) -> list[TableChoice]:
    return [TableChoice.model_validate(each) for each in stored]


def _stored(choices: list[TableChoice]) -> list[dict[str, Any]]:
    return [choice.model_dump(mode="json") for choice in choices]


def _show(choices: list[TableChoice], message: str | None = None) -> None:
    """From within a callback, make these the chosen tables."""
    set_props("table-choices", {"data": _stored(choices)})
    set_props("table-cards", {"children": _cards(choices)})
    set_props("table-message", {"children": message and html.P(message, className="note bad")})


def _proposal(file: TableFile, **reading: Any) -> TableChoice:
    """A fresh choice. It is unfinished if the file needs a sheet or a decimal mark."""
    choice = TableChoice(file=file, **reading)
    try:
        return choice.model_copy(update={"objective": columns_for(choice)[1].name})
    except InputError as error:
        if reading or error.field in ("sheet", "decimal"):
            return choice
        raise InputError(f"Cannot use {file.name}. {error}") from None


def _new_file(upload: str | None, name: str | None, text: str | None) -> TableFile:
    if ctx.triggered_id == "table-example":
        return TableFile.example()
    if ctx.triggered_id == "table-paste":
        return TableFile.from_bytes("pasted table", (text or "").encode(errors="replace"))
    return TableFile.from_bytes(name or "table", base64.b64decode((upload or "").partition(",")[2]))


def _edited(choice: TableChoice, columns: Mapping[int, Mapping[str, Any]]) -> TableChoice:
    whole = columns.get(table_card.WHOLE, {})
    reading = {key: whole.get(key, getattr(choice, key)) for key in ("sheet", "decimal")}
    if any(value != getattr(choice, key) for key, value in reading.items()):
        return _proposal(choice.file, **reading)
    with suppress(InputError):
        choice = corrected(choice, columns)
        if whole.get("objective") not in (None, columns_for(choice)[1].name):
            choice = with_objective(choice, whole["objective"])
    return TableChoice.model_validate(
        dict(choice) | {"direction": whole.get("direction", choice.direction)}
    )


def as_shown(chosen: list[Any], values: Any, ticks: Any, removals: Any) -> list[dict[str, Any]]:
    """The stored choices, corrected by what each of the `CONTROLS` holds now."""
    edits: defaultdict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for control in (*values, *ticks):
        where = control["id"]
        key = where.get("choose") or where["tick"]
        edits[where["table"]][where["column"]][key] = control.get("value")
    removed = {button["id"]["remove-table"] for button in removals if button.get("value")}
    choices = _parsed(chosen)
    owners = [table_card.owner_of(choice, number) for number, choice in enumerate(choices)]
    pairs = zip(choices, owners, strict=True)
    return _stored(
        [_edited(choice, edits[owner]) for choice, owner in pairs if owner not in removed]
    )


def register(app: Dash) -> None:
    busy = [(Output("table-cards", "className"), "busy", "")]

    @app.callback(
        Input("table-upload", "contents"),
        Input("table-paste", "n_clicks"),
        Input("table-example", "n_clicks"),
        State("table-upload", "filename"),
        State("table-text", "value"),
        State("table-choices", "data"),
        State("table-multiple", "data"),
        # Until a new file is read, Run would study the last one.
        running=[*busy, (Output("run", "disabled"), True, False)],
        prevent_initial_call=True,
    )
    def add(
        upload: str | None, _: int, __: int, name: str, text: str, chosen: list[Any], multiple: bool
    ) -> None:
        if not ctx.triggered[0]["value"]:
            return
        kept = _parsed(chosen) if multiple else []
        try:
            file = _new_file(upload, name, text)
            choice = _proposal(file)
            file.store()
        except InputError as error:
            _show(kept, str(error))
        else:
            _show([*kept, choice])
            set_props("table-text", {"value": ""})
        # This frees the browser's copy, and lets the same file be chosen again.
        set_props("table-upload", {"contents": None})

    # Outputs, not set_props: Dash then drops an answer that a later correction has overtaken.
    @app.callback(
        Output("table-choices", "data"),
        Output("table-cards", "children"),
        *(Input(*control) for control in CONTROLS),
        State("table-choices", "data"),
        running=busy,
        prevent_initial_call=True,
    )
    def edit(_: list[Any], __: list[bool], ___: list[int], chosen: list[Any]) -> Any:
        """Redrawn controls call this too, so it acts on what differs and not on what fired."""
        after = as_shown(chosen, *ctx.inputs_list)
        return no_update if after == _stored(_parsed(chosen)) else (after, _cards(_parsed(after)))
