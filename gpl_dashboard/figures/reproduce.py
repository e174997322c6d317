"""The command and the Python lines that give a spec's numbers again."""

import json
import shlex
from typing import Any

from gpl_dashboard.studies.local_input import TABLE_FIELDS, options, tables_in
from gpl_dashboard.studies.settings import as_typed, flag
from gpl_dashboard.studies.spec import Spec


def _call(spec: Spec) -> tuple[list[Any], dict[str, Any]]:
    """The problems and tables, and the options that differ from their defaults."""
    given = spec.model_dump(mode="json", exclude_defaults=True, exclude=set(TABLE_FIELDS))
    named = given.pop(spec.subject, [])
    tables = [
        table.model_dump(mode="json", exclude_defaults=True) | {"file": table.file.name}
        for table in tables_in(spec)
    ]
    given["seed"] = spec.seed
    if spec.subject != "table":
        return [*(named if isinstance(named, list) else [named]), *tables], given
    table = tables[0]
    file, direction = table.pop("file"), table.pop("direction")
    return [file], table | {"maximise": direction == "maximise"} | given


def command(spec: Spec) -> str:
    subjects, given = _call(spec)
    repeated = {option.name for option in options(type(spec))} - type(spec).model_fields.keys()
    words = ["gpl-dashboard", spec.study, *map(_argument, subjects)]
    for name, value in given.items():
        if isinstance(value, bool):
            words.append(flag(name, value))
            continue
        for item in (
            (value or ["none"]) if name in repeated and isinstance(value, list) else [value]
        ):
            text = as_typed(item)
            words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return shlex.join(words)


def _argument(subject: Any) -> str:
    if isinstance(subject, dict):
        return json.dumps(subject, ensure_ascii=False)
    # A file's name must not be read as an option, or as JSON.
    return f"./{subject}" if subject.startswith(("-", "{")) else subject


def python(spec: Spec) -> str:
    subjects, given = _call(spec)
    arguments = [repr(subjects[0] if len(subjects) == 1 else subjects)]
    arguments += [f"{name}={value!r}" for name, value in given.items()]
    return f"import gpl_dashboard as gpl\nresult = gpl.{spec.study}({', '.join(arguments)})"
