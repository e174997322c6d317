"""A table's file. Its JSON is a name to show and a digest, so JSON can never point at a path."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables import uploads
from gpl_dashboard.problems.tables.limits import MAX_BYTES, MAX_CELLS, refuse_past

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_NAME = 200


class TableFile(BaseModel):
    """The `from_…` methods keep the content in memory. Otherwise it comes from the upload store."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(max_length=_LONGEST_NAME)
    digest: str = Field(pattern=r"^[0-9a-f]{64}$")
    _content: bytes | None = PrivateAttr(None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableFile) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash(self.digest)

    def content(self) -> bytes:
        return uploads.fetch(self.digest, self.name) if self._content is None else self._content

    def store(self) -> None:
        """Keep it in the upload store, where its JSON can find it."""
        uploads.store(self.content())

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> Self:
        refuse_past(MAX_BYTES, len(content), "bytes")
        file = cls(name=name[-_LONGEST_NAME:], digest=uploads.digest_of(content))
        file._content = content
        return file

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        """For the command line and the library only."""
        try:
            with Path(path).expanduser().open("rb") as stream:
                return cls.from_bytes(Path(path).name, stream.read(MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", name: str = "table") -> Self:
        """The index is left out. Columns labelled with numbers are named after their position."""
        from gpl_dashboard.problems.tables.numbers import is_number

        refuse_past(MAX_CELLS, frame.size, "cells")
        labels = ["_".join(map(str, c)).strip("_") if type(c) is tuple else str(c) for c in frame]
        header = [f"column {i}" if is_number(label) else label for i, label in enumerate(labels, 1)]
        text = frame.to_csv(index=False, header=header, lineterminator="\n")
        return cls.from_bytes(name, text.encode())

    @classmethod
    def from_arrays(cls, designs: Any, values: Any, name: str = "table") -> Self:
        """One design to a row. The columns are x1…xn, or a DataFrame's own, and `objective`."""
        import numpy as np
        import pandas as pd

        values = np.squeeze(np.asarray(values))
        if np.ndim(designs) not in (1, 2) or values.shape != (len(designs),):
            raise InputError(
                f"Give one value for each row of designs, not shapes {np.shape(designs)} and "
                f"{values.shape}."
            )
        frame = pd.DataFrame(designs)
        if not isinstance(designs, pd.DataFrame):
            frame = frame.rename(columns=lambda position: f"x{position + 1}")
        return cls.from_frame(frame.assign(objective=values), name)

    @classmethod
    def example(cls) -> Self:
        return cls.from_bytes(uploads.EXAMPLE_NAME, uploads.example_content())
