"""A result's tabs, whichever study it is from."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from gpl_dashboard.figures.panels import Tab, View
from gpl_dashboard.studies.result import Result


def view_type(study: str) -> type[View]:
    return resolve_name(f"gpl_dashboard.figures.{study}.tabs:{study.title()}View")


def tabs(result: Result[Any], view: Mapping[str, Any]) -> list[Tab]:
    study = result.spec.study
    build = resolve_name(f"gpl_dashboard.figures.{study}.tabs:tabs")
    return build(result, view_type(study).model_validate(view))
