"""The drawing tools, and the terrain that a stroke of each one makes."""

import math
from collections.abc import Collection
from itertools import count
from typing import Any, Literal, NamedTuple

from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import Row
from battlebook.systems.massive.outlines import Spot, distinct
from battlebook.systems.massive.scenario import MAX_POINTS, Area, Kind
from battlebook.systems.massive.screen.lines import length, nearest_on, simplified, stretch

# In pixels.
SHAKE = 3  # A point that is this near to a straight line adds nothing to it.
NEAR = 12  # A line that ends this near to the map's edge, or a click this near to a line, was meant for it.

MOST_DRAWN = MAX_POINTS - 4  # So that there is room for a gate, and for another corner or two.
OVERLAP = 2  # In feet: how far a gate or a bridge reaches into what is on either side of it.


class Pen(NamedTuple):
    name: str
    kind: Kind
    stroke: Literal["line", "oval", "box", "gap"]
    share: float = 0  # Of the field's longer side: a line's width, or a gap's length.
    through: Kind | None = None  # What a gap is made in.
    does: str = ""

    @property
    def hint(self) -> str:
        how = {
            "line": "Click along it, and click the last point again to finish; or trace it in one drag.",
            "gap": f"Click on a {'wall' if self.through == 'wall' else 'river'}, where it should be.",
        }.get(self.stroke, "Drag it out; or click its corners, and then the first again.")
        return f"{how} {self.does}"


PENS = {
    pen.name: pen
    for pen in (
        Pen("Wall", "wall", "line", 1 / 70, does="End on the first point to close it."),
        Pen("River", "water", "line", 1 / 18, does="Only swimmers and fliers cross it."),
        Pen("Road", "open", "line", 1 / 45, does="It is only for show."),
        Pen("Gate", "wall", "gap", 1 / 20, "wall", "It is shut until you open it, or it is broken in."),
        Pen("Bridge", "open", "gap", 1 / 20, "water", "Anyone can cross it."),
        Pen("Ford", "marsh", "gap", 1 / 14, "water", "It costs double to cross."),
        Pen("Wood", "woods", "oval", does="It costs double to cross."),
        Pen("Hill", "hill", "oval", does="Hits from it do 1 more damage."),
        Pen("Marsh", "marsh", "oval", does="It costs double to cross."),
        Pen("Lake", "water", "oval", does="Only swimmers and fliers cross it."),
        Pen("Rubble", "rubble", "oval", does="It costs double to cross."),
        Pen("Cliff", "cliff", "oval", does="Only climbers and fliers cross it."),
        Pen("Building", "wall", "box", does="It counts as a wall."),
        Pen("Place", "open", "box", does="It is open ground with a name, such as a square to be held."),
    )
}


class Sheet(NamedTuple):
    """What is being drawn on, in feet."""

    width: float
    height: float
    has_edges: bool
    pixel: float

    def feet(self, pen: Pen) -> int:
        return max(5, 5 * round(pen.share * max(self.width, self.height) / 5))


def spot(point: Spot) -> list[int]:
    return [round(point[0]), round(point[1])]


def as_row(area: Area) -> Row:
    return area.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def unused(name: str, taken: Collection[str]) -> str:
    known = {other.casefold() for other in taken}
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(free for free in names if free.casefold() not in known)


def drawn(pen: Pen, points: list[Spot], dragged: bool, sheet: Sheet) -> Row:
    """The form of a new area. A drag's first and last points are the corners of a box or an oval."""
    if pen.stroke != "line" and dragged:
        (x, y), (u, v) = points[0], points[-1]
        least = NEAR * sheet.pixel
        box: Row = {
            "at": spot(((x + u) / 2, (y + v) / 2)),
            "size": _size(max(abs(u - x), least), max(abs(v - y), least)),
        }
        return box | ({"shape": "oval"} if pen.stroke == "oval" else {})
    points = _steadied(distinct(points), sheet.pixel)
    if pen.stroke != "line":
        return {"points": [*map(spot, points[:-1] if points[0] == points[-1] else points)]}
    width = sheet.feet(pen)
    if points[0] != points[-1] and sheet.has_edges:
        points = [_run_off(points[0], width, sheet), *points[1:-1], _run_off(points[-1], width, sheet)]
    return {"path": [*map(spot, points)], "width": width}


def _size(wide: float, high: float) -> list[int]:
    return [max(1, round(wide)), max(1, round(high))]


def _steadied(points: list[Spot], pixel: float) -> list[Spot]:
    tries = (simplified(points, SHAKE * pixel * 1.5**roughness) for roughness in count())
    return next(fewer for fewer in tries if len(fewer) <= MOST_DRAWN)


