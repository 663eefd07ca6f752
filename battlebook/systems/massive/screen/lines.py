"""Measuring, cutting and smoothing a line of points."""

import math
from itertools import accumulate, pairwise

from battlebook.systems.massive.outlines import Spot


def length(path: list[Spot]) -> float:
    return sum(math.dist(*step) for step in pairwise(path))


def between(start: Spot, end: Spot, share: float) -> Spot:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def nearest_on(path: list[Spot], point: Spot) -> tuple[float, float]:
    """How far the point is from the path, and how far along the path it comes nearest."""
    found = []
    for (start, end), behind in zip(pairwise(path), _milestones(path), strict=False):
        east, south = end[0] - start[0], end[1] - start[1]
        share = ((point[0] - start[0]) * east + (point[1] - start[1]) * south) / (east**2 + south**2 or 1)
        foot = between(start, end, min(max(share, 0), 1))
        found.append((math.dist(point, foot), behind + math.dist(start, foot)))
    return min(found)


def stretch(path: list[Spot], start: float, end: float) -> list[Spot]:
    """The part of a path between two distances along it. A corner within a foot of either end is left out."""
    corners = [point for point, feet in zip(path, _milestones(path), strict=True) if start + 1 < feet < end - 1]
    return [_point_at(path, start), *corners, _point_at(path, end)]


def simplified(path: list[Spot], tolerance: float) -> list[Spot]:
    """The corners that matter, by the method of Ramer, Douglas and Peucker."""
    if len(path) < 3:
        return path
    away, index = max((nearest_on([path[0], path[-1]], path[at])[0], at) for at in range(1, len(path) - 1))
    if away <= tolerance:
        return [path[0], path[-1]]
    return simplified(path[: index + 1], tolerance)[:-1] + simplified(path[index:], tolerance)


def _milestones(path: list[Spot]) -> list[float]:
    return [0.0, *accumulate(math.dist(*step) for step in pairwise(path))]


def _point_at(path: list[Spot], feet: float) -> Spot:
    for (start, end), (behind, ahead) in zip(pairwise(path), pairwise(_milestones(path)), strict=True):
        if feet <= ahead and behind < ahead:
            return between(start, end, max(0, feet - behind) / (ahead - behind))
    return path[-1]
