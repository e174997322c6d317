"""How a file becomes a dataset. Whatever is left unsaid follows the proposal for that file."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.problems.tables.limits import MAX_COLUMNS


def _as_text(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return ":".join(map(str, given))
    return str(given) if isinstance(given, int | float) else given


def _as_texts(given: Any) -> Any:
    """Commas are split later, by code that knows whether a column's own name holds one."""
    if isinstance(given, Mapping):
        return [f"{column}={_as_text(value)}" for column, value in given.items()]
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [_as_text(item) for item in items if item != ""]


Text = Annotated[str, Field(max_length=4000), BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], Field(max_length=MAX_COLUMNS), BeforeValidator(_as_texts)]


class TableChoice(BaseModel):
    """A column is given by its name or its position from 1, and a list as items or with commas."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: TableFile
    objective: Text | None = Field(
        None, title="Objective", description="The column to optimise, by name or position from 1."
    )
    direction: Literal["minimise", "maximise"] | None = Field(
        None, title="Direction", description="Whether lower or higher values are better."
    )
    inputs: Texts = Field(
        (),
        title="Inputs",
        description="Input columns, with commas between. By default, all that look like inputs.",
    )
    where: Texts = Field(
        (), title="Where", description="COLUMN=VALUE: study only these rows, such as run=3."
    )
    pool: bool = Field(
        False, title="Pool", description="Study all runs and unselected categories together."
    )
    bounds: Texts = Field(
        (),
        title="Bounds",
        description="Where to look: -5:10,0:15 or COLUMN=0:15. By default, the data's range.",
    )
    log: Texts | None = Field(
        None,
        title="Log scale",
        description="Columns on a log scale, or 'none'. By default, those spread over decades.",
    )
    integer: Texts | None = Field(
        None,
        title="Integer inputs",
        description="Whole-number inputs, or 'none'. By default, those that hold nothing else.",
    )
    sheet: Text | None = Field(
        None, title="Sheet", description="The workbook's sheet, if several hold numbers."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, title="Decimal mark", description="Needed only if the file leaves 1,234 ambiguous."
    )
