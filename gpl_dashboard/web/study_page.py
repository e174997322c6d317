"""A study's page above its results: the question, the form and the examples."""

from typing import Any

from dash import html, remount
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web import form, launch, links


def layout(runs: Runs, study: str, run_id: str | None, encoded: str | None) -> Component:
    kind = spec_type(study)
    status = runs.status(run_id) if run_id else None
    notes = []
    settings: dict[str, Any] = {}
    try:
        if run_id and status and status.study == study:
            # The form must describe the results under it, whatever the rest of the link says.
            settings = runs.spec(run_id).model_dump(mode="json")
        elif encoded:
            spec = kind.build(links.decode_settings(encoded))
            settings = spec.model_dump(mode="json")
            if run_id:
                text = (
                    "This run is not on this server. Its settings are filled in: press Run to get "
                    "the same numbers."
                )
                notes.append(html.P(text, className="note"))
        elif run_id:
            raise InputError("Its run is not on this server, and it carries no settings.")
    except InputError as error:
        notes.append(html.P(f"This link cannot be opened. {error}", className="note bad"))
    page = html.Div(
        [
            html.Div([html.H1(study.title()), html.P(kind.question)], className="page-title"),
            form.layout(kind, settings, folded=status is not None),
            launch.message_area(),
            html.Div(notes, role="alert"),
        ]
    )
    return remount(page)
