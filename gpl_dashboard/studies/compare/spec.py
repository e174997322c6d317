"""The settings of a comparison."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.studies.spec import Ascending, CommaSeparated, Example, FunctionSpec, setting

MAX_SAMPLES = 6000

_FAMILIES = {
    "sphere-to-rastrigin": "Sphere to Rastrigin",
    "sphere-to-ellipse": "Sphere to Ellipse",
    "rastrigin-to-flat": "Rastrigin to Flat",
    "linear-to-sphere": "Linear to Sphere",
}
# Saleem, Gallagher and Wood's sample size in each dimension.
PAPER_SAMPLES = {2: 1000, 5: 2500}

_EXAMPLES = (
    Example(
        "kinds",
        "Eight kinds of landscape",
        "Three instances of eight BBOB functions. Their values differ, but their structure tells "
        "which belong together.",
        {"problems": [f"bbob:{f}:1-3" for f in (1, 2, 3, 8, 13, 16, 21, 24)], "samples": [300]},
        {"view": "structure"},
    ),
    Example(
        "paper",
        "Paper: the four families",
        "Saleem, Gallagher and Wood's 44 problems in 2-D, with their tables and figures.",
        {"preset": "paper", "problems": list(_FAMILIES), "dim": 2},
    ),
    Example(
        "bbob",
        "BBOB",
        "Five instances of all 24 functions, in five dimensions.",
        {"problems": ["bbob:1-24:1-5"], "dim": 5, "samples": [500]},
        {"view": "structure"},
    ),
    *(
        Example(
            f"{name}-{dim}d",
            f"Paper: {label}, {dim}-D",
            f"The paper's 11 steps, on {samples:,} samples.",
            {"preset": "paper", "problems": [name], "dim": dim},
        )
        for dim, samples in PAPER_SAMPLES.items()
        for name, label in _FAMILIES.items()
    ),
)


class CompareSpec(FunctionSpec):
    study = "compare"
    question = "Which of these problems resemble each other?"
    subject = "problems"
    examples = _EXAMPLES
    warm_up = ({"problems": ["sphere-to-rastrigin:1-4"], "samples": [20], "probes": 16},)

    problems: tuple[str | PythonFunction, ...] = setting(
        (), "Problems", "Two or more problems, counting any tables.", max_length=360
    )
    tables: tuple[TableChoice, ...] = setting(
        (), "Tables", "Evaluated designs, each modelled on its own rows.", max_length=40
    )
    samples: Annotated[
        tuple[Annotated[int, Field(ge=3, le=MAX_SAMPLES)], ...],
        CommaSeparated,
        Ascending,
    ] = setting(
        (1000,),
        "Samples",
        f"Evaluations of each problem, up to {MAX_SAMPLES:,}. Several sizes show whether the "
        "picture has settled.",
        min_length=1,
        max_length=6,
    )
    resamples: int = setting(
        0,
        "Resamples",
        "Refit on this many independent samples, to show which differences are real.",
        ge=0,
        le=5,
    )
    design: Literal["lhs", "sobol", "uniform"] = setting(
        "lhs", "Design", "Latin hypercube, Sobol or uniform points.", advanced=True
    )
    test_points: int = setting(
        2000,
        "Test points",
        "Further evaluations of each problem, which judge its model.",
        advanced=True,
        ge=10,
        le=20_000,
    )
    probes: int = setting(
        512, "Probes", "Points at which the models are compared.", advanced=True, ge=16, le=1024
    )

    @classmethod
    def paper_settings(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        samples = PAPER_SAMPLES[2 if str(given.get("dim") or 2) in ("1", "2") else 5]
        return {"samples": [samples]} | ({} if given.get("tables") else {"problems": [*_FAMILIES]})

    def check(self) -> None:
        from gpl_dashboard.studies.compare.roster import Roster

        Roster.of(self)

    def upload_digests(self) -> tuple[str, ...]:
        return tuple(table.file.digest for table in self.tables)
