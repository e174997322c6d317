"""Panels as Dash components."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from gpl_dashboard.figures.drawing import for_browser
from gpl_dashboard.figures.panels import Facts, Note, Panel, Plot, Table
from gpl_dashboard.web import controls, downloads, grid, links


@dataclass(frozen=True)
class Setting:
    """What a panel is drawn for."""

    run_id: str
    view: Mapping[str, Any]
    dark: bool


def layout(panel: Panel, setting: Setting) -> Component:
    if isinstance(panel, Note):
        return _note(panel)
    if isinstance(panel, Facts):
        facts = [
            html.Div(
                [html.Dt(fact.label), html.Dd(fact.value)],
                title=fact.help,
                className="wide" * fact.wide,
            )
            for fact in panel.items
        ]
        return _card(panel, [], [html.Dl(facts, className="facts")])
    return _plot(panel, setting) if isinstance(panel, Plot) else _table(panel, setting)


def _card(
    panel: Plot | Table | Facts, buttons: list[Component], body: list[Component]
) -> Component:
    header = html.Header([html.H2(panel.title), *buttons])
    return html.Section([header, *body], className=f"card panel {panel.width}")


def _note(note: Note) -> Component:
    parts: list[Component] = [html.Strong(note.title), html.P(note.text)]
    if note.link:
        href = links.study_link(note.link.study, note.link.settings)
        parts.append(dcc.Link(note.link.label, href=href))
    return html.Div(parts, className=f"note {note.tone} {note.width}")


def _plot(plot: Plot, setting: Setting) -> Component:
    buttons: list[Component] = []
    for image in ("svg", "png"):
        kind: dict[str, Any] = {"data-image": image}
        buttons.append(html.Button(image.upper(), className="save", title="Download", **kind))
    # assets/plots.js draws it. Another run has other axes, so it starts unzoomed.
    drawn: dict[str, Any] = {
        "data-figure": for_browser(plot, dark=setting.dark, revision=setting.run_id),
        "data-selects": json.dumps(dict(plot.selects)),
    }
    graph = html.Div(id=f"plot-{plot.key}", style={"height": plot.height}, **drawn)
    reading = html.P(plot.reading, className="reading")
    return _card(plot, buttons, [reading, controls.layout(plot.controls, plot.key), graph])


def _table(table: Table, setting: Setting) -> Component:
    buttons: list[Component] = [
        html.A(
            label,
            href=downloads.table_link(setting.run_id, f"{table.key}.{ending}", setting.view),
            className="save",
            title="Download",
        )
        for ending, label in (("csv", "CSV"), ("tex", "LaTeX"))
    ]
    return _card(table, buttons, [html.P(table.reading, className="reading"), *grid.layout(table)])
