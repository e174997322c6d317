"""What each column probably is. These are proposals: the user has the last word."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.table import Column, Table, name_key, without_unit

Kind: TypeAlias = Literal["input", "objective", "category", "status", "ignore"]

MAX_CATEGORIES = 50
SUCCEEDED = re.compile(r"completed?|ok|success(ful)?|succeeded|done|finished|pass(ed)?|converged")
_FAILED = re.compile(r"fail(ed|ure)?|error|crash(ed)?|pruned|running|waiting|time[d ]*out|aborted")
_INDEX = re.compile(
    r"index|idx|no\.?|nr\.?|#|row|number|(.*[ _])?id|unnamed: \d+|seed|rep(licate|etition|eat)?"
    r"|(trial|sample|exp|experiment|run|design|test|eval|evaluation)[ _]?(no\.?|number|#|order)"
)
# These are counters only if they never fall: `iterations` or `batch` can also be a setting.
_COUNTER = re.compile(
    r"trial|sample|exp|experiment|run|design|test|eval(uation)?s?|iter(ation)?|generation|batch"
)
_TIME_STAMP = re.compile(r"(.*[ _])?(date|datetime|time[ _]?stamp)([ _].*)?")
_DATE_OR_CLOCK = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|\d:\d\d")
_RESULT = re.compile(r"objective|fitness|loss|score|yield|accuracy|result|response|output|f\(x\)")
_SPREAD = re.compile(r"(.*[ _])?(std|sd|stdev|stddev|stderr|sem|uncertainty)")
# The objective's column in the logs of IOHprofiler, old and new, and of COCO.
_LOGGED = ("raw_y", "current f(x)", "measured fitness")


@dataclass(frozen=True)
class Role:
    kind: Kind
    reason: str = ""
    # Whether the user should be told, because the column could well be an input after all.
    doubtful: bool = False


_COUNTS_ROWS = Role("ignore", "counts the rows", doubtful=True)
_KEEPS_TIME = Role("ignore", "rises like a time stamp", doubtful=True)


def _is_optuna(table: Table) -> bool:
    names = [name_key(column.name) for column in table.columns]
    return any(n.startswith("params_") for n in names) and any(n.startswith("value") for n in names)


def stated_objective(table: Table) -> Column | None:
    """The objective, if the file's format or the name `objective` settles which column it is."""
    pattern = "values?(_.*)?" if _is_optuna(table) else "|".join(map(re.escape, _LOGGED))
    found = [c for c in table.columns if re.fullmatch(f"{pattern}|objective", name_key(c.name))]
    return found[0] if len(found) == 1 else None


def propose_objective(table: Table) -> Column:
    numeric = [column for column in table.columns if _own_role(column).kind == "input"]
    named = [c for c in numeric if _RESULT.fullmatch(without_unit(c.name)) or "values_" in c.name]
    plain = [column for column in numeric if not _SPREAD.fullmatch(without_unit(column.name))]
    if column := stated_objective(table) or next(reversed(named or plain), None):
        return column
    raise InputError("No column holds numbers that vary, so none can be the objective.")


@lru_cache(maxsize=2)
def propose_roles(table: Table, objective: Column) -> dict[Column, Role]:
    roles = {column: _own_role(column) for column in table.columns}
    optuna = _is_optuna(table)
    names = [name_key(column.name) for column in table.columns]
    # Arrays from the library are named like a log, and are as sure of their inputs.
    log = bool(set(names) & set(_LOGGED)) or all(re.fullmatch(r"x\d+|objective", n) for n in names)
    for column, role in roles.items():
        name = without_unit(column.name)
        if optuna or log:
            if not re.fullmatch(r"params_.*|state" if optuna else r"x\d+|run", name):
                roles[column] = Role("ignore", "the optimiser's own record")
            elif role.kind == "ignore" and column.numeric and varies(column.numbers):
                roles[column] = role if "empty" in role.reason else Role("input")
        elif role.kind == "input" and (_RESULT.fullmatch(name) or _SPREAD.fullmatch(name)):
            roles[column] = Role("ignore", "named like another result", doubtful=True)
    roles[objective] = Role("objective")

    inputs = [column for column, role in roles.items() if role.kind == "input"]
    if not inputs and not log:
        # A sweep over one input looks like an index or a clock.
        swept = [column for column, role in roles.items() if role in (_COUNTS_ROWS, _KEEPS_TIME)]
        return roles | dict.fromkeys(swept[-1:], Role("input"))
    settings = [column for column, role in roles.items() if role.kind in ("input", "category")]
    at = table.columns.index(objective)
    for neighbours in (table.columns[:at][::-1], table.columns[at + 1 :]):
        for column in () if optuna or log else neighbours:
            others = [other for other in settings if other is not column]
            if (
                column not in inputs
                or len(inputs) < 2
                or not _is_measured(column, others, objective)
            ):
                break
            reason = "looks like another result: it differs slightly between repeats of a design"
            roles[column] = Role("ignore", reason, doubtful=True)
            inputs.remove(column)
            settings.remove(column)
    return roles


