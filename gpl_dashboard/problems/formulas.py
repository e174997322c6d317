"""Formulas in x1…xn, parsed into a short program of NumPy operations from an allow-list."""

import ast
import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.definition import MAX_DIM

PREFIX = "formula:"
MAX_LENGTH = 2000
MAX_NESTING = 30
MAX_OPERATIONS = 400
# Points are evaluated in blocks, which keeps the intermediate arrays in the processor's cache.
_BLOCK = 8192

_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_SAME_NAME = "sin cos tan sinh cosh tanh exp log log2 log10 sqrt abs floor ceil sign hypot"
_FUNCTIONS: dict[str, np.ufunc] = {name: getattr(np, name) for name in _SAME_NAME.split()} | {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "atan2": np.arctan2,
    "ln": np.log,
    "pow": np.power,
    "round": np.rint,
}
# With one argument these run over the inputs; with several, over the arguments.
_REDUCTIONS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}
_CONSTANTS = {"pi": np.pi, "e": np.e}

# What to do, and with which number, name or function of how many arguments.
_Step: TypeAlias = tuple[str, Any, int]


@dataclass(frozen=True)
class Formula:
    """`x` stands for all the inputs and `i` for their numbers, inside sum, prod, min or max."""

    steps: tuple[_Step, ...]

    @property
    def highest_input(self) -> int:
        return max((item + 1 for kind, item, _ in self.steps if kind == "input"), default=0)

    @property
    def uses_all_inputs(self) -> bool:
        return any(kind == "x" for kind, _, _ in self.steps)

    def __call__(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        with np.errstate(all="ignore"):
            for start in range(0, len(points), _BLOCK):
                block = slice(start, start + _BLOCK)
                values[block] = self._run(np.ascontiguousarray(points[block].T))
        return values

    def _run(self, x: Floats) -> Any:
        stack: list[Any] = []
        whole = {"x": x, "i": np.arange(1.0, len(x) + 1)[:, None], "n": float(len(x))}
        for kind, item, count in self.steps:
            arguments = [stack.pop() for _ in range(count)][::-1]
            if kind == "call":
                value = item(*arguments)
            elif kind == "fold":
                value = reduce(item, arguments)
            elif kind == "reduce":
                value = item.reduce(arguments[0], axis=0)
            else:
                value = item if kind == "number" else x[item] if kind == "input" else whole[kind]
            stack.append(np.asarray(value, dtype=float))
        return stack.pop()


def _fault(message: str) -> InputError:
    return InputError(message, "problems")


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise _fault(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    source = " ".join(text.replace("^", "**").replace("−", "-").split())
    if stray := re.search(r"[^A-Za-z0-9 .,+\-*/%()<>=]", source):
        raise _fault(f"A formula cannot contain {stray.group()!r}.")
    if np.cumsum([(c == "(") - (c == ")") for c in source]).max(initial=0) > MAX_NESTING:
        raise _fault(f"The formula's brackets nest more than {MAX_NESTING} deep.")
    if len(re.findall(r"\*\*|(?<![\d.][eE])[+-]|[*/%<>,]|\w\(", source)) > MAX_OPERATIONS:
        raise _fault(f"The formula has more than {MAX_OPERATIONS} operations.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise _fault(
            f"Cannot read the formula {text.strip()[:60]!r}. Check its brackets, and write "
            "products with *, as in 2*x1^2 + sin(x2)."
        ) from None
    steps: list[_Step] = []
    if _compile(tree.body, steps.append):
        raise _fault("x and i stand for all the inputs, so put them inside sum, prod, min or max.")
    return Formula(tuple(steps))


def _compile(node: ast.expr, emit: Callable[[_Step], None]) -> bool:
    """Emit the steps for `node`, and say whether it has a value for each input."""
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            if number > sys.float_info.max:
                raise _fault("A number in the formula is too large.")
            emit(("number", float(number), 0))
            return False
        case ast.Name(id=name):
            emit(_name_step(name))
            return name in ("x", "i")
        case ast.UnaryOp(op=operator, operand=operand) if type(operator) in _OPERATORS:
            operands, step = [operand], ("call", _OPERATORS[type(operator)], 1)
        case (
            ast.BinOp(left=left, op=operator, right=right)
            | ast.Compare(left=left, ops=[operator], comparators=[right])
        ) if type(operator) in _OPERATORS:
            operands, step = [left, right], ("call", _OPERATORS[type(operator)], 2)
        case ast.Call(func=ast.Name(id=name), args=operands, keywords=[]):
            step = _call_step(name, len(operands))
        case _:
            raise _fault("A formula holds only numbers, inputs, arithmetic and named functions.")
    for_each_input = False
    for operand in operands:
        for_each_input |= _compile(operand, emit)
    if step[0] == "reduce" and not for_each_input:
        raise _fault("With one argument, sum, prod, min and max run over x, as in sum(x^2).")
    emit(step)
    return for_each_input and step[0] != "reduce"


def _name_step(name: str) -> _Step:
    if name in _CONSTANTS:
        return "number", _CONSTANTS[name], 0
    if name in ("x", "i", "n"):
        return name, None, 0
    if re.fullmatch(r"x[1-9]\d?", name) and int(name[1:]) <= MAX_DIM:
        return "input", int(name[1:]) - 1, 0
    raise _fault(f"Unknown name {name[:40]!r} in the formula. Inputs are x1 to x{MAX_DIM}.")


def _call_step(name: str, count: int) -> _Step:
    if name in _REDUCTIONS and count:
        return "reduce" if count == 1 else "fold", _REDUCTIONS[name], count
    if name == "where":
        function, wanted = np.where, 3
    elif name in _FUNCTIONS:
        function, wanted = _FUNCTIONS[name], _FUNCTIONS[name].nin
    else:
        known = ", ".join(sorted([*_FUNCTIONS, *_REDUCTIONS, "where"]))
        raise _fault(f"Cannot call {name[:40]!r} with {count} argument(s). Functions: {known}.")
    if count != wanted:
        raise _fault(f"{name} takes {wanted} argument(s), not {count}.")
    return "call", function, count
