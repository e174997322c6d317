"""Run a study in a terminal: a progress bar, then a short summary or the JSON."""

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gpl_dashboard.api import Study
from gpl_dashboard.errors import InputError
from gpl_dashboard.figures.table_text import as_text
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.result import Result
from gpl_dashboard.studies.spec import Spec

_ROWS_SHOWN = 12
_INTERRUPTED = 130


def run(spec: Spec, *, as_json: bool, out: Path | None, scheduler: str | None) -> None:
    messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if out:
        _check_writable(out)
    # Whatever a user's own function prints must not end up inside the JSON.
    with redirect_stdout(sys.stderr):
        study = Study(_compute(spec, scheduler, messages))
    for warning in study.warnings:
        messages.print(f"Warning: {warning}", style="yellow")
    if as_json:
        print(json.dumps(study.to_dict(), allow_nan=False))
    else:
        _print_summary(study)
    if out:
        try:
            messages.print(f"Wrote {len(study.save(out))} files to {out}. Start with report.html.")
        except OSError as error:
            raise InputError(f"Cannot write to {out}: {error.strerror}.") from None


def _check_writable(folder: Path) -> None:
    """Before the computing, which would otherwise be lost."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write to {folder}: Permission denied.")


def _compute(spec: Spec, scheduler: str | None, console: Console) -> Result[Any]:
    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    try:
        with progress.Progress(*columns, console=console, redirect_stdout=False) as bar:
            line = bar.add_task("Starting", total=1)
            result = execute.run(
                spec,
                scheduler=scheduler,
                on_progress=lambda now: bar.update(
                    line, completed=now.fraction, description=now.label
                ),
            )
            bar.update(line, completed=1, description="Done")
    except KeyboardInterrupt:
        # Tasks may still be inside compiled code, which an orderly exit would unload under them.
        os._exit(_INTERRUPTED)
    return result


def _print_summary(study: Study) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    headline, *rest = study.summary.splitlines()
    console.print(headline, style="bold", soft_wrap=True)
    for line in rest:
        console.print(line, soft_wrap=True)
    for rows in list(study.tables.values())[:1]:
        texts = as_text(rows.head(_ROWS_SHOWN))
        table = Table(box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
        for name, values in rows.items():
            numeric = values.dtype.kind in "iuf"
            table.add_column(Text(str(name)), justify="right" if numeric else "left")
        for row in texts.itertuples(index=False):
            table.add_row(*map(Text, row))
        # A narrow terminal must not cut digits off numbers.
        console.width = max(console.width, Console(width=10_000).measure(table).maximum)
        console.print(table)
        if len(rows) > _ROWS_SHOWN:
            console.print(f"The first {_ROWS_SHOWN} of {len(rows):,} rows; --out DIR writes all.")
