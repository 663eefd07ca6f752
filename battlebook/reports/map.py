"""Draws a sketch as an SVG that needs no style sheet, for a screen, a page or a picture."""

import math
import textwrap
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup

from battlebook.engine.markup import render
from battlebook.engine.players import Ground, Marker, Sketch
from battlebook.reports.emblems import EMBLEMS
from battlebook.reports.fanning import fanned

WIDTH = 1000  # Of the drawing. Lettering is sized to it.
MOST_NAMED = 40
HALF = 13  # Of a marker's width. Where there are too many to name, they are smaller.
FAN_STEP = 24  # Between the markers of units that stand on one spot.
LINE = 30
SMALL_LINE = 20  # For the characters, below their unit's name.
INKS = {
    "hill": "#e3cf94",
    "woods": "#a9cda0",
    "marsh": "#b3d3c4",
    "water": "#a5cfe8",
    "open": "#e0d3b8",
    "wall": "#8d867b",
}


class Label(NamedTuple):
    marker: Marker
    name: str
    characters: str
    x: float  # The middle of its first line.
    y: float
    half_width: float


def drawn(sketch: Sketch, image_id: str = "") -> Markup:
    """With `image_id`, the background is an element elsewhere on the page, so that it need not be sent again."""
    left, top, wide, high = _frame(sketch)
    scale = WIDTH / max(wide, high)

    def placed(x: float, y: float) -> tuple[float, float]:
        return round((x - left) * scale, 1), round((y - top) * scale, 1)

    def moved(area: Ground) -> Ground:
        x, y = placed(area.x, area.y)
        return area._replace(x=x, y=y, outline=[placed(*corner) for corner in area.outline])

    spots = fanned((placed(marker.x, marker.y) for marker in sketch.markers), FAN_STEP)
    markers = [marker._replace(x=x, y=y) for marker, (x, y) in zip(sketch.markers, spots, strict=True)]
    ground = [moved(area) for area in sketch.ground]
    places = [_place(area, scale) for area in ground if not area.pictured]
    width, height = round(wide * scale), round(high * scale)
    return Markup(
        render(
            "reports/map.svg",
            sketch=sketch,
            image_id=image_id,
            width=width,
            height=height,
            scale=scale,
            ground=ground,
            places=places,
            inks=INKS,
            emblems=EMBLEMS,
            half=HALF if len(markers) <= MOST_NAMED else 8,
            small_line=SMALL_LINE,
            markers=markers,
            labels=_labels(markers, places, width, height) if len(markers) <= MOST_NAMED else [],
            feet=10 ** math.floor(math.log10(max(wide, high, 4) / 4)),
        )
    )


def _frame(sketch: Sketch) -> tuple[float, float, float, float]:
    """The map's edges or, if it has none, whatever is on it and a margin."""
    if sketch.width:
        return 0, 0, sketch.width, sketch.height
    spots = [(marker.x, marker.y, 200.0) for marker in sketch.markers] or [(0, 0, 200)]
    for area in sketch.ground:
        corners = [(x, y, 50.0) for x, y in area.outline]
        spots += corners or [(area.x, area.y, max(area.half_width, area.half_height) + 50)]
    left, top = min(x - room for x, _, room in spots), min(y - room for _, y, room in spots)
    return left, top, max(x + room for x, _, room in spots) - left, max(y + room for _, y, room in spots) - top


def _place(area: Ground, scale: float) -> tuple[str, float, float]:
    """Its name, and the middle of that. Units gather in the middle of an area, so the name goes near the top."""
    name = f"{area.name}, cover {area.cover}" if area.cover and area.kind != "wall" else area.name
    raised = 0.6 * area.half_height * scale if abs(area.angle) < 45 and not area.outline else 0
    return name, area.x, round(max(13, area.y - raised), 1)


def _shortened(name: str, letters: int) -> str:
    """By whole words only."""
    first, *rest = textwrap.wrap(name, letters, break_long_words=False, break_on_hyphens=False) or [""]
    return f"{first} …" if rest else first


def _labels(markers: list[Marker], places: list[tuple[str, float, float]], width: int, height: int) -> list[Label]:
    """Each name goes behind its unit, as near as it can be without hiding one, or the name of a place."""
    labels = []
    taken = [(marker.x, marker.y, HALF * marker.bulk) for marker in markers]
    taken += [(x, y, 4.0 * len(name)) for name, x, y in places]
    middle = [fmean([marker.x for marker in markers if marker.side == side] or [width / 2]) for side in (0, 1)]

    def is_free(x: float, y: float, half: float) -> bool:
        return all(abs(y - v) >= LINE - 1 or abs(x - u) >= half + w for u, v, w in taken)

    for marker in markers:
        name = _shortened(marker.name, 28)
        characters = _shortened(marker.characters, 48)
        drops = (0, SMALL_LINE) if characters else (0,)
        half = 10 + max(5.6 * len(name), 4.2 * len(characters))
        behind = 1 if middle[marker.side] > middle[1 - marker.side] else -1
        spots = [
            (min(max(marker.x + behind * (half + gap), half), width - half), y)
            for gap in (HALF * marker.bulk + 6, 60, 130)
            for y in (marker.y + step * LINE / 2 for step in range(-12, 13))
            if LINE / 2 <= y <= height - LINE / 2 - drops[-1]
        ]
        spots.sort(key=lambda spot: math.dist(spot, (marker.x + behind * half, marker.y)))
        free = ((x, y) for x, y in spots if all(is_free(x, y + drop, half) for drop in drops))
        x, y = next(free, (marker.x, marker.y))
        labels.append(Label(marker, name, characters, round(x, 1), round(y, 1), round(half, 1)))
        taken += [(x, y + drop, half) for drop in drops]
    return labels
