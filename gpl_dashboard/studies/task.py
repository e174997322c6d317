"""A unit of work whose record is stored under the hash of its own inputs."""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from pydantic import BaseModel

# Raise this when a change alters any task's numbers, so that stale records are not reused.
METHOD_VERSION = 3

# Dicts with text keys, lists, text, numbers, None and numeric arrays, nested freely.
Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Task:
    """`function(**arguments)` gives a record, and depends on nothing else.

    An argument is a JSON value, an array, a pydantic model, an object with an `identity`, or
    another task, which stands for its record; lists, tuples and dicts may hold any of these.
    """

    # Unique in the study. Results look records up by it, so it is part of the stored format.
    name: str
    function: Callable[..., Record]
    arguments: Mapping[str, Any]
    # What the progress bar says while this runs.
    label: str
    # Rough needs on one core, for the estimate, the progress bar and the memory check.
    seconds: float = 0.1
    megabytes: float = 50
    # Whether the record is only for other tasks, and is dropped once they are done.
    scratch: bool = False

    @cached_property
    def key(self) -> str:
        function = f"{self.function.__module__}.{self.function.__name__}"
        return fingerprint([METHOD_VERSION, function, self.arguments])

    @cached_property
    def needs(self) -> tuple["Task", ...]:
        return tuple(_tasks_in(self.arguments))

    def arguments_from(self, records: Mapping[str, Record]) -> dict[str, Any]:
        """The arguments, with each task among them replaced by its record."""

        def fill(value: Any) -> Any:
            if isinstance(value, Task):
                return records[value.name]
            if not any(_tasks_in(value)):
                return value
            if isinstance(value, Mapping):
                return {name: fill(item) for name, item in value.items()}
            return [fill(item) for item in value]

        return dict(fill(self.arguments))


def _tasks_in(value: object) -> Iterator[Task]:
    if isinstance(value, Task):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tasks_in(item)


def _describe(value: Any) -> object:
    if isinstance(value, Task):
        return value.key
    if isinstance(value, np.ndarray):
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return value.identity if getattr(value, "reusable", True) else secrets.token_hex()


def fingerprint(value: object) -> str:
    text = json.dumps(value, sort_keys=True, default=_describe)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def derive_seed(seed: int, *identity: str | int) -> int:
    """A seed of a task's own, so that its numbers do not depend on what ran before it, or where."""
    return int(fingerprint([seed, *identity])[:8], 16)
