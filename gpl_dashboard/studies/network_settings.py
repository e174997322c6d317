"""The settings of every study that builds local optima networks."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationInfo, field_validator

from gpl_dashboard.studies.spec import Spec, setting

if TYPE_CHECKING:
    from gpl_dashboard.lon.network import Rules
    from gpl_dashboard.problems.problem import Problem

MOST_STARTS, MOST_INPUTS = 100_000, 10
_MOST_MOVES = 2_000_000
PAPER_NETWORK = {"starts": 10_000, "edge_rule": "pivot", "simplex": "coordinate"}


def node_limit_setting(default: str) -> Any:
    meaning = f"Moves between optima add no new ones past this many. {default}"
    return setting(None, "Node limit", meaning, advanced=True, ge=10, le=20_000)


class NetworkRuleSettings(Spec):
    edge_rule: Literal["escape", "pivot"] = setting(
        "escape",
        "Edge rule",
        "Escape: jump at random from each optimum, then descend. Pivot: descend from wide "
        "simplices that keep the optimum as a vertex, as Karatas, Goodfellow and Fieldsend do.",
        advanced=True,
    )
    step: float | None = setting(
        None,
        "Step",
        "How far a move from an optimum reaches, as a share of each input's range. By default, the "
        "mean distance to the nearest optimum (for pivots, between all optima).",
        advanced=True,
        ge=0.001,
        le=1,
    )
    escapes: int = setting(
        100, "Escapes", "Moves tried from each optimum.", advanced=True, ge=1, le=1000
    )
    simplex: Literal["range", "coordinate"] = setting(
        "range",
        "First simplex",
        "Sized by each input's range, so that units do not matter, or as 5% of the start's "
        "coordinates, as in SciPy.",
        advanced=True,
    )
    simplex_size: float = setting(
        0.01,
        "Simplex size",
        "The first simplex, as a share of each input's range. Descents step over smaller ripples.",
        advanced=True,
        ge=0.0005,
        le=0.5,
    )
    node_limit: int | None = node_limit_setting(
        "By default 2,000 in one and two dimensions, falling to 100 in ten."
    )

    @field_validator("node_limit")
    @classmethod
    def _within_reach(cls, limit: int | None, info: ValidationInfo) -> int | None:
        if (limit or 0) * (info.data.get("escapes") or 0) > _MOST_MOVES:
            raise ValueError(f"The node limit times the escapes must be at most {_MOST_MOVES:,}.")
        return limit

    def rules(self, problem: "Problem | None" = None) -> "Rules":
        """Without a problem, the coordinate simplex takes the unit cube's own coordinates."""
        from gpl_dashboard.lon.network import Rules

        given = self.model_dump(include=set(Rules.model_fields))
        if problem is not None and self.simplex == "coordinate":
            given["box"] = (problem.lower.tolist(), problem.upper.tolist())
        return Rules.model_validate(given)
