"""Draws a sketch as an SVG that needs no style sheet, for a screen, a page or a picture."""

import math
import textwrap
from statistics import fmean

from markupsafe import Markup

from battlebook.engine.markup import render
from battlebook.engine.players import Marker, Sketch

WIDTH = 1000  # Of the drawing. Lettering is sized to it.
MOST_NAMED = 40
LINE = 30
INKS = {"hill": "#e3cf94", "woods": "#a9cda0", "marsh": "#b3d3c4", "water": "#a5cfe8", "open": "#e0d3b8"}


def drawn(sketch: Sketch, image_id: str = "") -> Markup:
    """With `image_id`, the background is an element elsewhere on the page, so that it need not be sent again."""
    left, top, wide, high = _frame(sketch)
    scale = WIDTH / max(wide, high)
    markers = [each._replace(x=(each.x - left) * scale, y=(each.y - top) * scale) for each in sketch.markers]
    ground = [each._replace(x=(each.x - left) * scale, y=(each.y - top) * scale) for each in sketch.ground]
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
            inks=INKS,
            markers=markers,
            labels=_labels(markers, width, height) if len(markers) <= MOST_NAMED else [],
            feet=10 ** math.floor(math.log10(max(wide, high, 4) / 4)),
        )
    )


def _frame(sketch: Sketch) -> tuple[float, float, float, float]:
    """The map's edges or, if it has none, whatever is on it and a margin."""
    if sketch.width:
        return 0, 0, sketch.width, sketch.height
    spots = [(each.x, each.y, 200.0) for each in sketch.markers] or [(0, 0, 200)]
    spots += [(each.x, each.y, max(each.half_width, each.half_height) + 50) for each in sketch.ground]
    left, top = min(x - room for x, _, room in spots), min(y - room for _, y, room in spots)
    return left, top, max(x + room for x, _, room in spots) - left, max(y + room for _, y, room in spots) - top


def _shortened(name: str) -> str:
    """By whole words only."""
    first, *rest = textwrap.wrap(name, 28, break_long_words=False, break_on_hyphens=False) or [""]
    return f"{first} …" if rest else first


def _labels(markers: list[Marker], width: int, height: int) -> list[tuple[Marker, str, float, float, float]]:
    """Each name, with its centre and half its width: behind its unit, and as near as it can be without hiding one."""
    placed: list[tuple[Marker, str, float, float, float]] = []
    taken = [(each.x, each.y, 6.0) for each in markers]
    middle = [fmean([each.x for each in markers if each.side == side] or [width / 2]) for side in (0, 1)]
    for marker in markers:
        name = _shortened(marker.name)
        half, behind = 10 + 5.6 * len(name), 1 if middle[marker.side] > middle[1 - marker.side] else -1
        spots = [
            (min(max(marker.x + behind * (half + gap), half), width - half), y)
            for gap in (16, 60, 130)
            for y in (marker.y + step * LINE / 2 for step in range(-12, 13))
            if LINE / 2 <= y <= height - LINE / 2
        ]
        spots.sort(key=lambda spot: math.dist(spot, (marker.x + behind * half, marker.y)))
        free = ((x, y) for x, y in spots if all(abs(y - v) >= LINE - 1 or abs(x - u) >= half + w for u, v, w in taken))
        x, y = next(free, (marker.x, marker.y))
        placed.append((marker, name, x, y, half))
        taken.append((x, y, half))
    return placed
