"""What the Landscape tabs can be asked to show."""

from typing import Literal

from gpl_dashboard.figures.panels import View


class LandscapeView(View):
    ground: Literal["contour", "basins", "surface"] = "contour"
    # The selected node.
    optimum: int | None = None
    min_depth: float = 0.0
    # The inputs on a slice's two axes.
    across: int = 0
    up: int = 1
    metric_group: str = ""
