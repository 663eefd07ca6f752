"""Draws a sketch as an SVG that needs no style sheet, for a screen, a page or a picture."""

import math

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
            "players/sketch.svg",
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


def _labels(markers: list[Marker], width: int, height: int) -> list[tuple[Marker, str, float, float, float]]:
    """Each name, with its centre and half its width: as near to its unit as it can be without hiding another."""
    placed: list[tuple[Marker, str, float, float, float]] = []
    for marker in markers:
        name = marker.name if len(marker.name) <= 20 else marker.name[:19] + "…"
        half = 10 + 5.8 * len(name)
        x = min(max(marker.x, half), width - half)
        heights = sorted(range(LINE // 2, max(height, LINE), 5), key=lambda y: abs(y - marker.y - 0.8 * LINE))
        free = (y for y in heights if all(abs(y - v) >= LINE or abs(x - u) >= half + w for _, _, u, v, w in placed))
        placed.append((marker, name, x, next(free, marker.y), half))
    return placed
