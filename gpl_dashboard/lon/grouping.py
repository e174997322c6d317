"""Grouping points by distance, by cost and by links between them."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from gpl_dashboard.arrays import Floats, Ints


def best_first(points: Floats, costs: Floats) -> Ints:
    """An order that does not depend on the order given."""
    order = np.argsort(costs)
    ranked = costs[order]
    return np.lexsort((*points.T[::-1], costs)) if (ranked[1:] == ranked[:-1]).any() else order


@njit(cache=True, nogil=True, error_model="numpy")
def leaders(points: Floats, order: Ints, radius: float) -> Ints:
    """Taken in `order`, each point follows the nearest leader within `radius`, or else leads."""
    count, dim = points.shape
    # Leaders are filed by their position along a direction that no lattice of optima shares.
    direction, length = np.empty(dim), 0.0
    for axis in range(dim):
        direction[axis] = np.sqrt(axis + 2.0)
        length += axis + 2.0
    scale = 1 / (radius * np.sqrt(length))
    latest = np.full(int(np.sqrt(dim) / radius) + 4, -1)
    earlier, followed = np.full(count, -1), np.full(count, -1)
    for point in order:
        position = 0.0
        for axis in range(dim):
            position += direction[axis] * points[point, axis]
        file = int(position * scale) + 1
        nearest, least = point, radius * radius
        for near in range(file - 1, file + 2):
            leader = latest[near]
            while leader >= 0:
                distance = 0.0
                for axis in range(dim):
                    distance += (points[point, axis] - points[leader, axis]) ** 2
                if distance < least:
                    nearest, least = leader, distance
                leader = earlier[leader]
        followed[point] = nearest
        if nearest == point:
            earlier[point], latest[file] = latest[file], point
    return followed


def first_within(points: Floats, order: Ints, radius: float) -> Ints:
    """Taken in `order`, each free point claims the free ones within `radius` on every axis."""
    heads, tree = np.full(len(points), -1), KDTree(points)
    for at in order.tolist():
        if heads[at] < 0:
            near = np.array(tree.query_ball_point(points[at], radius, p=np.inf))
            heads[near[heads[near] < 0]] = at
    return heads


@njit(cache=True, nogil=True)
def root_of(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@njit(cache=True, nogil=True)
def join(groups: Ints, first: Ints, second: Ints, costs: Floats) -> Ints:
    """Merge the groups of each pair of items. A group goes by its item of least cost."""
    parents = groups.copy()
    for pair in range(len(first)):
        a, b = root_of(parents, first[pair]), root_of(parents, second[pair])
        if costs[b] < costs[a] or (costs[b] == costs[a] and b < a):
            a, b = b, a
        parents[b] = a
    for item in range(len(parents)):
        parents[item] = root_of(parents, item)
    return parents


def levels(costs: Floats, slack: Floats) -> Ints:
    """Each cost's rank, shared by runs of costs that differ by no more than their slack."""
    order = np.argsort(costs)
    rises = np.diff(costs[order]) > np.maximum(slack[order][1:], slack[order][:-1])
    ranks = np.zeros(len(costs), dtype=np.int64)
    ranks[order[1:]] = np.cumsum(rises)
    return ranks


def neighbours(points: Floats, asking: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
    """Pairs of each point in `asking` with the nearest others in `among`, the closest first."""
    reach = min(count + 1, len(among))
    distances, found = KDTree(points[among]).query(points[asking], range(1, reach + 1))
    order = np.argsort(distances, axis=None, kind="stable")
    first, second = np.repeat(asking, reach)[order], among[found.ravel()[order]]
    return first[first != second], second[first != second]
