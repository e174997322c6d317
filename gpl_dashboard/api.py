"""The library: one function for each study."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.studies.local_input import build_spec, options

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    import plotly.graph_objects as go

    from gpl_dashboard.studies.result import Result

Function = TypeVar("Function", bound=Callable[..., Any])


class Study:
    """A finished study: its findings in words, as JSON, as tables, as networks and as figures."""

    def __init__(self, result: "Result[Any]") -> None:
        self._result = result
        self.settings: dict[str, Any] = result.spec.model_dump(mode="json")
        self.seconds = result.seconds

    @property
    def summary(self) -> str:
        return "\n".join(self._result.summary())

    @property
    def warnings(self) -> list[str]:
        return self._result.warnings()

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        return self._result.tables()

    @cached_property
    def graphs(self) -> dict[str, "nx.DiGraph"]:
        return self._result.graphs()

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return self._result.to_dict()

    def figures(self, **view: Any) -> dict[str, "go.Figure"]:
        """The app's plots by name. The keywords are the view's settings, as a link holds them."""
        from gpl_dashboard.figures import catalogue, drawing, panels

        known = catalogue.view_type(self._result.spec.study).model_fields
        if unknown := view.keys() - known.keys():
            raise InputError(f"The view has no {', '.join(unknown)}. It has {', '.join(known)}.")
        return {
            panel.key: drawing.as_figure(panel)
            for tab in catalogue.tabs(self._result, view)
            for panel in tab.panels()
            if isinstance(panel, panels.Plot)
        }

    def save(self, folder: str | Path) -> list[Path]:
        """Write the report, the JSON, the tables and the networks. Returns their paths."""
        from gpl_dashboard.figures.exports import files

        Path(folder).mkdir(parents=True, exist_ok=True)
        contents = {Path(folder, name): content() for name, content in files(self._result).items()}
        for path, content in contents.items():
            path.write_bytes(content)
        return list(contents)

    def __repr__(self) -> str:
        return "\n".join([self.summary, *(f"Warning: {text}" for text in self.warnings)])

    def _repr_html_(self) -> str:
        from gpl_dashboard.figures.report import notebook_summary

        return notebook_summary(self._result)


def _run(study: str, subjects: Sequence[Any], settings: dict[str, Any]) -> Study:
    scheduler, threads = settings.pop("scheduler", None), settings.pop("threads", None)
    spec = build_spec(spec_type(study), subjects, settings)
    return Study(execute.run(spec, scheduler=scheduler, threads=threads))


def _listed(problems: Any) -> Sequence[Any]:
    is_arrays = isinstance(problems, tuple) and any(hasattr(p, "__array__") for p in problems)
    return problems if isinstance(problems, list | tuple) and not is_arrays else [problems]


def _with_settings_in_help(function: Function) -> Function:
    lines = [
        f"{option.name}={option.default!r}: {option.help}"
        for option in options(spec_type(function.__name__))
    ]
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
    return function


@_with_settings_in_help
def compare(problems: Any = (), **settings: Any) -> Study:
    """Which of these problems resemble each other? Each is a name, a function or a table."""
    return _run("compare", _listed(problems), settings)


@_with_settings_in_help
def landscape(problem: Any = None, **settings: Any) -> Study:
    """What are this function's optima, and how do they connect?"""
    return _run("landscape", [] if problem is None else [problem], settings)


@_with_settings_in_help
def uncertainty(problems: Any = (), **settings: Any) -> Study:
    """With N evaluations, how well can a function's network of optima be known?"""
    return _run("uncertainty", _listed(problems), settings)


@_with_settings_in_help
def analyse(table: Any, values: Any = None, **settings: Any) -> Study:
    """What do evaluated designs say? Give a path, a DataFrame, or designs and their `values`."""
    return _run("analyse", [table if values is None else (table, values)], settings)
