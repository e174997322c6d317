"""One palette behind the light and the dark template.

Figures take their colours from here, and leave backgrounds, grids and text to the template.
"""

import html
from typing import Any

# Okabe and Ito's colour-blind-safe set, with grey for its black so that it shows on both themes.
BLUE, ORANGE, GREEN, RED = "#1f83c4", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY, YELLOW, GREY = "#cc79a7", "#56b4e9", "#c9b800", "#858d99"
CATEGORIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, YELLOW, GREY)

WHITE, INK = "#ffffff", "#232a35"
GLOBAL_OPTIMUM = RED
SELECTED = PURPLE
SEQUENTIAL = "Viridis"
DIVERGING = [[0, BLUE], [0.5, "#f2f2f2"], [1, RED]]

FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"


def plain(text: object) -> str:
    """Users' words, safe from Plotly's markup, hover templates and MathJax."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def template(dark: bool, *, colour_bar: bool = False) -> dict[str, Any]:
    paper, ink, grid = ("#1d2128", "#d9dee6", "#333944") if dark else ("#fff", INK, "#e8ebf0")
    lines = {"gridcolor": grid, "linecolor": grid, "zerolinecolor": grid, "exponentformat": "power"}
    axis: dict[str, Any] = lines | {"automargin": True, "zeroline": False, "title": {"standoff": 6}}
    axis["ticklabelstandoff"] = 2
    scene_axis = lines | {"showbackground": False}
    return {
        "layout": {
            "paper_bgcolor": paper,
            "plot_bgcolor": paper,
            "font": {"family": FONT, "size": 12, "color": ink},
            "colorway": list(CATEGORIES),
            # Plotly draws everything again if it has to widen these.
            "margin": {"l": 72, "r": 96 if colour_bar else 14, "t": 42, "b": 54},
            "xaxis": axis,
            "yaxis": axis,
            "scene": {"xaxis": scene_axis, "yaxis": scene_axis, "zaxis": scene_axis},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": paper, "font": {"family": FONT, "color": ink}},
            "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
            "modebar": {"bgcolor": translucent(GREY, 0), "color": GREY, "activecolor": BLUE},
            "shapedefaults": {"line": {"color": ink}},
        }
    }
