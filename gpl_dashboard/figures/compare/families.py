"""Saleem, Gallagher and Wood's figures and tables, for each whole family in the study."""

from typing import Any

import numpy as np

from gpl_dashboard.comparison.clustering import Tree
from gpl_dashboard.figures.compare.maps import describe_faithfulness, map_figure
from gpl_dashboard.figures.compare.matrices import dendrogram_figure, heatmap_figure
from gpl_dashboard.figures.compare.scene import METHODS, Figure, Scene
from gpl_dashboard.figures.panels import Panel, Plot, Table
from gpl_dashboard.problems.families import FAMILIES, MEMBERS

_PICTURED = (1, 4, 8, 11)


def family_panels(scene: Scene) -> list[Panel]:
    families = scene.result.families
    panels: list[Panel] = [_errors(scene, families)]
    for family, members in families.items():
        panels += [_curves(family), *_similarity(scene, family, members)]
    return panels


def _errors(scene: Scene, families: dict[str, list[int]]) -> Table:
    fits = scene.result.fits(scene.size)
    table = fits.iloc[: len(MEMBERS), :0].assign(Member=MEMBERS)
    for family, members in families.items():
        label = FAMILIES[family].label
        table[label] = fits["nmse"].to_numpy()[members]
        if "published_nmse" in fits:
            table[f"{label}, published"] = fits["published_nmse"].to_numpy()[members]
    return Table(
        "nmse",
        f"NMSE on held-out points, {scene.result.dim}-D, {scene.size:,} samples",
        "Lower is better. The paper's Tables 1 and 2 are for 1,000 samples in 2-D and 2,500 in "
        "5-D. It defines only Sphere to Rastrigin exactly, so the others may differ from its own.",
        table,
    )


def _curves(family: str) -> Plot:
    x = np.linspace(-5, 5, 401)
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"Member {member}",
            "x": x.astype(np.float32),
            "y": FAMILIES[family].member(member).function(x[:, None]).astype(np.float32),
            "line": {"width": 1.8},
        }
        for member in _PICTURED
    ]
    return Plot(
        f"{family}-curves",
        f"{FAMILIES[family].label} in 1-D",
        f"{FAMILIES[family].description} As the paper's Fig. 1.",
        traces,
        {"xaxis": {"title": {"text": "x"}}, "yaxis": {"title": {"text": "f"}}},
        height=360,
    )


def _similarity(scene: Scene, family: str, members: list[int]) -> list[Plot]:
    picture, view = scene.picture, scene.view
    found = picture.maps[family][view.method]
    tree = Tree.of(picture.distances[np.ix_(members, members)], view.linkage)

    def plot(key: str, kind: str, reading: str, figure: Figure, **selects: Any) -> Plot:
        title = f"{FAMILIES[family].label}: {kind} of {view.view}"
        frame = f"{scene.size} {view.view} {view.method} {view.linkage}"
        traces, layout = figure
        return Plot(
            f"{family}-{key}", title, reading, traces, layout, "half", 360, selects, frame=frame
        )

    return [
        plot(
            "map",
            f"{METHODS[view.method]} map",
            f"The line follows the members in order (Figs. 2–5). {describe_faithfulness(found)}",
            map_figure(scene, members, found["places"], width=360),
            problem="customdata",
        ),
        plot(
            "heatmap",
            "heatmap",
            "A gradual change is darkest beside the diagonal (Fig. 6).",
            heatmap_figure(scene, members, picture.distances, scene.distance_title),
            problem="y",
            other="x",
        ),
        plot(
            "dendrogram",
            "dendrogram",
            f"By {view.linkage} linkage: members that join further left are more alike (Fig. 7).",
            dendrogram_figure(scene, members, tree),
            problem="customdata",
        ),
    ]
