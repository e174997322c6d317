"""The studies by name. Each is a package with `spec`, `tasks` and `result` modules."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from gpl_dashboard.studies.spec import Spec

if TYPE_CHECKING:
    from gpl_dashboard.studies.result import Result
    from gpl_dashboard.studies.task import Record, Task

STUDIES = ("compare", "landscape", "uncertainty", "analyse")


def spec_type(study: str) -> type[Spec]:
    if study not in STUDIES:
        raise KeyError(study)
    return resolve_name(f"gpl_dashboard.studies.{study}.spec:{study.title()}Spec")


def plan(spec: Spec) -> list["Task"]:
    """Every task of the study, each after those that it needs, the most telling first."""
    return resolve_name(f"gpl_dashboard.studies.{spec.study}.tasks:plan")(spec)


def assemble(spec: Spec, records: Mapping[str, "Record"], seconds: float = 0.0) -> "Result[Any]":
    name = f"gpl_dashboard.studies.{spec.study}.result:{spec.study.title()}Result"
    return resolve_name(name)(spec, records, seconds)
