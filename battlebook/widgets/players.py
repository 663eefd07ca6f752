"""The players' screen. It is sent the players' view of a battle, and nothing else."""

import logging
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.battle.readable import ReadableBattle
from battlebook.battle.saves import Caption, Save
from battlebook.engine.errors import BattlebookError
from battlebook.engine.markup import render
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder, file_time, latest_first
from battlebook.reports.map import drawn
from battlebook.reports.view import PlayersView, players_view
from battlebook.widgets.base import Panel, static
from battlebook.widgets.battle_panel import as_battle
from battlebook.widgets.following import Follower

LINES = 16
FEW_ROWS = 14  # No more than this leave room for the story below them.
FEW_COLUMNS = 4  # More than this need half the screen's width.
PAUSE = 0.2  # Seconds between two looks at the save.


class PlayersScreen(Follower, Panel):
    """Shows that battle or, given none, follows whichever was last played in the GM's folder. It never writes."""

    _esm = static("widgets/panel.js", "widgets/players_fit.js", "widgets/players.js")
    template = "widgets/players.html"
    classes = "bb-players"

    # The map's background is apart from the HTML, so that it is sent only once.
    picture = traitlets.Unicode().tag(sync=True)

    def __init__(self, source: Battle | Scenario | None = None, folder: Path | None = None, **keywords: Any) -> None:
        battle = as_battle(source) if source else None
        self._battle: ReadableBattle | None = battle
        self._root = folder
        self._save: Save | None = None
        self._seen: dict[Path, float] = {}  # Each file's time when the saves were last put in order.
        self._latest: list[Path] = []
        self._looking = threading.Lock()
        super().__init__(**keywords)
        if battle:
            self.battle = battle
            self.keep_in_step()
        else:
            self.catch_up()
            threading.Thread(target=self._follow, daemon=True).start()

    def view(self) -> dict[str, Any]:
        if not self._battle:
            return {"view": None}
        view = players_view(self._battle, LINES)
        sheets = [sheet.brief for sheet in view.sheets]
        if view.rewards:
            sheets = [sheet.numbers if sheet.charted else sheet for sheet in sheets]
        view = replace(view, sheets=sheets)
        image = view.sketch and view.sketch.image
        name = f"bb-picture-{zlib.crc32(image.encode())}" if image else ""
        self.picture = render("widgets/players_picture.html", id=name, image=image) if image else ""
        return {"view": view, "map": view.sketch and drawn(view.sketch, name), "layout": _layout(view)}

    def catch_up(self) -> None:
        """With no battle of its own, it looks once for a newer save, or for a change to this one."""
        if hasattr(self, "battle"):
            return self.redraw()
        with self._looking:
            for path in self._latest_first():
                # The players are shown no error: a save that cannot be read is passed over.
                with suppress(BattlebookError):
                    return self._show(path)

    def _latest_first(self) -> list[Path]:
        folder = Folder.at(self._root)
        seen = {path: file_time(path) for path in [*folder.saves(), folder.preview]}
        if seen != self._seen:
            found = latest_first(list(seen)).items()
            self._latest = [path for path, held in found if isinstance(held, Caption) and not held.aside]
            self._seen = seen
        return self._latest

    def _show(self, path: Path) -> None:
        if self._battle and self._save and self._save.path == path.absolute():
            if not self._save.is_behind():
                return
            self._battle = ReadableBattle(*self._save.read(self._battle.timeline))
        else:
            save = Save(path)
            self._battle = ReadableBattle(*save.read())
            self._save = save
        self.redraw()

    def _follow(self) -> None:
        while self.comm:
            try:
                if not self.asleep:
                    self.catch_up()
            except Exception:
                # A traceback would land in the players' window, and might quote the save.
                logging.getLogger("battlebook").debug("The players' screen failed to follow", exc_info=True)
            time.sleep(PAUSE)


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
