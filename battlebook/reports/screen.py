"""The players' screen as HTML, for the widget and for a TV alike."""

import zlib
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from battlebook.engine.markup import render
from battlebook.reports.map import drawn
from battlebook.reports.view import PlayersView

TEMPLATE = "widgets/players.html"
LINES = 16
FEW_ROWS = 14  # No more than this leave room for the story below them.
FEW_COLUMNS = 4  # More than this need half the screen's width.


def arranged(view: PlayersView | None) -> dict[str, Any]:
    """What the template needs."""
    if not view:
        return {"view": None}
    sheets = [sheet.brief for sheet in view.sheets]
    if view.rewards:
        sheets = [sheet.numbers if sheet.charted else sheet for sheet in sheets]
    view = replace(view, sheets=sheets)
    return {"view": view, "map": _map(view), "layout": _layout(view)}


def picture(view: PlayersView | None) -> str:
    """The map's background. It is apart from the rest, so that it is sent only once."""
    image = view and view.sketch and view.sketch.image
    return render("widgets/players_picture.html", id=_name(image), image=image) if image else ""


def _map(view: PlayersView) -> Markup | None:
    return drawn(view.sketch, _name(view.sketch.image)) if view.sketch else None


def _name(image: str | None) -> str:
    return f"bb-picture-{zlib.crc32(image.encode())}" if image else ""


def _layout(view: PlayersView) -> str:
    """Which arrangement suits. The browser then fits each part of it."""
    if view.sketch:
        rows = sum(len(sheet.entries) + 1 for sheet in view.sheets)
        columns = max((len(sheet.columns) for sheet in view.sheets), default=0)
        return "map" if rows <= FEW_ROWS and columns <= FEW_COLUMNS else "crowded-map"
    if view.rewards:
        return "rewards"
    wide = any(len(sheet.columns) > 2 for sheet in view.sheets if sheet.charted)
    return "sides" if any(sheet.side for sheet in view.sheets) and not wide else "grid"
