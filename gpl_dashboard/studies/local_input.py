"""Specs from the command line and the library, where input may be a file, a DataFrame or code."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems import python_function
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.studies.settings import Setting, settings_of
from gpl_dashboard.studies.spec import Spec, SpecError

TABLE_FIELDS = ("table", "tables")
_FILE_ENDING = re.compile(r"\.[A-Za-z]{2,5}$")
_DIRECTIONS = {True: "maximise", False: "minimise"}
_MAXIMISE = Setting("maximise", "Direction", "Whether higher or lower is better.", bool)


def takes_tables(kind: type[Spec]) -> bool:
    return any(name in kind.model_fields for name in TABLE_FIELDS)


def options(kind: type[Spec]) -> list[Setting]:
    """The keywords and command options: the spec's settings, with a table's laid out flat."""
    own = [s for s in settings_of(kind) if s.name not in (kind.subject, *TABLE_FIELDS)]
    if not takes_tables(kind):
        return own
    taken = {"file", "direction", *kind.model_fields}
    of_tables = [s for s in (_MAXIMISE, *settings_of(TableChoice)) if s.name not in taken]
    return [*of_tables, *own] if kind.subject == "table" else [*own, *of_tables]


def tables_in(spec: Spec) -> tuple[TableChoice, ...]:
    table = getattr(spec, "table", None)
    return (table,) if table else getattr(spec, "tables", ())


def build_spec(kind: type[Spec], subjects: Sequence[Any], given: Mapping[str, Any]) -> Spec:
    """`subjects` are the problems and tables; None in `given` means the default."""
    settings = {name: value for name, value in given.items() if value is not None}
    is_table = [kind.subject == "table" or _is_table(subject) for subject in subjects]
    problems = [_problem(s) for s, table in zip(subjects, is_table, strict=True) if not table]
    if any(is_table):
        if not takes_tables(kind):
            raise InputError(f"{kind.study} needs a function to call. For a table, use analyse.")
        shared = _take_table_options(settings, kind, with_bounds=not problems)
        tables = [_table(s, shared) for s, table in zip(subjects, is_table, strict=True) if table]
        settings |= {"table": tables[0]} if kind.subject == "table" else {"tables": tables}
    elif stray := settings.keys() & TableChoice.model_fields.keys() - kind.model_fields.keys():
        raise SpecError(dict.fromkeys(stray, "This applies to tables, and none was given."))
    if problems:
        settings[kind.subject] = problems if kind.subject == "problems" else problems[0]
    return kind.build(settings)


def _is_table(subject: Any) -> bool:
    if isinstance(subject, str):
        is_named = subject.lower().startswith(("formula:", python_function.PREFIX))
        return not is_named and (bool(_FILE_ENDING.search(subject)) or os.sep in subject)
    return not callable(subject)


def _problem(subject: Any) -> str | PythonFunction:
    if callable(subject):
        return PythonFunction(subject)
    return PythonFunction.load(subject) if subject.startswith(python_function.PREFIX) else subject


def _take_table_options(
    settings: dict[str, Any], kind: type[Spec], *, with_bounds: bool
) -> dict[str, Any]:
    names = TableChoice.model_fields.keys() - kind.model_fields.keys()
    names |= {"bounds"} if with_bounds else set()
    shared = {name: settings.pop(name) for name in names & settings.keys()}
    if "maximise" in settings:
        shared["direction"] = _DIRECTIONS[bool(settings["maximise"])]
        if "maximise" not in kind.model_fields:
            del settings["maximise"]
    return shared


def _table(subject: Any, shared: Mapping[str, Any]) -> dict[str, Any]:
    """A mapping holds `file` and options for this table alone."""
    own = dict(subject) if isinstance(subject, Mapping) else {"file": subject}
    source = own.get("file")
    if isinstance(source, str | os.PathLike):
        file = TableFile.from_path(os.fspath(source))
    elif isinstance(source, tuple) and len(source) == 2:
        file = TableFile.from_arrays(*source)
    elif source is not None and hasattr(source, "to_csv"):
        file = TableFile.from_frame(source)
    else:
        raise InputError("A table is a file's path, a DataFrame, or a pair (designs, values).")
    return {**shared, **own, "file": file}
