"""One chosen table, with the controls that correct how it is read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import html
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.figures import panels
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.loading import load
from gpl_dashboard.problems.tables.preview import POOLED, ColumnPreview, preview
from gpl_dashboard.problems.tables.table import read_table
from gpl_dashboard.problems.tables.workbooks import SheetNeeded
from gpl_dashboard.studies.task import fingerprint
from gpl_dashboard.web import grid

# The column of a control that belongs to the table as a whole.
WHOLE = -1
_FIRST_ROWS = 5
_HEADINGS = ("Column", "Role", "Lower bound", "Upper bound", "Log scale", "Whole numbers")
_DECIMALS = {"point": "A point: 1,234.5", "comma": "A comma: 1.234,5"}


def owner_of(choice: TableChoice, number: int) -> str:
    """Ties controls to their file and sheet, so that nothing set for one reaches the next."""
    return f"{number}-{fingerprint([choice.file.digest, choice.sheet])[:12]}"


def _control(owner: str, column: int, key: str, kind: str = "choose") -> dict[str, Any]:
    return {kind: key, "table": owner, "column": column}


def layout(choice: TableChoice, number: int) -> Component:
    owner = owner_of(choice, number)
    control = partial(_control, owner, WHOLE)

    def select(key: str, label: str, data: Any, value: str | None) -> Component:
        widget = dmc.Select(
            id=control(key),
            label=label,
            data=data,
            value=value,
            allowDeselect=False,
            placeholder="Choose",
        )
        return html.Div(widget, className="table-select")

    columns, sheets, body = [], [], []
    needs_decimal = choice.decimal is not None
    try:
        table = read_table(choice.file, choice.sheet, choice.decimal)
        columns, sheets = preview(choice), list(table.sheets)
        first = pd.DataFrame({column.name: column.cells[:_FIRST_ROWS] for column in table.columns})
        rows = grid.layout(panels.Table(f"first-rows-{owner}", "", "", first))
        caption = html.P("The first rows, as read", className="reading")
        body = [
            html.Div(
                [_columns(columns, owner), html.Div([caption, *rows])], className="table-preview"
            ),
            *_status(choice),
        ]
    except InputError as error:
        sheets = error.sheets if isinstance(error, SheetNeeded) else []
        needs_decimal |= error.field == "decimal"
        body = [html.P(str(error), className="note caution")]

    top = []
    if len(sheets) > 1:
        top.append(select("sheet", "Sheet", sheets, choice.sheet))
    if needs_decimal:
        marks = [{"value": value, "label": label} for value, label in _DECIMALS.items()]
        top.append(select("decimal", "Decimal mark", marks, choice.decimal))
    if columns:
        objective = next(c.name for c in columns if c.settings["role"] == "objective")
        names = [c.name for c in columns if c.numeric or c.name == objective]
        radios = [dmc.Radio(label=word.title(), value=word) for word in ("minimise", "maximise")]
        top += [
            select("objective", "Objective", names, objective),
            dmc.RadioGroup(
                dmc.Group(radios, h=36),
                id=control("direction"),
                label="Direction",
                value=choice.direction,
            ),
        ]
    remove = dmc.Button("Remove", id={"remove-table": owner}, variant="subtle", size="compact-sm")
    return html.Div(
        [
            html.Header([html.Strong(choice.file.name), remove]),
            html.Div(top, className="fields"),
            *body,
        ],
        className="table-card",
        id=f"table-card-{owner}",
    )


def _status(choice: TableChoice) -> list[Component]:
    try:
        dataset = load(choice)
    except InputError:
        # The form shows the message.
        return []
    size = f"{len(dataset.rows):,} rows, {len(dataset.designs):,} distinct designs."
    return [html.P(" ".join([size, *dataset.notes]), className="reading", role="status")]


def _columns(columns: list[ColumnPreview], owner: str) -> Component:
    head = html.Tr([html.Th(heading, scope="col") for heading in _HEADINGS])
    rows = [_row(column, partial(_control, owner, at)) for at, column in enumerate(columns)]
    return html.Div(html.Table([html.Thead(head), html.Tbody(rows)]), className="table-columns")


def _row(column: ColumnPreview, control: Callable[..., dict[str, Any]]) -> Component:
    settings = column.settings

    def named(what: str) -> dict[str, Any]:
        return {"aria-label": f"{what} of {column.name}", "size": "xs"}

    def select(key: str, data: list[dict[str, str]]) -> Component:
        shown = {"data": data, "value": settings[key], "placeholder": "Choose which rows to study"}
        return dmc.Select(id=control(key), allowDeselect=False, **shown, **named(key.title()))

    role: Any = html.Span(settings["role"].title(), className=f"role {settings['role']}")
    if len(column.roles) > 1:
        role = select("role", [{"value": each, "label": each.title()} for each in column.roles])
    if settings["role"] == "input":
        ends = zip(("lower", "upper"), column.span or (0, 0), strict=True)
        parts = [
            dmc.TextInput(
                id=control(key),
                value=settings[key],
                placeholder=f"{end:.6g}",
                debounce=True,
                **named(f"{key.title()} bound"),
            )
            for key, end in ends
        ]
        parts += [
            dmc.Checkbox(id=control(key, "tick"), checked=settings[key], **named(label))
            for key, label in (("log", "Log scale"), ("integer", "Whole numbers"))
        ]
        cells = [html.Td(part) for part in parts]
    elif settings["role"] == "category":
        values = [{"value": v, "label": f"{v} ({n:,} rows)"} for v, n in column.sizes.items()]
        values += [{"value": POOLED, "label": "All, pooled as one problem"}] * (
            "ignore" not in column.roles
        )
        cells = [html.Td(select("value", values), colSpan=2), html.Td(colSpan=2)]
    else:
        span = "{:.6g} to {:.6g}".format(*column.span) if column.span else ""
        text = column.reason[:1].upper() + column.reason[1:] or span
        cells = [html.Td(text, colSpan=4, className="muted")]
    return html.Tr([html.Th(column.name, scope="row"), html.Td(role), *cells])
