"""The files that a result is taken away as."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx

from gpl_dashboard.figures.report import report
from gpl_dashboard.figures.table_text import as_csv, as_latex
from gpl_dashboard.studies.result import Result

TABLE_FORMATS = {"csv": as_csv, "tex": as_latex}


def files(result: Result[Any]) -> dict[str, Callable[[], bytes]]:
    """Each file's name, with the function that gives its content."""
    found: dict[str, Callable[[], bytes]] = {
        "report.html": lambda: report(result).encode(),
        "result.json": lambda: json.dumps(result.to_dict(), allow_nan=False).encode(),
    }
    for name, rows in result.tables().items():
        for ending, write in TABLE_FORMATS.items():
            found[f"{file_stem(name)}.{ending}"] = partial(write, rows)
    for name, graph in result.graphs().items():
        found[f"{file_stem(name)}.graphml"] = partial(_graphml, graph)
    return found


def file_stem(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:100]


def _graphml(graph: nx.DiGraph) -> bytes:
    buffer = io.BytesIO()
    nx.write_graphml(graph, buffer)
    return buffer.getvalue()


def archive(result: Result[Any]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files(result).items():
            bundle.writestr(name, content())
    return buffer.getvalue()
