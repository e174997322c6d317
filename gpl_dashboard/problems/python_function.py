"""A user's Python function as a problem.

Only the command line and the library make one. No text or JSON validates as one, so neither the
browser nor an imported run can name code.
"""

import pkgutil
from collections.abc import Callable
from typing import Any, Self

from pydantic_core import core_schema

from gpl_dashboard.errors import InputError

PREFIX = "python:"


class PythonFunction:
    """Wraps a function of one point, a 1-D array in the user's units, that returns a number."""

    def __init__(self, function: Callable[[Any], float], name: str | None = None) -> None:
        self.function = function
        module = getattr(function, "__module__", "")
        self.name = name or f"{PREFIX}{module}:{getattr(function, '__name__', 'function')}"

    @classmethod
    def load(cls, name: str) -> Self:
        """Import `python:module:function`."""
        try:
            function = pkgutil.resolve_name(name.removeprefix(PREFIX))
        except Exception as error:  # Importing runs the user's module, which can raise anything.
            raise InputError(f"Cannot load {name}: {error}", "problems") from error
        if not callable(function):
            raise InputError(f"{name} is not a function. Use python:module:function.", "problems")
        return cls(function, name)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.is_instance_schema(cls, serialization=core_schema.to_string_ser_schema())
