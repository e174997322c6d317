"""The command. Each study's options are made from its spec."""

import gc
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from gpl_dashboard.studies.local_input import build_spec, options
from gpl_dashboard.studies.settings import Setting, as_typed, flag
from gpl_dashboard.studies.spec import Spec, SpecError

_SCHEDULER = typer.Option(metavar="ADDRESS", help="Send the tasks to this Dask scheduler.")
_SUBJECTS = {
    "problem": "A name such as levy or bbob:15:1, formula:… or python:module:function.",
    "problems": "Names such as levy or bbob:1-24:1, formula:… or python:module:function.",
    "table": "A table of evaluated designs: CSV, TSV, XLSX or an optimiser's log.",
}
_METAVARS = {int: "INTEGER", float: "NUMBER", tuple: "LIST"}


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """See what a black-box optimisation problem looks like. With no command, opens the app."""
    if version:
        from importlib import metadata

        print(metadata.version("gpl-dashboard"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        _serve(open_browser=True)


def _serve(
    host: Annotated[str, typer.Option(help="Beyond loopback, a token is needed.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8050,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes that serve pages.")] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open a browser.")] = False,
    scheduler: Annotated[str | None, _SCHEDULER] = None,
) -> None:
    """Serve the app."""
    from gpl_dashboard.web.serve import serve

    serve(host, port, workers, open_browser, scheduler)


def _parameter(name: str, kind: Any, declaration: Any, default: Any = None) -> inspect.Parameter:
    annotation = Annotated[kind, declaration]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _option(setting: Setting, kind: type[Spec]) -> inspect.Parameter:
    """Values stay text, so that the spec alone judges them, in the same words as in the app."""
    of_spec = setting.name in kind.model_fields
    panel = "More settings" if setting.advanced else "Settings" if of_spec else "Reading a table"
    shown: dict[str, Any] = {"help": setting.help, "rich_help_panel": panel, "show_default": False}
    if setting.kind is bool:
        names = f"{flag(setting.name)}/{flag(setting.name, False)}"
        return _parameter(setting.name, bool | None, typer.Option(names, **shown))
    if setting.choices:
        shown["help"] += f" One of: {', '.join(setting.choices)}."
    if setting.default not in (None, ()):
        shown["help"] += f" Default: {as_typed(setting.default)}."
    option = typer.Option(flag(setting.name), metavar=_METAVARS.get(setting.kind, "TEXT"), **shown)
    repeatable = setting.kind is tuple and not of_spec
    return _parameter(setting.name, list[str] | None if repeatable else str | None, option)


def _study_command(kind: type[Spec]) -> Callable[..., None]:
    def command(
        subjects: list[str] | str | None,
        as_json: bool,
        out: Path | None,
        scheduler: str | None,
        **given: Any,
    ) -> None:
        # A console script leaves the current folder off the path that `python:` problems need.
        sys.path.append(str(Path.cwd()))
        listed = [subjects] if isinstance(subjects, str) else subjects or []
        spec = build_spec(kind, [_subject(text) for text in listed], given)
        from gpl_dashboard import terminal

        terminal.run(spec, as_json=as_json, out=out, scheduler=scheduler)

    subject_help = _SUBJECTS[kind.subject] + " Or tables' files." * ("tables" in kind.model_fields)
    subject = typer.Argument(metavar=kind.subject.upper(), help=subject_help, show_default=False)
    out = typer.Option(metavar="DIR", file_okay=False, help="Write the report and tables here.")
    preset = typer.Option(metavar="paper", help="Use the paper's settings unless others are given.")
    parameters = [
        _parameter(
            "subjects", list[str] | None if kind.subject == "problems" else str | None, subject
        ),
        *(_option(setting, kind) for setting in options(kind)),
        *([] if kind.paper_settings({}) is None else [_parameter("preset", str | None, preset)]),
        _parameter("as_json", bool, typer.Option("--json", help="Print one JSON object."), False),
        _parameter("out", Path | None, out),
        _parameter("scheduler", str | None, _SCHEDULER),
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _subject(text: str) -> Any:
    """A JSON object is a table's file with options of its own."""
    try:
        return json.loads(text) if text.startswith("{") else text
    except ValueError as error:
        raise InputError(f"{text} is not valid JSON: {error}.") from None


def build_cli() -> typer.Typer:
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    cli.callback(invoke_without_command=True)(_root)
    for study in STUDIES:
        kind = spec_type(study)
        cli.command(study, help=kind.question)(_study_command(kind))
    cli.command("serve")(_serve)
    return cli


def main() -> None:
    # Imports make millions of objects that live on, which the default would keep looking through.
    gc.set_threshold(100_000)
    try:
        build_cli()()
    except InputError as error:
        messages = error.messages if isinstance(error, SpecError) else {"": str(error)}
        for field, text in messages.items():
            place = "" if field in ("", "tables", *_SUBJECTS) else f"{flag(field)}: "
            print(f"Error: {place}{text}", file=sys.stderr)
        sys.exit(2)
