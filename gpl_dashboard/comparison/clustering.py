"""Problems joined into a tree, nearest first."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from gpl_dashboard.arrays import Floats, Ints

# Ward's is left out because it assumes Euclidean distances.
Linkage: TypeAlias = Literal["average", "complete", "single"]


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered as SciPy does: the problems, then each join."""

    # The problems from one end of the dendrogram to the other, with neighbours as alike as can be.
    order: Ints
    # Each join's two nodes.
    children: Ints
    # Each node's place along the leaves, and the distance at which it forms.
    places: Floats
    heights: Floats

    @classmethod
    def of(cls, distances: Floats, method: Linkage) -> Self:
        joins = linkage(squareform(distances, checks=False), method, optimal_ordering=True)
        order, children = leaves_list(joins), joins[:, :2].astype(int)
        places = np.argsort(order).astype(float).tolist()
        for left, right in children:
            places.append((places[left] + places[right]) / 2)
        return cls(order, children, np.array(places), np.append(0 * order, joins[:, 2]))

    def joins_above(self, problem: int) -> list[int]:
        """The rows of `children` on the way from a problem to the root."""
        node, path = problem, []
        for join, pair in enumerate(self.children.tolist()):
            if node in pair:
                node = len(self.order) + join
                path.append(join)
        return path
