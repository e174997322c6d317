"""A choice spelled out column by column for the user to correct, and the choice that results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.axes import given_bounds, named_columns
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.dataset import Axis
from gpl_dashboard.problems.tables.loading import columns_for, load
from gpl_dashboard.problems.tables.roles import MAX_CATEGORIES
from gpl_dashboard.problems.tables.selection import category_sizes, select_rows

# A category's value when all its rows are studied together. No cell has padding like this.
POOLED = " all "


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    numeric: bool
    # Why it has the role proposed for it.
    reason: str
    # The roles that it can be given.
    roles: Sequence[str]
    # "role"; then an input's "lower", "upper", "log" and "integer", or a category's "value".
    settings: Mapping[str, Any]
    # The least and the greatest number in it.
    span: tuple[float, float] | None = None
    # A category's values, each with its number of rows.
    sizes: Mapping[str, int] = field(default_factory=dict)


def _proposed_axes(choice: TableChoice) -> dict[str, Axis]:
    with suppress(InputError):
        unsaid = {"pool": True, "bounds": (), "log": None, "integer": None}
        return {axis.name: axis for axis in load(choice.model_copy(update=unsaid)).axes}
    return {}


def preview(choice: TableChoice) -> list[ColumnPreview]:
    table, objective, proposed = columns_for(choice)
    wanted = select_rows(table, choice)[1]
    inputs = table.find_all(choice.inputs, "inputs") or [
        column for column, role in proposed.items() if role.kind == "input"
    ]
    bounds, axes = given_bounds(table, choice.bounds, inputs), _proposed_axes(choice)
    scales = {key: named_columns(table, getattr(choice, key), key) for key in ("log", "integer")}
    columns = []
    for column, role in proposed.items():
        finite = column.numbers[np.isfinite(column.numbers)]
        span = (
            (float(finite.min()), float(finite.max())) if column.numeric and len(finite) else None
        )
        few = len(set(column.cells)) <= MAX_CATEGORIES
        roles = ["input"] * column.numeric + ["ignore"] * (role.kind != "category")
        roles += ["category"] * (role.kind == "category" or (few and role.kind == "input"))
        settings: dict[str, Any] = {"role": "ignore"}
        sizes = {}
        if column is objective or role.kind == "status":
            roles, settings = [role.kind], {"role": role.kind}
        elif column in wanted or (role.kind == "category" and column not in inputs):
            sizes = category_sizes(column, np.ones(len(table.rows), dtype=bool))
            value = wanted[column][0] if column in wanted else POOLED if choice.pool else None
            roles = list(dict.fromkeys([*roles, "category"]))
            settings = {"role": "category", "value": value}
        elif column in inputs:
            axis = axes.get(column.name)
            span = axis.bounds if axis else span
            lower, _, upper = bounds.get(column, "").partition(":")
            # An end that was left to the data stays empty, or it would replace what is being typed.
            lower, upper = (
                "" if span and text == str(span[at]) else text
                for at, text in enumerate((lower, upper))
            )
            settings = {"role": "input", "lower": lower, "upper": upper} | {
                key: getattr(axis, key, False) if named is None else column in named
                for key, named in scales.items()
            }
        reason = role.reason if settings["role"] != "input" else ""
        columns.append(
            ColumnPreview(column.name, column.numeric, reason, roles, settings, span, sizes)
        )
    return columns


def corrected(choice: TableChoice, edits: Mapping[int, Mapping[str, Any]]) -> TableChoice:
    """The choice with these settings, by column. What the user left alone stays a proposal."""
    before = preview(choice)
    after = [{**column.settings, **edits.get(at, {})} for at, column in enumerate(before)]
    pairs = list(zip(before, after, strict=True))
    changed = {key for old, new in pairs for key in new if new[key] != old.settings.get(key)}
    inputs = [(old, new) for old, new in pairs if new["role"] == "input"]
    if not changed or ("role" in changed and not inputs):
        return choice

    update: dict[str, Any] = {}
    if "role" in changed:
        update["inputs"] = [old.name for old, _ in inputs]
    if changed & {"role", "value"}:
        table = columns_for(choice)[0]
        values = {
            old.name: new.get(
                "value", None if "ignore" not in old.roles else table.columns[at].labels[0]
            )
            for at, (old, new) in enumerate(pairs)
            if new["role"] == "category"
        }
        update["where"] = {name: v for name, v in values.items() if v not in (None, POOLED)}
        update["pool"] = POOLED in values.values()
    if changed & {"role", "lower", "upper"}:
        update["bounds"] = {
            old.name: [new.get("lower") or old.span[0], new.get("upper") or old.span[1]]
            for old, new in inputs
            if old.span and (new.get("lower") or new.get("upper"))
        }
    for key in changed & {"log", "integer"}:
        update[key] = [old.name for old, new in inputs if new.get(key)] or ["none"]
    return TableChoice.model_validate(dict(choice) | update)


def with_objective(choice: TableChoice, name: str) -> TableChoice:
    """Whatever was said of that column as an input or a category no longer holds."""
    at = [column.name for column in preview(choice)].index(name)
    freed = corrected(choice, {at: {"role": "ignore"}})
    kept = {
        key: tuple(n for n in getattr(freed, key) or () if n != name) for key in ("inputs", "log")
    }
    return freed.model_copy(
        update={
            "objective": name,
            "inputs": kept["inputs"] if choice.inputs else (),
            "log": kept["log"] or ("none",) if choice.log else None,
        }
    )
