"""A study as one HTML file that needs nothing else."""

import json
import platform
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from gpl_dashboard.asset_folder import ASSETS
from gpl_dashboard.figures import catalogue, reproduce
from gpl_dashboard.figures.drawing import for_browser
from gpl_dashboard.figures.table_text import as_text
from gpl_dashboard.studies.result import Result

CITATIONS = (
    "S. Saleem, M. Gallagher and I. Wood, “A Model-Based Framework for Black-Box Problem "
    "Comparison Using Gaussian Processes”.",
    "M. D. Karatas, M. Goodfellow and J. E. Fieldsend, “Exploring the Uncertainty of Approximated "
    "Fitness Landscapes via Gaussian Process Realisations”.",
    "J. Wilson, V. Borovitskiy, A. Terenin, P. Mostowsky and M. Deisenroth, “Efficiently Sampling "
    "Functions from Gaussian Process Posteriors”.",
)
_PACKAGES = ("gpl-dashboard", "numpy", "scipy", "numba", "scikit-learn", "ioh", "plotly")

_templates = Environment(loader=PackageLoader("gpl_dashboard.figures"), autoescape=True)
_templates.filters.update(
    as_text=as_text,
    figure=for_browser,
    kind=lambda panel: type(panel).__name__,
    setting=lambda value: "automatic" if value is None else json.dumps(value, ensure_ascii=False),
    asset=lambda name: (ASSETS / name).read_text(encoding="utf-8"),
)


def report(result: Result[Any]) -> str:
    versions = {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
    return _templates.get_template("report.html").render(
        result=result,
        settings=result.spec.model_dump(mode="json"),
        tabs=catalogue.tabs(result, {}),
        command=reproduce.command(result.spec),
        python=reproduce.python(result.spec),
        versions=versions,
        citations=CITATIONS,
        plotly=get_plotlyjs(),
    )


def notebook_summary(result: Result[Any]) -> str:
    return _templates.get_template("notebook.html").render(result=result, tables=result.tables())
