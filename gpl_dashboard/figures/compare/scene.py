"""What a comparison's panels share: the picture, the selection, and how problems are marked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from gpl_dashboard.comparison.clustering import Linkage
from gpl_dashboard.comparison.views import ViewName
from gpl_dashboard.figures.panels import View
from gpl_dashboard.figures.theme import BLUE, CATEGORIES, plain
from gpl_dashboard.studies.compare.picture import Picture
from gpl_dashboard.studies.compare.result import CompareResult

# Traces and layout.
Figure: TypeAlias = tuple[list[dict[str, Any]], dict[str, Any]]

METHODS = {"tsne": "t-SNE", "mds": "MDS"}


class CompareView(View):
    view: ViewName = "values"
    # By default, the largest.
    samples: int | None = None
    method: Literal["tsne", "mds"] = "tsne"
    order: Literal["given", "clustered"] = "given"
    linkage: Linkage = "average"
    # The selected problem, and the one that it is compared with, by label.
    problem: str | None = None
    other: str | None = None
    # The inputs that a pair's slice runs along.
    across: int = 0
    up: int = 1


@dataclass(frozen=True, eq=False)
class Scene:
    result: CompareResult
    view: CompareView

    @property
    def size(self) -> int:
        sizes = self.result.sizes
        return self.view.samples if self.view.samples in sizes else sizes[-1]

    @property
    def picture(self) -> Picture:
        return self.result.pictures[self.size, self.view.view]

    @property
    def distance_title(self) -> str:
        return "Σ log(1 + J)" if self.view.view == "structure" else "log(1 + J)"

    @property
    def everyone(self) -> list[int]:
        return list(range(len(self.result.labels)))

    @property
    def crowded(self) -> bool:
        """Whether there are too many problems for a heatmap of half the page's width."""
        return len(self.result.labels) > 48

    @cached_property
    def names(self) -> list[str]:
        """The labels, marked if the fit is poor."""
        pairs = zip(self.result.labels, self.picture.poor, strict=True)
        return [f"{label} ✕" if poor else label for label, poor in pairs]

    @cached_property
    def marks(self) -> list[str]:
        """The names as Plotly takes them, and as a click on a heatmap gives them back."""
        return [plain(name) for name in self.names]

    def _find(self, label: str | None) -> int | None:
        for index, own in enumerate(self.result.labels):
            if label is not None and label.removesuffix(" ✕") in (own, plain(own)):
                return index
        return None

    @cached_property
    def problem(self) -> int | None:
        return self._find(self.view.problem)

    @cached_property
    def pair(self) -> tuple[int, int] | None:
        other = self._find(self.view.other)
        if self.problem is None or other is None or other == self.problem:
            return None
        return self.problem, other

    @property
    def shows_pair(self) -> bool:
        return self.pair is not None or len(self.result.labels) == 2

    @property
    def pair_to_show(self) -> tuple[int, int]:
        """The selected pair, with whatever is unselected filled in by nearness."""
        first, other = self.picture.closest_pair[0], self._find(self.view.other)
        if self.problem is None and other is None:
            return self.picture.closest_pair
        first = first if self.problem is None else self.problem
        return first, int(
            self.picture.neighbours[first, 0]
        ) if other is None or other == first else other

    @property
    def selected(self) -> tuple[int, ...]:
        return self.pair or (() if self.problem is None else (self.problem,))

    def label(self, problem: int | None) -> str | None:
        return None if problem is None else self.result.labels[problem]

    @cached_property
    def colours(self) -> list[str]:
        kinds = list(dict.fromkeys(self.result.kin))
        if len(kinds) == len(self.result.kin):
            return [BLUE] * len(kinds)
        return [CATEGORIES[kinds.index(kind) % len(CATEGORIES)] for kind in self.result.kin]
