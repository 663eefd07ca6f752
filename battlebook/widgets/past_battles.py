"""Every saved battle, of every system."""

from datetime import datetime
from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import system_named
from battlebook.files.folder import Folder
from battlebook.widgets.base import Group, Panel, discard
from battlebook.widgets.screen import TableScreen

PAGE = 10


class PastBattles(Group):
    """Lists the saves, the latest first. The one that is reopened has its table screen below the list."""

    def __init__(self, folder: Path | None = None) -> None:
        self.screen: TableScreen | None = None
        self.saves = Saves(self, Folder(folder) if folder else Folder.here())
        super().__init__([self.saves], "bb-table", column=True)

    def show(self, battle: Battle | None) -> None:
        old, self.screen = self.screen, TableScreen(battle) if battle else None
        self.children = (self.saves, self.screen) if self.screen else (self.saves,)
        if old:
            discard(old)


class Saves(Panel):
    template = "reports/saves.html"

    def __init__(self, owner: PastBattles, folder: Folder) -> None:
        self.owner, self.folder, self.shown = owner, folder, PAGE
        super().__init__()

    def view(self) -> dict[str, Any]:
        saves, screen = self.folder.battles(), self.owner.screen
        shown = list(saves)[: self.shown]
        return {
            "saves": [(path, saves[path], datetime.fromtimestamp(path.stat().st_mtime)) for path in shown],
            "more": len(saves) > self.shown,
            "open": screen and screen.battle.path,
            "system_named": system_named,
        }

    def do_refresh(self) -> None:
        """Every action reads the folder again."""

    def do_more(self) -> None:
        self.shown += 5 * PAGE

    def do_open(self, file: str) -> None:
        chosen = [path for path in self.folder.battles() if path.name == file]
        if not chosen:
            raise BattlebookError(f"{file} is no longer there.")
        self.owner.show(Battle.open(chosen[0]))

    def do_shut(self) -> None:
        self.owner.show(None)
