"""Problems by name: `levy`, `sphere-to-ellipse:4`, `bbob:1-24:1-5`, `cec2013:4`, `formula:…`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import islice

import numpy as np

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems import formulas, python_function, suites
from gpl_dashboard.problems.bounds import parse_bounds
from gpl_dashboard.problems.classics import CLASSICS
from gpl_dashboard.problems.definition import (
    ANY_DIM,
    MAX_DIM,
    TWO_OR_MORE,
    Box,
    Definition,
    describe_dims,
)
from gpl_dashboard.problems.families import FAMILIES, MEMBERS
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.python_calls import PointByPoint
from gpl_dashboard.problems.python_function import PythonFunction

MAX_PROBLEMS = 360
DEFAULT_DIM = 2
_LONGEST_LABEL = 40
_CEC = {"cec2013": suites.CEC2013, "cec2022": suites.CEC2022}


@dataclass(frozen=True)
class Entry:
    """One line of a picker. `count` is above 1 for a whole family or suite."""

    name: str
    label: str
    group: str
    description: str
    dims: Sequence[int]
    count: int = 1


@cache
def entries() -> tuple[Entry, ...]:
    def listed(group: str, definitions: Collection[Definition]) -> list[Entry]:
        return [Entry(d.name, d.label, group, d.description, d.dims) for d in definitions]

    found = listed("Classic functions", CLASSICS.values())
    for name, family in FAMILIES.items():
        label = f"{family.label}, all {len(MEMBERS)}"
        found.append(Entry(name, label, "Families", family.description, ANY_DIM, len(MEMBERS)))
    for name, label, count in (("bbob:1-24:1", "", 24), ("bbob:1-24:1-5", " × 5 instances", 120)):
        description = "The noiseless functions of the COCO platform."
        found.append(Entry(name, f"BBOB, all 24{label}", "BBOB", description, TWO_OR_MORE, count))
    found += listed("BBOB", [suites.bbob(number, 1) for number in suites.BBOB])
    for name, group in (("cec2013", "CEC 2013 niching"), ("cec2022", "CEC 2022")):
        members = _CEC[name].values()
        dims = tuple(sorted({dim for member in members for dim in member.dims}))
        description = "Every problem of the suite that exists in the chosen dimension."
        found.append(Entry(name, f"{group}, all", group, description, dims, len(members)))
        found += listed(group, members)
    for family in FAMILIES.values():
        found += listed(family.label, [family.member(number) for number in MEMBERS])
    return tuple(found)


def resolve(
    names: Sequence[str | PythonFunction],
    *,
    dim: int | None = None,
    bounds: str | None = None,
    maximise: bool = False,
) -> list[Problem]:
    """The problems in the order given. One named twice is kept twice, with distinct labels.

    Without `dim`, a problem that exists in one dimension only keeps it, so dimensions may differ.
    """
    box = parse_bounds(bounds) if bounds and bounds.strip() else None
    named = list(islice(((name, d) for name in names for d in _expand(name)), MAX_PROBLEMS + 1))
    if not 0 < len(named) <= MAX_PROBLEMS:
        raise InputError(f"Choose from 1 to {MAX_PROBLEMS} problems.", "problems")

    shared_dim = dim or _suggested_dim([d for name, d in named if not _is_suite(name)], box)
    # A whole suite means those of its problems that exist in this dimension.
    fitting = {name for name, d in named if _is_suite(name) and shared_dim in d.dims}
    chosen = [d for name, d in named if name not in fitting or shared_dim in d.dims]
    any_without_box = any(d.box is None for d in chosen)

    problems = []
    seen: Counter[str] = Counter()
    for definition in chosen:
        adjusted = definition.box is None or not any_without_box
        own_dim = definition.own_dim if dim is None and shared_dim not in definition.dims else None
        lower, upper = _corners(definition, own_dim or shared_dim, box if adjusted else None)
        seen[definition.label] += 1
        repeat = seen[definition.label]
        problems.append(
            Problem(
                definition.name,
                definition.function,
                lower,
                upper,
                maximise=definition.maximise or (maximise and adjusted),
                reusable=definition.reusable,
                label=definition.label + (f" ({repeat})" if repeat > 1 else ""),
            )
        )
    return problems


def _is_suite(name: str | PythonFunction) -> bool:
    return isinstance(name, str) and name.strip().lower() in _CEC


def _suggested_dim(definitions: Sequence[Definition], box: Box | None) -> int:
    if box and len(box) > 1:
        return len(box)
    return max((d.own_dim for d in definitions if d.own_dim), default=DEFAULT_DIM)


def _corners(definition: Definition, dim: int, given: Box | None) -> np.ndarray:
    if dim not in definition.dims:
        raise InputError(
            f"{definition.label} exists in {describe_dims(definition.dims)}, not in {dim}-D.", "dim"
        )
    box = given or definition.box
    if box is None:
        raise InputError(f"{definition.label} needs bounds, such as -5:5 or -5:10,0:15.", "bounds")
    if len(box) not in (1, dim):
        raise InputError(f"The bounds give {len(box)} ranges for {dim} input(s).", "bounds")
    return np.broadcast_to(np.array(box, dtype=float), (dim, 2)).T.copy()


def _expand(given: str | PythonFunction) -> Iterator[Definition]:
    if isinstance(given, PythonFunction):
        label = _shortened(given.name.rpartition(":")[2])
        yield Definition(given.name, label, "", PointByPoint(given), None, reusable=False)
        return
    name = given.strip()
    if name.lower().startswith(formulas.PREFIX):
        yield _formula(name[len(formulas.PREFIX) :].strip())
        return
    head, *parts = re.sub(r"[_– ]", "-", name.lower()).split(":")
    if head in CLASSICS and not parts:
        yield CLASSICS[head]
    elif head in FAMILIES and len(parts) <= 1:
        yield from map(FAMILIES[head].member, _numbers(parts, MEMBERS, f"Members of {head}"))
    elif head in _CEC and len(parts) <= 1:
        yield from (_CEC[head][n] for n in _numbers(parts, _CEC[head], f"Problems of {head}"))
    elif head == "bbob" and len(parts) <= 2:
        instances = _numbers(parts[1:] or ["1"], suites.BBOB_INSTANCES, "BBOB instances")
        for number in _numbers(parts, suites.BBOB, "BBOB functions"):
            yield from (suites.bbob(number, instance) for instance in instances)
    else:
        raise InputError(_why_unknown(name, head), "problems")


def _formula(text: str) -> Definition:
    formula = formulas.parse(text)
    highest = formula.highest_input
    return Definition(
        formulas.PREFIX + text,
        _shortened(text),
        "",
        formula,
        None,
        range(max(highest, 1), MAX_DIM + 1),
        own_dim=max(highest, DEFAULT_DIM) if formula.uses_all_inputs and highest else highest,
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def _numbers(parts: Sequence[str], allowed: Collection[int], what: str) -> Collection[int]:
    """The number or range in the first part, or else all that are allowed."""
    if not parts:
        return allowed
    if match := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", parts[0]):
        first, last = int(match[1]), int(match[2] or match[1])
        if first <= last and first in allowed and last in allowed:
            return range(first, last + 1)
    raise InputError(
        f"{what} are numbered 1 to {len(allowed)}. Give one, or a range such as 1-5, "
        f"not {parts[0][:20]!r}.",
        "problems",
    )


def _why_unknown(name: str, head: str) -> str:
    if name.startswith(python_function.PREFIX):
        return "Python functions can be studied from the command line and the library only."
    unknown = f"Unknown problem {name[:60]!r}."
    if close := get_close_matches(head[:60], [*CLASSICS, *FAMILIES, "bbob", *_CEC], n=1):
        return f"{unknown} Did you mean {close[0]!r}?"
    if re.search(r"\bx\d", name):
        return f"{unknown} Put {formulas.PREFIX!r} before a formula."
    return f"{unknown} Try a name such as levy, sphere-to-rastrigin, bbob:15:1 or formula:x1^2+x2."
