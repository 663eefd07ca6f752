"""Every saved battle, of every system."""

from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.system import system_named
from battlebook.files.folder import Folder, last_played
from battlebook.widgets.base import Group, Panel, discard
from battlebook.widgets.leaving import leave
from battlebook.widgets.screen import TableScreen

PAGE = 10


class PastBattles(Group):
    """Lists the saves, the latest first. The one that is reopened has its table screen below the list."""

    def __init__(self, folder: Path | None = None, **keywords: Any) -> None:
        self.screen: TableScreen | None = None
        self.saves = Saves(self, folder)
        super().__init__([self.saves], "bb-table", column=True, **keywords)

    def show(self, battle: Battle | None) -> None:
        self.saves.notice = leave(self.screen.battle) if self.screen else ""
        old, self.screen = self.screen, TableScreen(battle) if battle else None
        self.children = (self.saves, self.screen) if self.screen else (self.saves,)
        if old:
            discard(old)


class Saves(Panel):
    template = "widgets/saves.html"

    def __init__(self, owner: PastBattles, root: Path | None) -> None:
        self.owner = owner
        self.root = root
        self.shown = PAGE
        self.notice = ""
        super().__init__()

    def view(self) -> dict[str, Any]:
        saves, screen = Folder.at(self.root).battles(), self.owner.screen
        shown = list(saves)[: self.shown]
        return {
            "saves": [(path, saves[path], last_played(path, saves[path])) for path in shown],
            "more": len(saves) > self.shown,
            "open": screen and screen.battle.path,
            "system_named": system_named,
        }

    def do_refresh(self) -> None:
        """Every action reads the folder again."""

    def do_more(self) -> None:
        self.shown += 5 * PAGE

    def do_open(self, file: str) -> None:
        chosen = [path for path in Folder.at(self.root).saves() if path.name == file]
        if not chosen:
            raise BattlebookError(f"{file} is no longer there.")
        self.owner.show(Battle.open(chosen[0]))

    def do_shut(self) -> None:
        self.owner.show(None)
