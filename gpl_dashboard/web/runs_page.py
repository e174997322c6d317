"""The Runs page: everything that anyone has run on this server."""

import math
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props
from dash.development.base_component import Component
from rich.filesize import decimal

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.archive import MAX_ARCHIVE_BYTES
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.runs.store import NAME_LENGTH
from gpl_dashboard.web import links, runs_table

_PAGE_ROWS = 20
_REFRESH_MILLISECONDS = 1500


def layout(runs: Runs) -> Component:
    importing: dict[str, Any] = {
        "data-import": f"{links.prefix()}runs/import",
        "data-most-bytes": MAX_ARCHIVE_BYTES,
    }
    labelled: dict[str, Any] = {"aria-label": "Search the runs"}
    limits = (
        f"Up to {runs.settings.max_runs} at a time, with room for {runs.settings.max_queue} to "
        "wait. Everyone on this server sees the same list."
    )
    tools = [
        dmc.TextInput(
            id="runs-search",
            placeholder="Search by name, problem, study or state",
            debounce=200,
            **labelled,
        ),
        html.P(id="runs-disk", className="muted"),
        dmc.Button("Import a run", variant="default", **importing),
    ]
    return html.Div(
        [
            html.Div([html.H1("Runs"), html.P(limits)], className="page-title"),
            html.Div(tools, className="runs-tools"),
            html.P(id="runs-message", role="alert", hidden=True),
            html.Div(id="runs-list"),
            dmc.Pagination(
                id="runs-page", total=1, value=1, hideWithOnePage=True, withControls=False, mt="sm"
            ),
            *_dialogs(),
            *(dcc.Store(id=f"runs-{name}") for name in ("action", "changed", "shown")),
            dcc.Interval(id="runs-tick", interval=_REFRESH_MILLISECONDS),
        ]
    )


def _dialogs() -> list[Component]:
    focused: dict[str, Any] = {"data-autofocus": True}
    close: Any = {"aria-label": "Close"}
    name = dmc.TextInput(
        id="runs-name",
        label="Name",
        # Enter then sends the text with it, where it could otherwise overtake the last keys.
        debounce=True,
        description=f"Up to {NAME_LENGTH} characters. Everyone on this server sees it.",
        **focused,
    )
    save = dmc.Group(dmc.Button("Save", id="runs-save"), justify="flex-end", mt="md")
    choices = [
        dmc.Button("Keep it", id="runs-keep", variant="default", **focused),
        dmc.Button("Delete for everyone", id="runs-delete", color="#b03a00"),
    ]
    warning = [html.P(id="runs-warning"), dmc.Group(choices, justify="flex-end", mt="md")]
    return [
        dmc.Modal([name, save], id="runs-naming", title="Name this run", closeButtonProps=close),
        dmc.Modal(warning, id="runs-deleting", title="Delete this run?", closeButtonProps=close),
    ]


@contextmanager
def _changing() -> Iterator[None]:
    """Show any refusal, and refresh the list at once."""
    try:
        yield
        set_props("runs-message", {"hidden": True})
    except InputError as error:
        set_props(
            "runs-message", {"children": str(error), "className": "note bad", "hidden": False}
        )
    set_props("runs-changed", {"data": time.time()})


def _empty(searching: bool) -> Component:
    if searching:
        return html.Div([html.Strong("No run matches"), "Try fewer words."], className="empty")
    start = dcc.Link("Try an example", href=links.prefix())
    return html.Div([html.Strong("Nothing has been run yet"), start], className="empty")


def register(app: Dash, runs: Runs) -> None:
    _register_list(app, runs)
    _register_actions(app, runs)


def _register_list(app: Dash, runs: Runs) -> None:
    @app.callback(
        Output("runs-list", "children"),
        Output("runs-page", "total"),
        Output("runs-page", "value"),
        Output("runs-shown", "data"),
        Input("runs-search", "value"),
        Input("runs-page", "value"),
        Input("runs-tick", "n_intervals"),
        Input("runs-changed", "data"),
        State("runs-shown", "data"),
        # A tick would discard the answer that a slow server is still working on.
        running=[(Output("runs-tick", "disabled"), True, False)],
    )
    def show(search: str | None, page: int, _tick: int, _changed: float, shown: int) -> Any:
        found = [listed for listed in runs.listing() if runs_table.matches(listed, search or "")]
        pages = max(math.ceil(len(found) / _PAGE_ROWS), 1)
        page = 1 if ctx.triggered_id == "runs-search" else min(page, pages)
        rows = found[(page - 1) * _PAGE_ROWS :][:_PAGE_ROWS]
        content = runs_table.table(rows) if rows else _empty(bool(search))
        checksum = zlib.crc32(repr([content, pages]).encode())
        return no_update if checksum == shown else (content, pages, page, checksum)

    @app.callback(Output("runs-disk", "children"), Input("runs-changed", "data"))
    def show_disk_use(_: float) -> str:
        disk = runs.disk_use()
        return f"Runs and uploads take {decimal(disk.used)}, and {decimal(disk.free)} is free."


def _register_actions(app: Dash, runs: Runs) -> None:
    chosen = State("runs-action", "data")

    @app.callback(Input("runs-action", "data"), prevent_initial_call=True)
    def act(action: dict[str, str]) -> None:
        with _changing():
            run = runs.store.run(action["run"])
            match action["action"]:
                case "cancel":
                    runs.cancel(action["run"])
                case "resume":
                    runs.resume(action["run"])
                case "rename":
                    set_props("runs-name", {"value": run.name})
                    set_props("runs-naming", {"opened": True})
                case "delete":
                    warning = (
                        f"This deletes the results of “{run.name or runs_table.subject(run)}” for "
                        "everyone on this server, and cannot be undone. Links to it will open only "
                        "its settings."
                    )
                    set_props("runs-warning", {"children": warning})
                    set_props("runs-deleting", {"opened": True})

    @app.callback(
        Input("runs-save", "n_clicks"),
        Input("runs-name", "n_submit"),
        State("runs-name", "value"),
        chosen,
        prevent_initial_call=True,
    )
    def rename(_clicks: int, _enters: int, name: str, action: dict[str, str]) -> None:
        set_props("runs-naming", {"opened": False})
        with _changing():
            runs.rename(action["run"], name)

    @app.callback(
        Input("runs-delete", "n_clicks"),
        Input("runs-keep", "n_clicks"),
        chosen,
        prevent_initial_call=True,
    )
    def delete(_deletes: int, _keeps: int, action: dict[str, str]) -> None:
        set_props("runs-deleting", {"opened": False})
        if ctx.triggered_id == "runs-delete":
            with _changing():
                runs.delete(action["run"])
