"""A plot as Plotly draws it, in the browser or in Python."""

import base64
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from gpl_dashboard.figures.panels import Plot
from gpl_dashboard.figures.theme import plain, template

_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["toImage", "select2d", "lasso2d", "autoScale2d"],
}

_LEAST_PACKED = 64


def for_browser(plot: Plot, *, dark: bool = False, revision: str = "") -> str:
    """JSON for assets/plots.js. Zoom is kept for as long as `revision` and the frame stay."""
    layout = _layout(plot, dark) | {"uirevision": (plot.frame or plot.key) + revision}
    return to_json_plotly({"data": _packed(plot.traces), "layout": layout, "config": _CONFIG})


def _layout(plot: Plot, dark: bool) -> dict[str, Any]:
    parts = (part for trace in plot.traces for part in (trace, trace.get("marker", {})))
    has_bar = any("colorbar" in part and part.get("showscale", True) for part in parts)
    return plot.layout | {"template": template(dark, colour_bar=has_bar)}


def _packed(value: Any) -> Any:
    """Long float arrays as Plotly's typed arrays, a third the size of their decimal digits."""
    if isinstance(value, dict):
        # Clicks read `customdata`, and would get rows of a typed array as objects.
        return {key: item if key == "customdata" else _packed(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        return [_packed(item) for item in value]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size >= _LEAST_PACKED:
        return {
            "dtype": f"f{value.itemsize}",
            "bdata": base64.b64encode(value.tobytes()).decode(),
            "shape": ",".join(map(str, value.shape)),
        }
    return value


def as_figure(plot: Plot) -> go.Figure:
    figure = go.Figure(list(plot.traces), _layout(plot, dark=False))
    title = {"text": plain(plot.title), "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}}
    return figure.update_layout(title=title, height=plot.height + 50, margin_t=80)
