"""A table as a sortable grid."""

from string import ascii_uppercase, digits
from typing import Any

import dash_ag_grid as dag
from dash import html
from dash.development.base_component import Component

from gpl_dashboard.figures.panels import Table
from gpl_dashboard.figures.table_text import as_text

# Keeps a response small; the CSV has every row.
_MOST_CELLS = 30_000
_ROWS_WITHOUT_SCROLLING = 12
_ROW_HEIGHT = 30
_HEADER_HEIGHT = 34
_BORDERS = 3
# In pixels. Other characters average 6.7.
_WIDE_CHARACTERS = dict.fromkeys(digits + ascii_uppercase, 8.3) | dict.fromkeys("mwMW%", 12.0)


def layout(table: Table) -> list[Component]:
    if table.rows.empty:
        return [html.P("This table has no rows.", className="muted")]
    rows = table.rows.head(_MOST_CELLS // max(table.rows.shape[1], 1))
    texts = as_text(rows)
    # Cells show text, and sort by the rank of the value behind it.
    ranks = [
        (values if values.dtype.kind in "biuf" else texts.iloc[:, position]).rank(method="dense")
        for position, (_, values) in enumerate(rows.items())
    ]
    order = zip(*(rank.fillna(len(rows) + 1).astype(int).tolist() for rank in ranks), strict=True)
    data = [
        {"label": label, "text": text, "rank": rank, "chosen": bool(label == table.selected)}
        for label, text, rank in zip(rows.index.tolist(), texts.values.tolist(), order, strict=True)
    ]
    columns = [
        _column(
            position,
            table.heading(name),
            texts.iloc[:, position].tolist(),
            numeric=values.dtype.kind in "iuf",
            definition=table.help.get(str(name)),
        )
        for position, (name, values) in enumerate(rows.items())
    ]
    short = len(rows) <= _ROWS_WITHOUT_SCROLLING
    # Half a row shows that there are more.
    rows_shown = len(rows) if short else _ROWS_WITHOUT_SCROLLING + 0.5
    height = rows_shown * _ROW_HEIGHT + _HEADER_HEIGHT + _BORDERS
    select = [f"selectRow(params, '{table.selects}')"]
    grid = dag.AgGrid(
        id={"grid": table.key},
        rowData=data,
        columnDefs=columns,
        getRowId="'row ' + params.data.label",
        rowClassRules={"chosen": "params.data.chosen"},
        eventListeners={"cellClicked": select, "cellKeyDown": select} if table.selects else {},
        className="selectable" if table.selects else "",
        style={"minHeight" if short else "height": height},
        dashGridOptions={
            "domLayout": "autoHeight" if short else "normal",
            "rowHeight": _ROW_HEIGHT,
            "headerHeight": _HEADER_HEIGHT,
            "tooltipShowDelay": 200,
            "enableCellTextSelection": True,
            "animateRows": False,
            "suppressMovableColumns": True,
        },
    )
    if len(rows) == len(table.rows):
        return [grid]
    left_out = f"The first {len(rows):,} of {len(table.rows):,} rows. The CSV has them all."
    return [grid, html.P(left_out, className="reading")]


def _column(
    position: int, name: str, texts: list[str], *, numeric: bool, definition: str | None
) -> dict[str, Any]:
    width = _least_width(name, texts)
    return {
        "colId": str(position),
        "headerName": name,
        "headerTooltip": definition,
        "valueGetter": {"function": f"params.data.rank[{position}]"},
        "valueFormatter": {"function": f"params.data.text[{position}]"},
        "type": "rightAligned" if numeric else None,
        "cellDataType": False,
        "wrapHeaderText": True,
        "autoHeaderHeight": True,
        "flex": 1,
        "minWidth": width,
        # The grid first draws the columns that fit at this width, and the others in a second pass.
        "initialWidth": width,
    }


def _least_width(name: str, texts: list[str]) -> int:
    widths = (sum(_WIDE_CHARACTERS.get(letter, 6.7) for letter in text) for text in set(texts))
    # A heading needs room for its sorting arrow.
    heading = 7.4 * max(map(len, name.split()), default=0) + 6
    return min(round(max([heading, *widths])) + 34, 900)
