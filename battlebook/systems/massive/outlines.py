"""Outlines from paths and points. They are worked out once, so none of this is compiled."""

import math
from itertools import pairwise

Spot = tuple[float, float]
SHARPEST_BEND = 0.5  # 1 + the cosine of the sharpest bend of a path whose outer corner is kept whole.
SHARPEST_TIP = 0.01


def enclosed(ring: list[Spot]) -> float:
    """The area inside it, which is positive if it runs clockwise on the map."""
    return sum(x * v - u * y for (x, y), (u, v) in pairwise([*ring, ring[0]])) / 2


def distinct(points: list[Spot]) -> list[Spot]:
    return [points[0], *(point for before, point in pairwise(points) if point != before)]


def as_ring(points: list[Spot]) -> list[Spot]:
    """Clockwise, with no point twice running."""
    ring = distinct([*points, points[0]])[:-1]
    return ring if enclosed(ring) > 0 else ring[::-1]


def along(path: list[Spot], width: float) -> list[Spot]:
    """The outline of a strip. A path that ends where it began is joined up."""
    path = distinct(path)
    lefts = [_left(start, end) for start, end in pairwise(path)]
    joined = path[0] == path[-1] and len(lefts) > 2
    bends = list(pairwise([lefts[-1], *lefts, lefts[0]] if joined else [lefts[0], *lefts, lefts[-1]]))

    def bank(feet: float) -> list[Spot]:
        return [_moved(point, *bend, feet, SHARPEST_BEND) for point, bend in zip(path, bends, strict=True)]

    return as_ring(bank(width / 2) + bank(-width / 2)[::-1])


def widened(ring: list[Spot], feet: float) -> list[Spot]:
    """A clockwise ring, with every edge moved outwards."""
    lefts = [_left(start, end) for start, end in pairwise([ring[-1], *ring, ring[0]])]
    return [_moved(point, *bend, feet, SHARPEST_TIP) for point, bend in zip(ring, pairwise(lefts), strict=True)]


def juts_out(before: Spot, corner: Spot, after: Spot) -> bool:
    """Of a corner of a clockwise ring."""
    return enclosed([before, corner, after]) > 0


def middle_of_path(path: list[Spot]) -> Spot:
    """Halfway along its longest stretch."""
    (x, y), (u, v) = max(pairwise(path), key=lambda stretch: math.dist(*stretch))
    return (x + u) / 2, (y + v) / 2


def middle_of_ring(ring: list[Spot]) -> Spot:
    """A point that is inside it, whatever its shape: the middle of the widest stretch halfway down."""
    level = (min(y for _, y in ring) + max(y for _, y in ring)) / 2
    edges = pairwise([*ring, ring[0]])
    cuts = sorted(x + (u - x) * (level - y) / (v - y) for (x, y), (u, v) in edges if (y > level) != (v > level))
    west, east = max(zip(cuts[::2], cuts[1::2], strict=True), key=lambda stretch: stretch[1] - stretch[0])
    return (west + east) / 2, level


def _left(start: Spot, end: Spot) -> Spot:
    """One foot to the left of that heading."""
    length = math.dist(start, end)
    return ((end[1] - start[1]) / length, (start[0] - end[0]) / length) if length else (0.0, 0.0)


def _moved(point: Spot, before: Spot, after: Spot, feet: float, sharpest: float) -> Spot:
    """Where two edges meet, once each has moved that many feet its own way."""
    scale = feet / max(1 + before[0] * after[0] + before[1] * after[1], sharpest)
    return point[0] + (before[0] + after[0]) * scale, point[1] + (before[1] + after[1]) * scale
