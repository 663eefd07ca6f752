"""The players' screen. It is sent the players' view of a battle, and nothing else."""

import logging
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.battle.readable import ReadableBattle
from battlebook.battle.saves import Caption, Save
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder, file_time, latest_first
from battlebook.reports import screen
from battlebook.reports.view import players_view
from battlebook.widgets.base import Panel, static
from battlebook.widgets.battle_panel import as_battle
from battlebook.widgets.following import Follower

PAUSE = 0.2  # Seconds between two looks at the save.


class PlayersScreen(Follower, Panel):
    """Shows that battle or, given none, follows whichever was last played in the GM's folder. It never writes."""

    _esm = static("widgets/panel.js", "widgets/players_fit.js", "widgets/players.js")
    template = screen.TEMPLATE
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
        view = players_view(self._battle, screen.LINES) if self._battle else None
        self.picture = screen.picture(view)
        return screen.arranged(view)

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
