"""Whether the differences are real, and whether the picture has settled."""

from typing import Any

import numpy as np

from gpl_dashboard.comparison.agreement import REAL_RATIO, SETTLED
from gpl_dashboard.figures.compare.maps import shepard_plot
from gpl_dashboard.figures.compare.matrices import heatmap_figure, order_choice, ordered
from gpl_dashboard.figures.compare.scene import METHODS, Scene
from gpl_dashboard.figures.panels import Note, Panel, Plot, StudyLink
from gpl_dashboard.figures.theme import BLUE, ORANGE

# The heatmap's colours stop at this many times resampling's divergence.
_LARGEST_EXCESS = 1000


def trust_panels(scene: Scene) -> list[Panel]:
    # With three problems or fewer, a map has next to nothing to distort.
    maps = [shepard_plot(scene, method) for method in METHODS if len(scene.everyone) > 3]
    return [*_resampling(scene), *_settling(scene), *maps]


def _offer(scene: Scene, title: str, text: str, label: str, **changes: Any) -> Note:
    settings = scene.result.spec.model_dump(mode="json", exclude_defaults=True) | changes
    return Note(text, title, link=StudyLink(label, "compare", settings))


def _resampling(scene: Scene) -> list[Panel]:
    spec, title = scene.result.spec, "Are the differences real?"
    excess, crossed = scene.picture.excess, scene.picture.crossed
    if not spec.problems:
        return [Note("Tables cannot be sampled again, so that is not checked.", title)]
    if not spec.resamples:
        text = (
            "Refitting on fresh samples shows which differences exceed what sampling alone gives."
        )
        return [_offer(scene, title, text, "Check with two resamples", resamples=2)]
    if excess is None or crossed is None:
        return [Note("The fresh samples have not all been fitted yet.", title)]

    decades = np.log10(np.clip(excess, 1, _LARGEST_EXCESS))
    edge = float(np.log(REAL_RATIO) / np.log(_LARGEST_EXCESS))
    traces, layout = heatmap_figure(
        scene,
        ordered(scene),
        decades,
        "log₁₀ of the ratio",
        colorscale=[[0, ORANGE], [edge, ORANGE], [edge, "#cfe5f5"], [1, BLUE]],
        zmin=0,
        zmax=np.log10(_LARGEST_EXCESS),
    )
    heatmap = Plot(
        "real",
        f"Which differences in {scene.view.view} are real",
        f"Blue pairs diverge, across independent samples, more than {REAL_RATIO} times as much as "
        "either does from itself. Orange pairs cannot be told apart.",
        traces,
        layout,
        width="full" if scene.crowded else "half",
        height=900 if scene.crowded else 480,
        selects={"problem": "y", "other": "x"},
        controls=[order_choice(scene)],
        frame=scene.view.order + scene.view.linkage,
    )
    return [heatmap, _against_itself(scene, crossed)]


def _against_itself(scene: Scene, crossed: np.ndarray) -> Plot:
    count = crossed.shape[1]
    own = crossed.diagonal(axis1=1, axis2=2).max(axis=0)
    series = {"From itself": (own, ORANGE)}
    if count > 1:
        others = np.where(np.eye(count, dtype=bool), np.inf, crossed.min(axis=0))
        series["From its nearest neighbour"] = (others.min(axis=1), BLUE)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": scene.marks[:count],
            "y": values,
            "customdata": scene.result.labels[:count],
            "hovertemplate": "%{x}: %{y:.3g}<extra></extra>",
            "marker": {
                "size": [16 if p in scene.selected else 9 for p in range(count)],
                "color": colour,
                "opacity": 0.8,
                "symbol": np.where(scene.picture.poor[:count], "x", "circle").tolist(),
                "line": {"width": 0},
            },
        }
        for name, (values, colour) in series.items()
    ]
    return Plot(
        "resampled",
        "What resampling alone does",
        "Divergences across independent samples. A problem stands out from all the others where "
        "blue is well above orange.",
        traces,
        {
            "xaxis": {
                "type": "category",
                "title": {"text": "Problem"},
                "tickfont": {"size": 10},
                "tickangle": -55,
            },
            "yaxis": {"type": "log", "title": {"text": f"Divergence in {scene.view.view}"}},
        },
        width="full" if scene.crowded else "half",
        height=520,
        selects={"problem": "customdata"},
        frame=f"{scene.size} {scene.view.view}",
    )


def _settling(scene: Scene) -> list[Panel]:
    spec, title = scene.result.spec, "Has the picture settled?"
    if not spec.problems:
        return []
    if len(spec.samples) == 1:
        sizes = sorted({max(scene.size // share, 3) for share in (4, 2, 1)})
        text = "If smaller samples give the same picture, a larger one is unlikely to change it."
        return [_offer(scene, title, text, "Add two smaller sample sizes", samples=sizes)]
    table = scene.result.settling()
    if table.empty:
        return [Note("Only one sample size is done so far.", title)]

    def plot(column: str, title: str, reading: str, axis: str, shapes: list[Any]) -> Plot:
        traces = [
            {
                "type": "bar",
                "name": view,
                "x": [f"{a:,} → {b:,}" for a, b in rows[["from_samples", "to_samples"]].to_numpy()],
                "y": rows[column].tolist(),
                "texttemplate": "%{y:.2f}",
            }
            for view, rows in table.groupby("view", sort=False)
        ]
        lowest = min(table[column].fillna(0).min(), 0)
        layout = {
            "xaxis": {"type": "category", "title": {"text": "Samples"}},
            "yaxis": {"title": {"text": axis}, "range": [lowest - 0.05, 1.05]},
            "shapes": shapes,
            "bargap": 0.4,
        }
        return Plot(f"settling-{column}", title, reading, traces, layout, height=320)

    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": SETTLED, "y1": SETTLED}
    return [
        plot(
            "rank_correlation",
            title,
            "Above the dashed line, more samples barely reordered the pairs.",
            "Rank correlation of divergences",
            [line | {"line": {"dash": "dash", "width": 1}}],
        ),
        plot(
            "same_nearest",
            "Do nearest neighbours stay the same?",
            "At 1, more samples changed no problem's nearest neighbour.",
            "Share of problems",
            [],
        ),
    ]
