"""One setting as a field of the form."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from gpl_dashboard.studies.settings import Setting, as_typed
from gpl_dashboard.web import picker

_PROBLEMS = ("problem", "problems")


def field_id(setting: Setting) -> dict[str, str]:
    return {"flag" if setting.kind is bool else "setting": setting.name}


def holding(setting: Setting, value: Any) -> dict[str, Any]:
    """The property that makes a field show `value`."""
    if setting.kind is bool:
        return {"checked": bool(value)}
    if setting.name == "problems":
        return {"value": list(value or [])}
    if isinstance(value, list | tuple):
        return {"value": as_typed(value).replace(",", ", ")}
    return {"value": "" if value is None else value}


def layout(setting: Setting, values: Mapping[str, Any]) -> Component:
    shared = holding(setting, values.get(setting.name, setting.default))
    shared |= {"id": field_id(setting), "label": setting.title}
    if setting.name in _PROBLEMS:
        return html.Div(picker.layout(setting.name == "problems", shared), className="field wide")
    if setting.advanced:
        shared["description"] = setting.help
    widget: Component
    if setting.kind is bool:
        widget = dmc.Checkbox(**shared)
    else:
        shared["inputWrapperOrder"] = ["label", "input", "error", "description"]
        shared["placeholder"] = as_typed(setting.default or "automatic")
        if setting.choices:
            widget = dmc.Select(data=list(setting.choices), allowDeselect=False, **shared)
        elif setting.kind in (int, float):
            # No minimum or maximum: the field would silently change a number that is out of range.
            widget = dmc.NumberInput(hideControls=True, **shared)
        else:
            widget = dmc.TextInput(**shared)
    kind = "field list" if setting.kind is tuple else "field"
    return html.Div(widget, className=kind, title="" if setting.advanced else setting.help)
