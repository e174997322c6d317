"""The Landscape study's settings."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.studies.network_settings import (
    MOST_INPUTS,
    MOST_STARTS,
    PAPER_NETWORK,
    NetworkRuleSettings,
)
from gpl_dashboard.studies.spec import CommaSeparated, Example, FunctionSpec, dimension, setting

if TYPE_CHECKING:
    from gpl_dashboard.problems.problem import Problem

_StartCount = Annotated[int, Field(ge=10, le=MOST_STARTS)]


class LandscapeSpec(NetworkRuleSettings, FunctionSpec):
    study = "landscape"
    question = "What are this function's optima, and how do they connect?"
    subject = "problem"
    examples = (
        Example(
            "schwefel",
            "Schwefel's 64 optima",
            "A deceptive function: the best optimum lies in a corner, far from the next best.",
            {"problem": "schwefel"},
        ),
        Example(
            "paper",
            "Paper: how many starts are enough?",
            "Karatas, Goodfellow and Fieldsend's Figs. 2 and 3 for Levy, with 10 repeats.",
            {"problem": "levy", "preset": "paper", "repeats": 10},
        ),
        Example(
            "gallagher",
            "Gallagher's peaks in 5-D",
            "A BBOB function with little global structure, in projection and slices.",
            {"problem": "bbob:22:1", "dim": 5},
        ),
    )
    warm_up = (
        {"problem": "himmelblau", "starts": 20, "escapes": 2},
        {"problem": "sphere", "dim": 3, "starts": 10, "escapes": 2},
    )

    problem: Annotated[str, Field(max_length=4000)] | PythonFunction = setting(
        ..., "Problem", "One function, such as levy, bbob:21:1, cec2013:4 or formula:x1^2+sin(x2)."
    )
    dim: int | None = dimension(MOST_INPUTS)
    starts: _StartCount | None = setting(
        None,
        "Starts",
        "Descents that look for optima, from a Latin hypercube. By default 10,000 in one and two "
        "dimensions, falling to 500 in ten.",
    )
    repeats: int = setting(
        0,
        "Repeats",
        "Rebuild the network this many times for each of the start counts, to see whether its "
        "metrics have settled.",
        advanced=True,
        ge=0,
        le=100,
    )
    start_counts: Annotated[tuple[_StartCount, ...], CommaSeparated] = setting(
        (100, 200, 500, 1000, 2000, 5000, 10_000),
        "Start counts",
        "The numbers of starts that the repeats try.",
        advanced=True,
        min_length=1,
        max_length=12,
    )

    @classmethod
    def paper_settings(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {**PAPER_NETWORK, "repeats": 30}

    def resolve(self) -> "Problem":
        from gpl_dashboard.problems.catalogue import resolve

        found = resolve([self.problem], dim=self.dim, bounds=self.bounds, maximise=self.maximise)
        if len(found) > 1:
            raise InputError(
                f"That names {len(found)} problems, and Landscape studies one, such as "
                f"{found[0].name}."
            )
        if found[0].dim > MOST_INPUTS:
            raise InputError(
                f"{found[0].label} has {found[0].dim} inputs. Landscape takes up to {MOST_INPUTS}."
            )
        return found[0]

    def starts_in(self, dim: int) -> int:
        # A descent's work grows about as the square of the dimension.
        return self.starts or min(10_000, max(500, 50_000 // dim**2 // 500 * 500))

    def check(self) -> None:
        self.resolve()
