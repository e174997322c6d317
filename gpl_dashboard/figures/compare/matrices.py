"""Every pair at once: heatmaps and the dendrogram."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison.clustering import Linkage, Tree
from gpl_dashboard.figures.compare.scene import Figure, Scene
from gpl_dashboard.figures.panels import Choice, Plot
from gpl_dashboard.figures.theme import GREY, SELECTED, SEQUENTIAL


def ordered(scene: Scene) -> list[int]:
    if scene.view.order == "given":
        return scene.everyone
    return scene.picture.tree(scene.view.linkage).order.tolist()


def order_choice(scene: Scene) -> Choice:
    return Choice("order", "Order", {"given": "Given", "clustered": "Clustered"}, scene.view.order)


def heatmap_plot(scene: Scene) -> Plot:
    return Plot(
        "heatmap",
        f"Divergence in {scene.view.view}",
        "Dark pairs are alike, on a log scale. Click a cell to see both models and where they "
        "differ.",
        *heatmap_figure(scene, ordered(scene), scene.picture.distances, scene.distance_title),
        width="full" if scene.crowded else "half",
        height=900 if scene.crowded else 500,
        selects={"problem": "y", "other": "x"},
        controls=[order_choice(scene)],
        frame=scene.view.order + scene.view.linkage,
    )


def heatmap_figure(
    scene: Scene, members: list[int], matrix: Floats, title: str, **style: Any
) -> Figure:
    cells = matrix[np.ix_(members, members)].astype(np.float32)
    # Zeros on the diagonal would take up half the colour scale and say nothing.
    np.fill_diagonal(cells, np.nan)
    marks = [scene.marks[problem] for problem in members]
    trace = {
        "type": "heatmap",
        "x": marks,
        "y": marks,
        "z": cells,
        "colorscale": SEQUENTIAL,
        "colorbar": {"title": {"text": title, "side": "right"}, "thickness": 12, "outlinewidth": 0},
        "hoverongaps": False,
        "hovertemplate": f"%{{y}}<br>%{{x}}<br>{title} = %{{z:.3g}}<extra></extra>",
    }
    if len(members) <= 6:
        trace |= {
            "texttemplate": "%{z:.3g}",
            "zmin": 0,
            "zmax": np.nan_to_num(cells).max().item() or 1,
        }
    axis = {
        "type": "category",
        "showgrid": False,
        "tickfont": {"size": 10},
        "title": {"text": "Problem"},
    }
    shapes = []
    # The selected problem gets its row, and its column too unless another is selected.
    for problem, along, across in zip(scene.selected * 2, "yx", "xy", strict=False):
        if problem in members:
            place = members.index(problem)
            band = {f"{along}0": place - 0.5, f"{along}1": place + 0.5, f"{across}0": 0}
            band |= {f"{across}1": 1}
            outline = {"color": SELECTED, "width": 1 if len(members) > 48 else 2}
            shapes.append(band | {"type": "rect", f"{across}ref": "paper", "line": outline})
    layout = {
        "xaxis": axis | {"tickangle": -55},
        "yaxis": axis | {"autorange": "reversed"},
        "shapes": shapes,
        "margin": {"t": 8},
    }
    return [trace | style], layout


def dendrogram_plot(scene: Scene) -> Plot:
    linkages = {linkage: linkage.title() for linkage in get_args(Linkage)}
    count = len(scene.everyone)
    return Plot(
        "dendrogram",
        f"Dendrogram of {scene.view.view}",
        "The further left two branches join, the more alike they are. Click a problem's marker.",
        *dendrogram_figure(scene, scene.everyone, scene.picture.tree(scene.view.linkage)),
        width="full",
        height=130 + count * (20 if count <= 24 else 13),
        selects={"problem": "customdata"},
        controls=[Choice("linkage", "Linkage", linkages, scene.view.linkage)],
        frame=f"{scene.size} {scene.view.view} {scene.view.linkage}",
    )


def dendrogram_figure(scene: Scene, members: list[int], tree: Tree) -> Figure:
    def branches(joins: Sequence[int], line: dict[str, Any]) -> dict[str, Any]:
        x: list[float | None] = []
        y: list[float | None] = []
        for join in joins:
            (left, right), height = tree.children[join], tree.heights[len(members) + join]
            x += [tree.heights[left], height, height, tree.heights[right], None]
            y += [tree.places[left]] * 2 + [tree.places[right]] * 2 + [None]
        return {
            "type": "scatter",
            "mode": "lines",
            "x": x,
            "y": y,
            "line": line,
            "hoverinfo": "skip",
        }

    traces = [branches(range(len(tree.children)), {"color": GREY, "width": 1.2})]
    for problem in set(scene.selected) & set(members):
        leaf = members.index(problem)
        path = [leaf, *(len(members) + join for join in tree.joins_above(leaf))]
        line = {"color": SELECTED, "width": 3, "shape": "hv"}
        traces.append(branches([], line) | {"x": tree.heights[path], "y": tree.places[path]})
    leaves = [members[leaf] for leaf in tree.order]
    rows = list(range(len(leaves)))
    traces.append(
        {
            "type": "scatter",
            "mode": "markers",
            "x": [0] * len(leaves),
            "y": rows,
            "customdata": [scene.result.labels[p] for p in leaves],
            "hovertext": [scene.marks[p] for p in leaves],
            "hoverinfo": "text",
            "marker": {
                "size": [13 if p in scene.selected else 9 for p in leaves],
                "color": [SELECTED if p in scene.selected else scene.colours[p] for p in leaves],
                "symbol": ["x" if scene.picture.poor[p] else "circle" for p in leaves],
                "line": {"width": 0},
                "opacity": 1,
            },
        }
    )
    ticks = [f"<b>{scene.marks[p]}</b>" if p in scene.selected else scene.marks[p] for p in leaves]
    top = float(tree.heights.max()) or 1
    layout = {
        "showlegend": False,
        "xaxis": {
            "title": {"text": scene.distance_title},
            "range": [-0.025 * top, 1.02 * top],
            "side": "top" if len(leaves) > 24 else "bottom",
        },
        "yaxis": {
            "title": {"text": "Problem"},
            "tickvals": rows,
            "ticktext": ticks,
            "tickfont": {"size": 10},
            "showgrid": False,
            "range": [len(leaves) - 0.3, -0.7],
        },
        "margin": {"t": 8},
    }
    return traces, layout
