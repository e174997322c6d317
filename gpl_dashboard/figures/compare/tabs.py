"""A comparison's tabs."""

from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.figures.compare import families, listings, maps, matrices
from gpl_dashboard.figures.compare.pair import pair_panels, slice_choices
from gpl_dashboard.figures.compare.scene import CompareView, Scene
from gpl_dashboard.figures.compare.trust import trust_panels
from gpl_dashboard.figures.panels import Choice, Note, Panel, Tab
from gpl_dashboard.studies.compare.result import CompareResult

__all__ = ["CompareView", "tabs"]


def tabs(result: CompareResult, view: CompareView) -> list[Tab]:
    scene = Scene(result, view)
    pair = scene.pair_to_show

    which = Choice("view", "View", {name: name.title() for name in VIEWS}, view.view)
    options = {size: f"{size:,}" for size in result.sizes}
    sizes = [Choice("samples", "Samples", options, scene.size)] * (len(options) > 1)
    labels = {label: label for label in result.labels}

    def pick(field: str, label: str, problem: int | None, optional: bool = True) -> Choice:
        return Choice(field, label, labels, scene.label(problem), optional=optional)

    selection = [pick("problem", "Problem", scene.problem)]
    if scene.problem is not None:
        selection.append(pick("other", "Against", scene.pair[1] if scene.pair else None))
    both = [pick("problem", "Problem", pair[0], False), pick("other", "Against", pair[1], False)]
    slices = slice_choices(scene, pair[0])

    found = [
        Tab(
            "similarity",
            "Similarity",
            lambda: _similarity(scene),
            [which, *sizes, *selection, *slices * scene.shows_pair],
        ),
        Tab("pair", "Pair", lambda: pair_panels(scene, pair), [which, *sizes, *both, *slices]),
        Tab(
            "fits",
            "Fits",
            lambda: [listings.fits_plot(scene), listings.fits_table(scene)],
            [*sizes, selection[0]],
        ),
        Tab("trust", "Trust", lambda: trust_panels(scene), [which, *sizes, *selection]),
    ]
    if result.families:
        found.append(
            Tab("families", "Families", lambda: families.family_panels(scene), [which, *sizes])
        )
    return found


def _similarity(scene: Scene) -> list[Panel]:
    neighbours = listings.neighbours_table(scene)
    pair = pair_panels(scene, scene.pair_to_show) if scene.shows_pair else []
    # A map of two problems says less than their models do.
    pair_first = len(scene.everyone) == 2
    return [
        Note(VIEWS[scene.view.view], scene.view.view.title()),
        *pair * pair_first,
        maps.map_plot(scene),
        *[neighbours] * scene.crowded,
        matrices.heatmap_plot(scene),
        *pair * (not pair_first),
        *[neighbours] * (not scene.crowded),
        matrices.dendrogram_plot(scene),
    ]
