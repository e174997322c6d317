"""Starting runs: from the form, or from an example."""

from collections.abc import Mapping
from typing import Any

from dash import ALL, Dash, Input, ctx, html, set_props
from dash.development.base_component import Component

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.studies.spec import Example, Spec
from gpl_dashboard.web import links


def find_example(study: str, key: str) -> Example:
    return next(example for example in spec_type(study).examples if example.key == key)


def example_id(study: str, key: str) -> dict[str, str]:
    return {"example": key, "study": study}


def examples(kind: type[Spec], *, folded: bool) -> Component:
    buttons = [
        html.Button(
            example.title, id=example_id(kind.study, example.key), title=example.description
        )
        for example in kind.examples
    ]
    row = html.Div(buttons, className="examples")
    return html.Details([html.Summary("Run an example"), row], open=not folded)


def message_area() -> Component:
    return html.Div(id="launch-message", role="alert")


def start(runs: Runs, spec: Spec, view: Mapping[str, Any] | None = None) -> None:
    """From within a callback, submit the run and go to its link, or say why it was refused."""
    message = None
    try:
        run_id = runs.submit(spec)
    except InputError as error:
        message = html.P(str(error), className="note bad")
    else:
        href = links.study_link(spec.study, spec.model_dump(mode="json"), run_id, view)
        set_props("goto", {"data": {"href": href, "attach": True}})
    set_props("launch-message", {"children": message})


def register(app: Dash, runs: Runs) -> None:
    @app.callback(Input({"example": ALL, "study": ALL}, "n_clicks"), prevent_initial_call=True)
    def run_example(_: list[int | None]) -> None:
        if ctx.triggered_id and ctx.triggered[0]["value"]:
            study, key = ctx.triggered_id["study"], ctx.triggered_id["example"]
            example = find_example(study, key)
            start(runs, spec_type(study).build(example.settings), example.view)
