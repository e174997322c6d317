"""What holds for every study's panels and files."""

import io
import json
import zipfile
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gpl_dashboard.api import Study
from gpl_dashboard.figures import catalogue, exports
from gpl_dashboard.figures.drawing import for_browser
from gpl_dashboard.figures.panels import Plot, Table
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from tests.small_studies import SMALL_STUDIES

each_study = pytest.mark.parametrize("study", STUDIES)


@cache
def result_of(study):
    return execute.run(spec_type(study).build(SMALL_STUDIES[study]))


def panels(study, view):
    return [panel for tab in catalogue.tabs(result_of(study), view) for panel in tab.panels()]


@each_study
def test_every_plot_has_a_title_a_reading_and_labelled_axes(study):
    plots = {panel.key: panel for panel in panels(study, {}) if isinstance(panel, Plot)}
    figures = Study(result_of(study)).figures()
    assert figures and figures.keys() == plots.keys()
    for key, figure in figures.items():
        assert plots[key].title and plots[key].reading
        axes = figure.layout.scene if "scene" in plots[key].layout else figure.layout
        for axis in (axes.xaxis, axes.yaxis):
            assert axis.title.text or axis.visible is False, key


@each_study
def test_no_two_panels_share_a_key(study):
    keys = [(type(p), p.key) for p in panels(study, {}) if isinstance(p, Plot | Table)]
    assert len(keys) == len(set(keys))


@each_study
@settings(max_examples=12)
@given(st.data())
def test_any_view_from_a_link_is_refused_or_drawn(study, data):
    kind = catalogue.view_type(study)
    odd = st.sampled_from([-1, 0, 1, 10**9, 0.5, 1e300, "x", None, [0, 99]])
    view = data.draw(st.dictionaries(st.sampled_from(list(kind.model_fields)), odd, min_size=3))
    try:
        kind.model_validate(view)
    except ValidationError as error:
        view = {name: view[name] for name in view.keys() - {e["loc"][0] for e in error.errors()}}
    plots = [for_browser(panel) for panel in panels(study, view) if isinstance(panel, Plot)]
    assert plots and all(json.loads(plot)["data"] for plot in plots)


@each_study
def test_the_archive_holds_a_file_for_every_table_and_network(study):
    result = result_of(study)
    names = zipfile.ZipFile(io.BytesIO(exports.archive(result))).namelist()
    endings = [name.rpartition(".")[2] for name in names]
    assert endings.count("csv") == endings.count("tex") == len(result.tables())
    assert endings.count("graphml") == len(result.graphs())


@each_study
def test_a_notebook_shows_the_headline_and_a_table(study):
    shown = Study(result_of(study))._repr_html_()
    assert result_of(study).summary()[0].split()[0] in shown
    assert "<td>" in shown