def _run_off(end: Spot, width: float, sheet: Sheet) -> Spot:
    """An end that is near the edge goes beyond it, or units would slip round it."""

    def beyond(feet: float, edge: float) -> float:
        near = NEAR * sheet.pixel
        return min(feet, -width / 2) if feet < near else max(feet, edge + width / 2) if feet > edge - near else feet

    return beyond(end[0], sheet.width), beyond(end[1], sheet.height)


def middle_line(area: Area) -> tuple[list[Spot], int] | None:
    """Its path and width. A box counts as a line along its longer side."""
    if area.width:
        return distinct(area.path), area.width
    if not (area.at and area.size and area.shape == "box"):
        return None
    (x, y), (wide, high) = area.at, area.size
    turn, half = math.radians(area.angle + (90 if high > wide else 0)), max(wide, high) / 2
    east, south = half * math.cos(turn), half * math.sin(turn)
    return [(x - east, y - south), (x + east, y + south)], min(wide, high)


def opened(pen: Pen, terrain: list[Area], click: Spot, sheet: Sheet) -> tuple[list[Row], str]:
    """The terrain with a gate, a bridge or a ford set into the line that was clicked, and the name of that."""
    index, path, width, along = _clicked(pen, terrain, click, sheet.pixel)
    area, whole, gap = terrain[index], length(path), sheet.feet(pen)
    if whole < 2 * gap:
        raise BattlebookError(f"{area.name} is too short for a {pen.name.lower()}, which takes {gap} ft.")
    if path[0] == path[-1]:
        # Going round twice lets the gap lie across the point at which the ring is joined.
        path, start = path + path[1:], (along - gap / 2) % whole
        pieces = [stretch(path, (start + gap) % whole, (start + gap) % whole + whole - gap)]
    else:
        start = min(max(along - gap / 2, 0), whole - gap)
        ends = [(0.0, start), (start + gap, whole)]
        pieces = [stretch(path, *piece) for piece in ends if piece[1] - piece[0] > 2 * OVERLAP]
    keys = {key: value for key, value in as_row(area).items() if key not in ("at", "size", "shape", "angle")}
    names = [other.name for other in terrain]
    rows: list[Row] = [
        keys | {"name": name, "path": [*map(spot, piece)], "width": width}
        for name, piece in zip((area.name, unused(area.name, names)), pieces, strict=False)
    ]
    name = unused(pen.name, [*names, *(row["name"] for row in rows)])
    across = stretch(path, start - OVERLAP, start + gap + OVERLAP)
    # A little wider than the line, so that it can be told from it.
    opening = {"name": name, "kind": pen.kind, "path": [*map(spot, across)], "width": round(width + gap / 4)}
    return [*map(as_row, terrain[:index]), *rows, opening, *map(as_row, terrain[index + 1 :])], name


def _clicked(pen: Pen, terrain: list[Area], click: Spot, pixel: float) -> tuple[int, list[Spot], int, float]:
    """The nearest line that the pen can open: its index, path and width, and how far along it the click was."""
    hits: list[tuple[float, Any]] = []
    for index, area in enumerate(terrain):
        if area.kind == pen.through and (line := middle_line(area)):
            path, width = line
            away, along = nearest_on(path, click)
            if away <= width / 2 + NEAR * pixel:
                hits.append((away, (index, path, width, along)))
    if not hits:
        line_name = "wall" if pen.through == "wall" else "river"
        raise BattlebookError(f"A {pen.name.lower()} goes in a {line_name}. Draw one, and then click on it.")
    nearest: tuple[int, list[Spot], int, float] = min(hits)[1]
    return nearest


def approach(gate: Area, inside: Spot, reach: int) -> Row:
    """The ground in front of a gate: on the side of it that is away from that point."""
    path, width = middle_line(gate) or ([], 0)
    (x, y), (u, v) = path[0], path[-1]
    span = math.dist((x, y), (u, v))
    deep = max(2 * reach, round(span))
    out = (width + deep) / 2 / span
    middle = (x + u) / 2, (y + v) / 2
    sides = [(middle[0] + way * out * (v - y), middle[1] - way * out * (u - x)) for way in (1, -1)]
    return {
        "at": spot(max(sides, key=lambda side: math.dist(side, inside))),
        "size": _size(span + reach, deep),
        "angle": round(math.degrees(math.atan2(v - y, u - x))),
    }


def is_gate(area: Area, sheet: Sheet) -> bool:
    """Any short piece of wall that is not as square as a building."""
    line = middle_line(area)
    if area.kind != "wall" or not line or line[0][0] == line[0][-1]:
        return False
    long, wide = length(line[0]), line[1]
    return long <= 2 * sheet.feet(PENS["Gate"]) and (bool(area.path) or long >= 2 * wide)
