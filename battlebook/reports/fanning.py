"""Keeps the tokens of units that stand on one spot from hiding each other, on any map."""

import math
from collections.abc import Iterable

Point = tuple[float, float]

# Two rings around a spot, in steps. No token is drawn further than that from where its unit stands.
FAN = [
    (ring * math.sin(math.tau * at / places), ring * math.cos(math.tau * at / places))
    for ring, places in ((1, 6), (2, 12))
    for at in range(places)
]


def fanned(points: Iterable[Point], step: float) -> list[Point]:
    """Where to draw each token. One that would be mostly covered where it stands is moved a step or two aside."""
    points = list(points)
    shown: list[Point] = []
    covered = []
    for index, point in enumerate(points):
        if _is_clear(point, shown, step / 2):
            shown.append(point)
        else:
            covered.append(index)
    for index in covered:
        x, y = points[index]
        places = ((x + step * east, y + step * south) for east, south in FAN)
        points[index] = next((place for place in places if _is_clear(place, shown, 0.8 * step)), (x, y))
        shown.append(points[index])
    return points


def _is_clear(point: Point, others: list[Point], room: float) -> bool:
    return all(math.dist(point, other) >= room for other in others)
