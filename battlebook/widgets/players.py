"""The players' screen. It is sent the players' view of a battle, and nothing else."""

import logging
import threading
import time
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.markup import render
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder
from battlebook.reports.sketch import drawn
from battlebook.reports.view import PlayersView, players_view
from battlebook.widgets.base import Panel, static
from battlebook.widgets.battle_panel import as_battle

LINES = 16
FEW_ROWS = 14  # No more than this leave room for the story below them.
PAUSE = 0.2  # Seconds between two looks at the save.


class PlayersScreen(Panel):
    """Shows that battle or, given none, follows whichever was last played in the GM's folder. It never writes."""

    _esm = static("panel.js", "players.js")
    template = "players/screen.html"
    classes = "bb-players"

    # The map's background is apart from the HTML, so that it is sent only once.
    picture = traitlets.Unicode().tag(sync=True)

    def __init__(self, source: Battle | Scenario | None = None, folder: Path | None = None) -> None:
        self._battle = source and as_battle(source)
        self._root = folder or Folder.here().root
        self._looking = threading.Lock()
        super().__init__()
        if self._battle:
            self._battle.watch(self.redraw)
        else:
            self.catch_up()
            threading.Thread(target=self._follow, daemon=True).start()

    def view(self) -> dict[str, Any]:
        if not self._battle:
            return {"view": None}
        view = players_view(self._battle, LINES)
        view = replace(view, sheets=[sheet.brief for sheet in view.sheets])
        image = view.sketch and view.sketch.image
        name = f"bb-picture-{zlib.crc32(image.encode())}" if image else ""
        self.picture = render("players/picture.html", id=name, image=image) if image else ""
        return {"view": view, "map": view.sketch and drawn(view.sketch, name)} | _layout(view)

    def catch_up(self) -> None:
        """Looks once for a newer save, or for a change to this one."""
        # The players are shown no error: the screen stays as it is until there is something to read.
        with self._looking, suppress(BattlebookError, OSError):
            latest = max(self._root.glob("battles/*.battle"), key=lambda path: path.stat().st_mtime_ns, default=None)
            if latest and not (self._battle and self._battle.path == latest.absolute()):
                self._battle = Battle.open(latest)
                self.redraw()
            elif self._battle and self._battle.refresh():
                self.redraw()

    def _follow(self) -> None:
        while self.comm:
            try:
                self.catch_up()
            except Exception:
                # A traceback would land in the players' window, and might quote the save.
                logging.getLogger("battlebook").debug("The players' screen failed to follow", exc_info=True)
            time.sleep(PAUSE)


def _layout(view: PlayersView) -> dict[str, Any]:
    """Which arrangement suits, and how many rows its tallest column has, which sets the size of the type."""
    rows = Counter[int | None]()
    for sheet in view.sheets:
        rows[sheet.side] += len(sheet.entries) + 1
    if view.sketch:
        return {"layout": "map" if rows.total() <= FEW_ROWS else "crowded-map", "rows": rows.total()}
    if any(len(sheet.columns) > 2 for sheet in view.sheets if sheet.charted) or len(rows) < 2:
        return {"layout": "grid", "rows": rows[0]}
    return {"layout": "sides", "rows": max(rows.values())}
