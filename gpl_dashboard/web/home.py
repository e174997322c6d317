"""The home page: what this is, and examples that one click runs."""

from dash import dcc, html
from dash.development.base_component import Component

from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from gpl_dashboard.web import launch, links

# Each study's example by key. `docs/take_pictures.py` draws their pictures from real runs.
GALLERY = (
    ("landscape", "schwefel"),
    ("compare", "kinds"),
    ("uncertainty", "schwefel"),
    ("analyse", "coating"),
    ("landscape", "paper"),
    ("compare", "paper"),
    ("uncertainty", "paper"),
    ("compare", "bbob"),
)


def layout() -> Component:
    introduction = (
        "GPL Dashboard fits Gaussian processes to samples of your problems, tells you which "
        "resemble each other, and draws the network of their local optima. It also shows how far "
        "that picture can be trusted, and what to evaluate next."
    )
    studies = [
        dcc.Link(
            [html.Strong(study.title()), spec_type(study).question],
            href=links.study_link(study),
            className="card",
        )
        for study in STUDIES
    ]
    title = html.H1("See what a black-box optimisation problem looks like")
    return html.Div(
        [
            html.Div([title, html.P(introduction)], className="hero"),
            html.H2("Run an example", className="section-title"),
            launch.message_area(),
            html.Div([_card(study, key) for study, key in GALLERY], className="gallery"),
            html.H2("Or start from your own question", className="section-title"),
            html.Div(studies, className="studies"),
        ]
    )


def _card(study: str, key: str) -> Component:
    example = launch.find_example(study, key)
    pictures = [
        html.Img(
            src=f"{links.prefix()}assets/gallery/{study}-{key}-{theme}.webp",
            alt="",
            className=f"{theme}-only",
        )
        for theme in ("light", "dark")
    ]
    words = [html.Small(study.title()), html.Strong(example.title), html.Span(example.description)]
    return html.Button([*pictures, *words], id=launch.example_id(study, key), className="card")
