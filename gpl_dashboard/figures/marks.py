"""Traces and axes that several studies' plots use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.network_ground import Trace, compact

TRUTH, MEAN, REALISATION = theme.RED, theme.ORANGE, theme.BLUE


def titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": theme.plain(text)}, **axis}


def size_axis(sizes: Sequence[int]) -> dict[str, Any]:
    ends = np.log10([min(sizes) / 1.3, max(sizes) * 1.3]).tolist()
    return titled("Samples", type="log", tickvals=list(sizes), range=ends)


def line(x: ArrayLike, y: ArrayLike, name: str, colour: str, **style: Any) -> Trace:
    places = {"x": compact(np.asarray(x, float)), "y": compact(np.asarray(y, float))}
    look = {"mode": "lines", "line": {"color": colour, "width": 2, **style}}
    return {"type": "scatter", "name": name, "yhoverformat": ".4~g", **places, **look}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str) -> Trace:
    outline = line(np.append(x, np.flip(x)), np.append(low, np.flip(high)), name, colour, width=0)
    fill = {"fill": "toself", "fillcolor": theme.translucent(colour, 0.22)}
    return outline | fill | {"hoverinfo": "skip"}


def dots(x: ArrayLike, y: ArrayLike, name: str, colour: str, **style: Any) -> Trace:
    return line(x, y, name, colour) | {"mode": "markers", "marker": {"color": colour, **style}}
