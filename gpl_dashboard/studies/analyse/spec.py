"""The settings of Analyse."""

from typing import Any, ClassVar

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.choice import TableChoice
from gpl_dashboard.problems.tables.file import TableFile
from gpl_dashboard.studies.network_settings import (
    MOST_STARTS,
    NetworkRuleSettings,
    node_limit_setting,
)
from gpl_dashboard.studies.spec import Example, setting

EXAMPLE_TABLE = {
    "file": TableFile.example().model_dump(),
    "objective": "Reflectance (%)",
    "direction": "minimise",
}


class AnalyseSpec(NetworkRuleSettings):
    study: ClassVar[str] = "analyse"
    question: ClassVar[str] = (
        "What does my table of evaluated designs tell me, and what should I try next?"
    )
    subject: ClassVar[str] = "table"
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "coating",
            "An anti-reflection coating",
            "120 simulated trials of a two-layer coating: which thicknesses reflect least?",
            {"table": EXAMPLE_TABLE},
        ),
    )
    warm_up: ClassVar[tuple[dict[str, Any], ...]] = (
        {"table": EXAMPLE_TABLE, "realisations": 8, "networks": 1, "starts": 20, "batch": 1},
    )

    table: TableChoice = setting(..., "Table", "Evaluated designs, one to a row.")
    batch: int = setting(
        5, "Suggestions", "How many designs to suggest evaluating next.", ge=1, le=100
    )
    realisations: int = setting(
        64,
        "Realisations",
        "Functions drawn from the model. Support and the chance of being best are shares of these.",
        advanced=True,
        ge=8,
        le=1000,
    )
    networks: int | None = setting(
        None,
        "Networks",
        "Realisations whose whole network is built, for the violins. By default 32 for one or two "
        "inputs, 12 for up to ten, and none above that.",
        advanced=True,
        ge=0,
        le=200,
    )
    starts: int | None = setting(
        None,
        "Starts",
        "Descents on each realisation. By default 2,000 for one or two inputs, and fewer for more.",
        advanced=True,
        ge=4,
        le=MOST_STARTS,
    )
    escapes: int = setting(
        20, "Escapes", "Moves tried from each optimum.", advanced=True, ge=1, le=1000
    )
    node_limit: int | None = node_limit_setting(
        "By default 2,000 for one or two inputs. Above that, a realisation's is a few dozen, or "
        "about twice the mean's count of optima."
    )

    def check(self) -> None:
        from gpl_dashboard.problems.tables.loading import load

        dataset = load(self.table)
        if self.table.direction is None:
            raise InputError(f"Say whether to minimise or maximise {dataset.objective!r}.")

    def upload_digests(self) -> tuple[str, ...]:
        return (self.table.file.digest,)
