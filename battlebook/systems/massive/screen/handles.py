"""Changing an area that has been drawn: by its handles, as a whole, or with the map's scale."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

from battlebook.engine.errors import BattlebookError, Gone
from battlebook.engine.system import Row
from battlebook.systems.massive.outlines import Spot
from battlebook.systems.massive.scenario import MAX_POINTS, Area
from battlebook.systems.massive.screen.lines import between, nearest_on
from battlebook.systems.massive.screen.pens import as_row, spot

CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
# In pixels.
STALK = 22  # From a box to the handle that turns it.
ROOMY = 40  # A side that is any shorter has no handle in its middle.


class Handle(NamedTuple):
    does: Literal["corner", "add", "widen", "turn"]
    number: int
    at: Spot
    neighbours: list[Spot]  # While it is dragged, a line joins it to each.


def handles(area: Area, pixel: float) -> list[Handle]:
    if area.at and area.size:
        corners = [_on_the_map(area, east * area.size[0] / 2, south * area.size[1] / 2) for east, south in CORNERS]
        stalk = _on_the_map(area, 0, -area.size[1] / 2 - STALK * pixel)
        found = [Handle("corner", at, point, [corners[at - 2]]) for at, point in enumerate(corners)]
        return [*found, Handle("turn", 0, stalk, [area.at])]
    points, closed = _corners(area)
    sides = list(pairwise([*points, points[0]] if closed else points))
    found = [
        Handle("add", at + 1, between(*side, 0.5), list(side))
        for at, side in enumerate(sides)
        if math.dist(*side) > ROOMY * pixel and len(area.path or area.points) < MAX_POINTS
    ]
    if area.width:
        found.append(Handle("widen", 0, _on_the_bank(sides, area.width), []))
    for at, point in enumerate(points):
        found.append(Handle("corner", at, point, [end for side in sides if point in side for end in side]))
    return found


def pulled(area: Area, does: str, number: int, to: Spot) -> Row:
    """The area with one of its handles moved to that point."""
    if area.at and does == "turn":
        angle = math.degrees(math.atan2(to[0] - area.at[0], area.at[1] - to[1]))
        return as_row(area) | {"angle": 5 * round(angle / 5)}
    if area.at:
        fixed = handles(area, 0)[number].neighbours[0]
        wide, high = _turned(to[0] - fixed[0], to[1] - fixed[1], -area.angle)
        return as_row(area) | {
            "at": spot(between(fixed, to, 0.5)),
            "size": spot((max(abs(wide), 1), max(abs(high), 1))),
        }
    if does == "widen":
        return as_row(area) | {"width": max(1, round(2 * nearest_on(area.path, to)[0]))}
    points, _ = _corners(area)
    return _through(area, [*points[:number], to, *points[number + (does == "corner") :]])


def without_corner(area: Area, number: int) -> Row:
    points, closed = _corners(area)
    if area.at or len(points) <= (3 if closed else 2):
        raise BattlebookError(f"{area.name} needs all of its corners. To remove the whole of it, press Remove.")
    if number >= len(points):
        raise Gone
    return _through(area, points[:number] + points[number + 1 :])


def shifted(area: Area, east: float, south: float) -> Row:
    return _moved(area, lambda x, y: (x + east, y + south))


def scaled(area: Area, times: float) -> Row:
    row = _moved(area, lambda x, y: (x * times, y * times))
    if area.size:
        row["size"] = [max(1, round(feet * times)) for feet in area.size]
    if area.width:
        row["width"] = max(1, round(area.width * times))
    return row


def _moved(area: Area, move: Callable[[float, float], Spot]) -> Row:
    if area.at:
        return as_row(area) | {"at": spot(move(*area.at))}
    return _through(area, [move(*point) for point in _corners(area)[0]])


def _corners(area: Area) -> tuple[list[Spot], bool]:
    """Each corner once, and whether the last is joined to the first."""
    if area.path and area.path[0] == area.path[-1]:
        return area.path[:-1], True
    return area.path or area.points, not area.path


def _through(area: Area, points: list[Spot]) -> Row:
    if not area.path:
        return as_row(area) | {"points": [*map(spot, points)]}
    return as_row(area) | {"path": [*map(spot, [*points, points[0]] if _corners(area)[1] else points)]}


def _on_the_bank(sides: list[tuple[Spot, Spot]], width: int) -> Spot:
    start, end = max(sides, key=lambda side: math.dist(*side))
    x, y = between(start, end, 0.3)
    out = width / 2 / math.dist(start, end)
    return x + out * (end[1] - start[1]), y - out * (end[0] - start[0])


def _turned(east: float, south: float, degrees: float) -> Spot:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return east * cos - south * sin, east * sin + south * cos


def _on_the_map(area: Area, across: float, down: float) -> Spot:
    """Where a point of a box is, from its offset before the box is turned."""
    x, y = area.at or (0, 0)
    east, south = _turned(across, down, area.angle)
    return x + east, y + south
