"""Tabs, choices and sliders. Using one changes the view in the link, which redraws the page."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

from gpl_dashboard.figures.panels import Choice, Control, Slider

# Options with more letters than this between them go in a drop-down.
_MOST_SEGMENT_LETTERS = 44


def _view_button(label: str, field: str, value: Any, state: Mapping[str, str]) -> Component:
    attributes: dict[str, Any] = {"data-view": to_json_plotly({field: value}), **state}
    return html.Button(label, **attributes)


def tab_bar(labels: Mapping[str, str], shown: str) -> Component:
    buttons = [
        _view_button(label, "tab", key, {"aria-current": json.dumps(key == shown)})
        for key, label in labels.items()
    ]
    return html.Div(buttons, className="tabs")


def layout(controls: Sequence[Control], owner: str) -> Component:
    drawn = [
        _slider(control, owner) if isinstance(control, Slider) else _choice(control, owner)
        for control in controls
    ]
    return html.Div(drawn, className="controls")


def _choice(choice: Choice, owner: str) -> Component:
    letters = sum(len(label) + 2 for label in choice.options.values())
    widget: Component
    if letters <= _MOST_SEGMENT_LETTERS and not choice.optional:
        buttons = [
            _view_button(
                label, choice.field, value, {"aria-pressed": str(value == choice.value).lower()}
            )
            for value, label in choice.options.items()
        ]
        widget = html.Div(buttons, className="segments")
    else:
        longest = max(map(len, choice.options.values()), default=0)
        name: dict[str, Any] = {"aria-label": choice.label}
        widget = dmc.Select(
            id={"choice": choice.field, "owner": owner},
            data=[
                {"value": to_json_plotly(value), "label": label}
                for value, label in choice.options.items()
            ],
            value=None if choice.value is None else to_json_plotly(choice.value),
            searchable=len(choice.options) > 12,
            clearable=choice.optional,
            clearButtonProps={"aria-label": "Clear"},
            allowDeselect=False,
            placeholder="None",
            size="xs",
            w=min(max(7 * longest + 60, 130), 340),
            **name,
        )
    label = html.Span(choice.label, className="control-label")
    return html.Div([label, widget], className="control", title=choice.help)


def _slider(slider: Slider, owner: str) -> Component:
    values, labels = list(slider.steps), list(slider.steps.values())
    if slider.value in values:
        position = values.index(slider.value)
    else:
        position = min(range(len(values)), key=lambda step: abs(values[step] - slider.value))
    return html.Div(
        [
            html.Span(slider.label, className="control-label"),
            dmc.Slider(
                id={"slider": slider.field, "owner": owner},
                min=0,
                max=max(len(values) - 1, 1),
                disabled=len(values) == 1,
                value=position,
                label={"function": "stepLabel", "options": labels},
                thumbLabel=slider.label,
                size="sm",
            ),
            html.B(labels[position]),
            dcc.Store(id={"slider": slider.field, "owner": owner, "part": "steps"}, data=values),
        ],
        className="control slider",
        title=slider.help,
    )


def register(app: Dash) -> None:
    # An output on the control itself keeps Dash from calling these when the control first appears.
    choice, slider = {"choice": MATCH, "owner": MATCH}, {"slider": MATCH, "owner": MATCH}
    app.clientside_callback(
        ClientsideFunction("gpl", "choose"),
        Output(choice, "name"),
        Input(choice, "value"),
        State(choice, "id"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        ClientsideFunction("gpl", "slide"),
        Output(slider, "name"),
        Input(slider, "value"),
        State(slider, "id"),
        State({**slider, "part": "steps"}, "data"),
        prevent_initial_call=True,
    )