def varies(numbers: Floats) -> bool:
    finite = numbers[np.isfinite(numbers)]
    return len(finite) > 1 and bool(finite.min() < finite.max())


def _own_role(column: Column) -> Role:
    name = without_unit(column.name)
    if not column.filled.any():
        return Role("ignore", "empty")
    if not column.in_file:
        return Role("category")
    if _TIME_STAMP.fullmatch(name):
        return Role("ignore", "a time stamp")
    if not column.numeric:
        return _role_of_text(column)
    numbers = column.numbers[np.isfinite(column.numbers)]
    if not varies(numbers):
        return Role("ignore", "constant")
    steps, whole = np.diff(numbers), bool((numbers == numbers.round()).all())
    if name in ("run", "instance") and whole and 2 * len(np.unique(numbers)) <= len(numbers):
        return Role("category")
    # A name with a unit, such as "Tube ID (mm)", is a setting whatever it starts with.
    index, counter = (pattern.fullmatch(name_key(column.name)) for pattern in (_INDEX, _COUNTER))
    ranks = whole and len(numbers) > 4 and (np.diff(np.sort(numbers)) == 1).all()
    if whole and (index or (counter and (ranks or steps.min() >= 0))):
        return Role("ignore", "an index", doubtful=len(np.unique(numbers)) < len(numbers))
    if ranks and ((abs(steps) == 1).all() or column.name == "column 1"):
        return _COUNTS_ROWS
    since_1970 = any(1e9 * unit < numbers[0] <= numbers[-1] < 3e9 * unit for unit in (1, 1e3))
    if steps.min() > 0 and (since_1970 or re.fullmatch(r"time|(elapsed|wall|clock).*", name)):
        return _KEEPS_TIME
    if 2 * column.filled.sum() < len(column.filled):
        return Role("ignore", "mostly empty", doubtful=True)
    return Role("input")


def _role_of_text(column: Column) -> Role:
    labels = set(column.labels[column.filled])
    keys = [name_key(label) for label in labels]
    if all(SUCCEEDED.fullmatch(key) or _FAILED.fullmatch(key) for key in keys):
        return Role("status", "marks failed trials")
    if 2 * sum(bool(_DATE_OR_CLOCK.search(label[:40])) for label in labels) > len(labels):
        return Role("ignore", "a time stamp")
    remarks = re.fullmatch(r"(note|comment|remark)s?", name_key(column.name))
    if remarks or 2 * column.filled.sum() < len(column.filled):
        return Role("ignore", "remarks")
    if len(labels) == 1:
        return Role("ignore", "constant")
    if len(labels) <= MAX_CATEGORIES and 2 * len(labels) <= column.filled.sum():
        return Role("category")
    if 2 * sum(bool(re.match(r"[-+]?[\d.,]+ ?\D{1,8}$", label)) for label in labels) > len(labels):
        return Role("ignore", "numbers mixed with text; put units in the header", doubtful=True)
    return Role("ignore", "text")


def has_failed(label: str) -> bool:
    return bool(_FAILED.fullmatch(name_key(label)))


def _is_measured(column: Column, others: list[Column], objective: Column) -> bool:
    """Whether it scatters a little where all the others repeat. A setting repeats, or jumps."""
    keys = [other.numbers if other.numeric else other.labels for other in others]
    values = pd.Series(np.where(np.isfinite(column.numbers), column.numbers, np.nan))
    spreads = values.groupby(keys).std().dropna()
    scattered = spreads[spreads > 0]
    # Results tend to rise and fall together, which is further evidence.
    together = abs(values.rank().corr(pd.Series(objective.numbers).rank())) > 0.6
    return bool(
        len(scattered) >= max(3, 0.6 * len(spreads))
        and scattered.median() < (0.3 if together else 0.1) * values.std()
        and scattered.max() < 0.6 * values.std()
    )
