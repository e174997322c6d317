"""The rows of the Runs page."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from gpl_dashboard.runs.service import ACTIVE, Listed, RunStatus
from gpl_dashboard.runs.store import Run
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web import links

_HEADINGS = ("Run", "Study", "State", "Created", "Computing time", "Actions")


def _words(value: Any) -> str:
    """A setting in brief. An uploaded table goes by its name."""
    if isinstance(value, dict):
        return _words(value.get("file") or value.get("name", ""))
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value)


def subject(run: Run) -> str:
    return _words(run.settings.get(spec_type(run.study).subject, ""))


def _changed_settings(run: Run) -> Iterator[str]:
    study = spec_type(run.study)
    for name, field in study.model_fields.items():
        default = list(field.default) if isinstance(field.default, tuple) else field.default
        value = run.settings.get(name, default)
        if name != study.subject and value != default and (words := _words(value)):
            yield str(field.title) if value is True else f"{field.title}: {words}"


def matches(listed: Listed, search: str) -> bool:
    """Whether every word is somewhere in what the run's row says, or in its id."""
    if not (words := search.casefold().split()):
        return True
    run = listed.run
    parts = [listed.id, run.name, run.study, listed.status.state, subject(run)]
    text = " ".join([*parts, *_changed_settings(run)]).casefold()
    return all(word in text for word in words)


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{int(seconds < 10)}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 3600 else f"{seconds / 3600:.1f} h"


def _age(created: datetime) -> str:
    """Relative, because the server does not know the reader's time zone."""
    minutes = (datetime.now(UTC) - created).total_seconds() // 60
    if minutes < 60:
        return f"{minutes:.0f} min ago" if minutes >= 1 else "Just now"
    return f"{minutes // 60:.0f} h ago" if minutes < 48 * 60 else f"{created:%d %b %Y}".lstrip("0")


def _state(status: RunStatus) -> Component:
    words = status.state.title()
    if status.position:
        words += f", number {status.position}"
    elif status.state != "finished":
        words += f", {status.fraction:.0%}"
    return html.Span(words, title=status.error, className=f"run-state {status.state}")


def _row(listed: Listed) -> Component:
    run, status = listed.run, listed.status
    title = run.name or subject(run)
    details = " · ".join([*([subject(run)] if run.name else []), *_changed_settings(run)])

    def button(action: str) -> Component:
        data: dict[str, Any] = {"data-run": listed.id, "data-action": action.lower()}
        return html.Button(action, className=action.lower(), **data)

    actions = [
        button("Rename"),
        dcc.Link(
            "Duplicate",
            href=links.study_link(run.study, run.settings),
            title="Open these settings in the form, to change them and run again",
        ),
        html.A("Export", href=f"{links.prefix()}runs/{listed.id}/export"),
        button("Delete"),
    ]
    if status.state != "finished":
        actions.insert(0, button("Cancel" if status.state in ACTIVE else "Resume"))
    link = dcc.Link(title, href=links.study_link(run.study, run.settings, listed.id), title=title)
    cells = [
        html.Th([link, html.Small(details, title=details)], scope="row"),
        html.Td(run.study.title()),
        html.Td(_state(status)),
        html.Td(_age(run.created), title=f"{run.created.astimezone(UTC):%Y-%m-%d %H:%M} UTC"),
        html.Td(_duration(status.seconds) if status.seconds else "–"),
        html.Td(actions),
    ]
    return html.Tr(cells, key=listed.id)


def table(rows: list[Listed]) -> Component:
    head = html.Thead(html.Tr([html.Th(heading, scope="col") for heading in _HEADINGS]))
    return html.Table([head, html.Tbody([_row(listed) for listed in rows])], className="runs")
