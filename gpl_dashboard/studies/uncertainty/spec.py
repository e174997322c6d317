"""The settings of an uncertainty study."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field

from gpl_dashboard.errors import InputError
from gpl_dashboard.gp.catalogue import KERNELS
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.studies.network_settings import (
    MOST_INPUTS,
    MOST_STARTS,
    PAPER_NETWORK,
    NetworkRuleSettings,
)
from gpl_dashboard.studies.spec import (
    Ascending,
    CommaSeparated,
    Example,
    FunctionSpec,
    dimension,
    setting,
)

if TYPE_CHECKING:
    from gpl_dashboard.problems.problem import Problem

MOST_SAMPLES, MOST_PROBLEMS, MOST_FITS_IN_ALL = 5000, 48, 6000

# Above two inputs there is no spline to descend on, and a descent costs a thousand times as much.
_EFFORT_ON_A_GRID = {"fits": 30, "realisations": 30, "starts": 10_000, "escapes": 100}
_EFFORT_OFF_A_GRID = {"fits": 3, "realisations": 10, "starts": 300, "escapes": 10}

_PAPER_PROBLEMS = ["schwefel", "levy", "griewank", "styblinski-tang"]
_QUICK = {"fits": 4, "realisations": 10, "starts": 2000}
_EXAMPLES = (
    Example(
        "schwefel",
        "Schwefel from few samples",
        "How many of its 64 optima can 40, 50 or 100 evaluations reveal?",
        {
            "problems": ["schwefel"],
            "samples": [40, 50, 100],
            **_QUICK,
            "fits": 2,
            "realisations": 20,
        },
        view={"samples": 50},
    ),
    Example(
        "paper",
        "Paper: a quick look",
        "Karatas, Goodfellow and Fieldsend's method on Levy, with fewer repeats. Its fits are "
        "good, yet its raw counts of optima are far out.",
        {"preset": "paper", "problems": ["levy"], **_QUICK},
    ),
    Example(
        "paper-full",
        "Paper: the whole experiment",
        "Four functions, four sample sizes, 30 fits of 30 realisations, 10,000 descents on each.",
        {"preset": "paper", "problems": _PAPER_PROBLEMS},
    ),
    Example(
        "one-input",
        "Paper: one input",
        "Realisations close in on the function as samples are added, as in the paper's Fig. 1.",
        {"problems": ["formula:sin(x1)"], "dim": 1, "bounds": "0:12", "samples": [8, 11, 16]}
        | _QUICK,
        view={"samples": 8},
    ),
    Example(
        "bbob",
        "BBOB: Gallagher's peaks",
        "A hundred peaks with no pattern to learn, so only the deepest can be resolved.",
        {"problems": ["bbob:21:1"], "samples": [200, 400, 800], **_QUICK},
    ),
)


def _repeats(name: str, title: str, help: str, **options: Any) -> Any:
    usual = f"{_EFFORT_ON_A_GRID[name]:,} in one or two dimensions and {_EFFORT_OFF_A_GRID[name]}"
    return setting(None, title, f"{help} By default {usual} above.", **options)


class UncertaintySpec(FunctionSpec, NetworkRuleSettings):
    study = "uncertainty"
    question = "With N evaluations, how well can that network be known?"
    subject = "problems"
    examples = _EXAMPLES
    warm_up = tuple(
        {"problems": ["levy"], "dim": dim, "samples": [20], "kernel": "additive+rbf"}
        | {"fits": 1, "realisations": 1, "starts": 20, "escapes": 2, "node_limit": 10}
        for dim in (2, 3)
    )

    problems: tuple[str | PythonFunction, ...] = setting(
        ..., "Problems", "One or more functions.", min_length=1, max_length=MOST_PROBLEMS
    )
    dim: int | None = dimension(MOST_INPUTS)
    samples: Annotated[
        tuple[Annotated[int, Field(ge=4, le=MOST_SAMPLES)], ...],
        CommaSeparated,
        Ascending,
    ] = setting(
        (50, 100, 200, 400),
        "Samples",
        f"Evaluations that each model is fitted to: one size or several, up to {MOST_SAMPLES:,}.",
        min_length=1,
        max_length=10,
    )
    fits: int | None = _repeats(
        "fits", "Fits", "Models for each size, each on a fresh sample.", ge=1, le=200
    )
    realisations: int | None = _repeats(
        "realisations", "Realisations", "Functions drawn from each model.", ge=1, le=500
    )
    starts: int | None = _repeats(
        "starts", "Starts", "Descents on each landscape.", advanced=True, ge=10, le=MOST_STARTS
    )
    escapes: int | None = _repeats(  # type: ignore[assignment]
        "escapes", "Escapes", "Moves tried from each optimum.", advanced=True, ge=1, le=1000
    )
    kernel: Literal[("auto", *KERNELS)] = setting(  # type: ignore[valid-type]
        "auto", "Kernel", "By default, whichever predicts held-out samples best.", advanced=True
    )
    tuning: Literal["likelihood", "random-search"] = setting(
        "likelihood",
        "Tuning",
        "By likelihood, or as in the paper: a random search, with 30% of the samples choosing "
        "between the RBF, Matérn 3/2 and linear kernels.",
        advanced=True,
    )

    @classmethod
    def paper_settings(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        settings = PAPER_NETWORK | {"problems": _PAPER_PROBLEMS, "tuning": "random-search"}
        # The usual number of starts is already the paper's, in its two dimensions.
        return {name: value for name, value in settings.items() if name != "starts"}

    def for_dimension(self, dim: int) -> Self:
        """The same settings, with every repeat count filled in."""
        usual = _EFFORT_ON_A_GRID if dim <= 2 else _EFFORT_OFF_A_GRID
        return self.model_copy(update={name: getattr(self, name) or usual[name] for name in usual})

    def resolved_problems(self) -> list["Problem"]:
        from gpl_dashboard.problems.catalogue import resolve

        return resolve(self.problems, dim=self.dim, bounds=self.bounds, maximise=self.maximise)

    def check(self) -> None:
        problems = self.resolved_problems()
        if len(problems) > MOST_PROBLEMS:
            raise InputError(f"That is {len(problems)} problems; the limit is {MOST_PROBLEMS}.")
        for problem in problems:
            if problem.dim > MOST_INPUTS:
                limit = f"networks are built in at most {MOST_INPUTS}"
                raise InputError(f"{problem.label} has {problem.dim} dimensions; {limit}.")
        fits = len(self.samples) * sum(self.for_dimension(each.dim).fits or 0 for each in problems)
        if fits > MOST_FITS_IN_ALL:
            raise InputError(
                f"That is {fits:,} fits in all; the limit is {MOST_FITS_IN_ALL:,}.", "fits"
            )
