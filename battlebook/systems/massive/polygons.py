"""Points and lines against an outline of any shape."""

from math import sqrt

from battlebook.engine.verbs import rule
from battlebook.systems.massive.state import Corner

FAR = 1e18


@rule
def encloses(outline: list[Corner], x: float, y: float) -> bool:
    """It does if a line from the point crosses an odd number of edges."""
    odd = False
    last = outline[len(outline) - 1]
    for corner in outline:
        level = (corner.y > y) != (last.y > y)
        if level and x < last.x + (corner.x - last.x) * (y - last.y) / (corner.y - last.y):
            odd = not odd
        last = corner
    return odd


@rule
def to_the_outline(outline: list[Corner], x: float, y: float) -> float:
    least = FAR
    last = outline[len(outline) - 1]
    for corner in outline:
        east, south = corner.x - last.x, corner.y - last.y
        share = ((x - last.x) * east + (y - last.y) * south) / (east * east + south * south)
        share = min(max(share, 0.0), 1.0)
        u, v = last.x + share * east - x, last.y + share * south - y
        least = min(least, u * u + v * v)
        last = corner
    return sqrt(least)


@rule
def through_outline(
    outline: list[Corner], x: float, y: float, east: float, south: float, after: float
) -> tuple[float, float]:
    """Where a line enters and leaves, for the first stretch inside that ends beyond `after` feet."""
    while True:
        within = False
        behind = -FAR
        first = second = FAR
        last = outline[len(outline) - 1]
        last_aside = (last.x - x) * south - (last.y - y) * east
        for corner in outline:
            aside = (corner.x - x) * south - (corner.y - y) * east
            if (aside > 0) != (last_aside > 0):
                along = (corner.x - x) * east + (corner.y - y) * south
                last_along = (last.x - x) * east + (last.y - y) * south
                cut = (along * last_aside - last_along * aside) / (last_aside - aside)
                if cut <= after:
                    within = not within
                    behind = max(behind, cut)
                else:
                    second = min(second, max(first, cut))
                    first = min(first, cut)
            last = corner
            last_aside = aside
        if within:
            return behind, first
        if first == FAR:
            return FAR, -FAR
        if first < second:
            return first, second
        after = first  # It only touched a corner.
