"""Problems as points in the plane, and how faithful that picture is."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from gpl_dashboard.arrays import Floats
from gpl_dashboard.figures.compare.scene import METHODS, Figure, Scene
from gpl_dashboard.figures.panels import Choice, Plot
from gpl_dashboard.figures.theme import BLUE, GREY, SELECTED, plain, translucent
from gpl_dashboard.problems.families import FAMILIES

NEIGHBOURS_LINKED = 3
_MOST_PAIRS_DRAWN = 1500


def map_plot(scene: Scene) -> Plot:
    method = scene.view.method
    found = scene.picture.maps["all"][method]
    keeps = "neighbours, not the gaps between clusters" if method == "tsne" else "distances"
    return Plot(
        "map",
        f"{METHODS[method]} map of {scene.view.view}",
        f"Close points are alike; it aims to keep {keeps}. {describe_faithfulness(found)} "
        "Click a problem.",
        *map_figure(scene, scene.everyone, found["places"], width=520 if scene.crowded else 460),
        height=560 if scene.crowded else 500,
        selects={"problem": "customdata"},
        controls=[Choice("method", "Map", METHODS, method)],
        frame=f"{scene.size} {scene.view.view} {method}",
    )


def describe_faithfulness(found: dict[str, Any]) -> str:
    kept, correlation = found["neighbours_kept"], found["rank_correlation"]
    ranks = f", rank correlation {correlation:.2f}" if np.isfinite(correlation) else ""
    return f"Faithfulness: {kept:.0%} of neighbours kept{ranks}."


def map_figure(scene: Scene, members: list[int], places: Floats, width: int) -> Figure:
    """Traces and layout. `width` is about how many pixels the points will span."""
    at = dict(zip(members, places.tolist(), strict=True))

    def through(problems: list[int | None]) -> dict[str, Any]:
        x, y = zip(*((None, None) if p is None else at[p] for p in problems), strict=True)
        return {"type": "scatter", "x": x, "y": y, "showlegend": False, "hoverinfo": "skip"}

    traces = []
    families = [
        kind for kind in dict.fromkeys(scene.result.kin[p] for p in members) if kind in FAMILIES
    ]
    for family in families:
        path = sorted(
            (p for p in members if scene.result.kin[p] == family), key=lambda p: _step(scene, p)
        )
        line = {"color": translucent(scene.colours[path[0]], 0.45), "width": 1.5}
        legend = {"name": FAMILIES[family].label, "showlegend": len(members) > len(path) > 1}
        traces.append(through([*path]) | {"mode": "lines", "line": line} | legend)

    chosen = [problem for problem in scene.selected if problem in at]
    near = []
    if scene.problem in at:
        near = [p for p in scene.picture.neighbours[scene.problem].tolist() if p in at]
        near = near[:NEIGHBOURS_LINKED]
        spokes = through([end for other in near for end in (scene.problem, other, None)])
        traces.append(spokes | {"mode": "lines", "line": {"color": GREY, "dash": "dot"}})
    if chosen:
        ring = {"symbol": "circle-open", "size": 25, "color": SELECTED, "line": {"width": 3}}
        traces.append(through([*chosen]) | {"mode": "markers", "marker": ring})

    texts = {problem: _short(scene, problem) for problem in members}
    positions = _text_positions(at, texts, [*chosen, *near, *members], width)
    traces.append(
        through([*members])
        | {
            "mode": "markers+text",
            "text": [plain(texts[p]) if p in positions else "" for p in members],
            "textposition": [positions.get(p, "top center") for p in members],
            "textfont": {"size": 11},
            "cliponaxis": False,
            "customdata": [scene.result.labels[p] for p in members],
            "hovertext": [scene.marks[p] for p in members],
            "hoverinfo": "text",
            "marker": {
                "size": [16 if p in chosen else 8 if len(members) > 48 else 11 for p in members],
                "opacity": 0.9,
                "color": [scene.colours[p] for p in members],
                "symbol": ["x" if scene.picture.poor[p] else "circle" for p in members],
                "line": {"width": 0},
            },
        }
    )
    method = METHODS[scene.view.method]
    axis = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
    layout = {
        "xaxis": axis | {"title": {"text": f"{method} 1 (no unit)"}},
        "yaxis": axis | {"title": {"text": f"{method} 2"}, "scaleanchor": "x"},
        "legend": {"itemclick": False, "itemdoubleclick": False},
    }
    # Unseen corners leave room for the outermost labels.
    margin = (np.ptp(places, axis=0).max() or 1) * min(
        0.02 + 3 * max(map(len, texts.values())) / width, 0.25
    )
    x, y = (
        np.array([places.min(axis=0), places.max(axis=0)]).T + [-margin, margin] * np.c_[[1, 0.3]]
    )
    corners = {"x": x.tolist(), "y": y.tolist(), "mode": "markers", "marker": {"opacity": 0}}
    return [through([members[0]]) | corners, *traces], layout


def _step(scene: Scene, member: int) -> int:
    return int(scene.result.problems[member]["name"].rpartition(":")[2])


def _short(scene: Scene, problem: int) -> str:
    kind, label = scene.result.kin[problem], scene.result.labels[problem]
    if kind in FAMILIES and scene.result.kin.count(kind) > 1:
        return str(_step(scene, problem))
    return kind if kind and len(scene.result.kin) > 12 and kind not in FAMILIES else label


def _text_positions(
    at: dict[int, list[float]], texts: dict[int, str], priority: list[int], width: int
) -> dict[int, str]:
    """For each label, the side where it hides no earlier label and the fewest points, if any."""
    scale = 0.85 * width / (np.ptp(list(at.values()), axis=0).max() or 1)
    points = scale * np.array(list(at.values()))
    positions: dict[int, str] = {}
    centres, words = np.empty((0, 2)), np.empty(0, str)
    for problem in dict.fromkeys(priority):
        text, point = texts[problem], scale * np.array(at[problem])
        if (abs(centres - point).sum(axis=1)[words == text] < 70).any():
            continue
        half = 3.2 * len(text)
        reach = np.column_stack([half + 3.2 * np.char.str_len(words), np.full(len(words), 12)])
        shifts = {
            "top center": (0, 13),
            "bottom center": (0, -13),
            "middle right": (half + 8, 0),
            "middle left": (-half - 8, 0),
        }
        hidden = {
            side: np.sum((abs(points - point - shift) < (half + 3, 9)).all(axis=1))
            for side, shift in shifts.items()
            if not (abs(centres - point - shift) < reach).all(axis=1).any()
        }
        if hidden:
            positions[problem] = min(hidden, key=hidden.__getitem__)
            centres = np.vstack([centres, point + shifts[positions[problem]]])
            words = np.append(words, text)
    return positions


def shepard_plot(scene: Scene, method: str) -> Plot:
    found = scene.picture.maps["all"][method]
    true, drawn = squareform(scene.picture.distances, checks=False), pdist(found["places"])
    first, second = np.triu_indices(len(scene.names), 1)
    shown = np.random.default_rng(0).permutation(len(true))[:_MOST_PAIRS_DRAWN]
    first, second, poor = first[shown], second[shown], scene.picture.poor
    involved = (first == scene.problem) | (second == scene.problem)
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": true[shown].astype(np.float32),
        "y": drawn[shown].astype(np.float32),
        "hovertext": [
            f"{scene.marks[a]}<br>{scene.marks[b]}" for a, b in zip(first, second, strict=True)
        ],
        "hoverinfo": "text",
        "marker": {
            "size": np.where(involved, 9, 5 if len(shown) > 100 else 8).tolist(),
            "color": np.where(involved, SELECTED, translucent(BLUE, 0.5)).tolist(),
            "symbol": np.where(poor[first] | poor[second], "x", "circle").tolist(),
            "line": {"width": 0},
        },
    }
    some = f" ({len(shown):,} of {len(true):,} are drawn)" if len(shown) < len(true) else ""
    return Plot(
        f"faithfulness-{method}",
        f"How faithful the {METHODS[method]} map is",
        f"Each point is a pair{some}; a faithful map gives one rising curve. "
        + describe_faithfulness(found),
        [trace],
        {
            "xaxis": {"title": {"text": scene.distance_title}},
            "yaxis": {"title": {"text": "Distance on the map"}},
        },
        height=340,
        frame=f"{scene.size} {scene.view.view}",
    )
