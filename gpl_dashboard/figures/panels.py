"""The pieces that a study is shown with. The app, the report and notebooks each draw them.

A study's `figures.<study>.tabs` module has a `<Study>View` and `tabs(result, view)`. All text here
is plain text. Only Plotly's own strings hold markup, so pass users' words in those through `plain`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd
from pydantic import BaseModel, ConfigDict

Width: TypeAlias = Literal["third", "half", "two-thirds", "full"]

_HEADINGS = {
    "r2": "R²",
    "rmse": "RMSE",
    "relative_rmse": "Relative RMSE",
    "mape": "MAPE (%)",
    "mae": "MAE",
    "p_best": "Chance of being best",
    "gp_mean": "GP mean",
    "sd_fits": "SD between fits",
    "sd_realisations": "SD within a fit",
    "true_resolved": "Truly that deep",
}


class View(BaseModel):
    """Settings that only redraw. They come from links, so any valid value must draw something."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False)

    tab: str = ""


@dataclass(frozen=True)
class Choice:
    """Sets the view's field `field` to one of `options`, which maps values to labels."""

    field: str
    label: str
    options: Mapping[Any, str]
    value: Any
    help: str = ""
    # Whether choosing nothing, which sets None, is allowed.
    optional: bool = False


@dataclass(frozen=True)
class Slider:
    """Sets the view's field `field` to one of `steps`, which maps values to labels, in order."""

    field: str
    label: str
    steps: Mapping[Any, str]
    value: Any
    help: str = ""


Control: TypeAlias = Choice | Slider


@dataclass(frozen=True)
class Plot:
    """Traces and layout are plain dicts: Plotly takes longer to validate them than to draw."""

    key: str
    title: str
    # One line on how to read it.
    reading: str
    traces: Sequence[dict[str, Any]]
    layout: dict[str, Any]
    width: Width = "half"
    height: int = 420
    # The view's fields that a click sets, each from this part of the clicked point. A point that
    # lacks the part is ignored.
    selects: Mapping[str, Literal["customdata", "x", "y"]] = field(default_factory=dict)
    controls: Sequence[Control] = ()
    # Zoom is kept between redraws for as long as this stays the same.
    frame: str = ""


@dataclass(frozen=True)
class Table:
    """The index is not shown. Numbers are rounded for display only, and NaN shows as a dash."""

    key: str
    title: str
    reading: str
    rows: pd.DataFrame
    width: Width = "full"
    # Definitions shown on hover, by column name. Only the product's own columns have one.
    help: Mapping[str, str] = field(default_factory=dict)
    # The view's field that a click sets to the row's index label, and the label now selected.
    selects: str | None = None
    selected: Any = None

    def heading(self, column: object) -> str:
        """The product's columns in words, and the user's as they are."""
        name = str(column)
        if name not in self.help:
            return name
        return _HEADINGS.get(name, name[:1].upper() + name[1:].replace("_", " "))

    @property
    def headed(self) -> pd.DataFrame:
        return self.rows.rename(columns=self.heading)


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    # Its definition, shown on hover.
    help: str = ""
    # Whether it takes a whole line.
    wide: bool = False


@dataclass(frozen=True)
class Facts:
    title: str
    items: Sequence[Fact]
    width: Width = "full"


@dataclass(frozen=True)
class StudyLink:
    """Opens another study's form, filled in with `settings`."""

    label: str
    study: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Note:
    text: str
    title: str = ""
    tone: Literal["plain", "good", "caution", "bad"] = "plain"
    width: Width = "full"
    link: StudyLink | None = None


Panel: TypeAlias = Plot | Table | Facts | Note


@dataclass(frozen=True)
class Tab:
    key: str
    label: str
    # Called only for the tab on show.
    panels: Callable[[], Sequence[Panel]]
    controls: Sequence[Control] = ()
