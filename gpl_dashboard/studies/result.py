"""What every study's result offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
import pandas as pd

from gpl_dashboard.studies.spec import Spec
from gpl_dashboard.studies.task import Record

if TYPE_CHECKING:
    import networkx as nx

SpecT = TypeVar("SpecT", bound=Spec)


class Result(ABC, Generic[SpecT]):
    """A reading of whichever tasks are done. `records`, by task name, may load lazily."""

    def __init__(self, spec: SpecT, records: Mapping[str, Record], seconds: float = 0.0) -> None:
        self.spec = spec
        self.records = records
        self.seconds = seconds

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether enough is done to show something. The other methods may rely on it."""

    @abstractmethod
    def summary(self) -> list[str]:
        """The findings in a few plain sentences, the headline first."""

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by a name fit for a file. The first is the one that the command prints."""

    @abstractmethod
    def findings(self) -> dict[str, Any]:
        """The study's own keys of `to_dict`. Arrays and NaN are welcome here."""

    def warnings(self) -> list[str]:
        """What was left out or should not be trusted."""
        return []

    def graphs(self) -> dict[str, "nx.DiGraph"]:
        """The networks, by a name fit for a file, with attributes that GraphML can hold."""
        return {}

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return _strict(
            {
                "study": self.spec.study,
                "settings": self.spec.model_dump(mode="json"),
                **self.findings(),
                "summary": self.summary(),
                "warnings": self.warnings(),
                "seconds": self.seconds,
            }
        )


def _strict(value: Any) -> Any:
    """Plain JSON values, with None for whatever is undefined."""
    if isinstance(value, np.ndarray | np.generic):
        return _strict(value.tolist())
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
