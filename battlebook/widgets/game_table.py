"""What a system's notebook shows: a picker over the table screen."""

from datetime import datetime
from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named
from battlebook.files.folder import Folder
from battlebook.files.scenarios import load
from battlebook.widgets.base import Group, Panel, discard
from battlebook.widgets.screen import TableScreen


class GameTable(Group):
    """Resumes the system's latest battle, or else sets up the scenario file named `first`."""

    def __init__(self, system: str, first: str = "", folder: Path | None = None) -> None:
        self.screen: TableScreen | None = None
        self.picker = Picker(self, system, first, Folder(folder) if folder else Folder.here())
        super().__init__([self.picker], "bb-table", column=True)
        self.picker.act("carry_on")

    @property
    def battle(self) -> Battle:
        if not self.screen:
            raise BattlebookError("No battle is open. Pick a scenario first.")
        return self.screen.battle

    def show(self, battle: Battle) -> None:
        old, self.screen = self.screen, TableScreen(battle)
        self.children = (self.picker, self.screen)
        if old:
            discard(old)


class Picker(Panel):
    """Starting a battle never touches an earlier one: each has a save of its own."""

    template = "picker.html"

    def __init__(self, table: GameTable, system: str, first: str, folder: Folder) -> None:
        self.table, self.system, self.first, self.folder = table, system_named(system), first, folder
        self.scenarios: dict[Path, Any] = {}
        self.battles: dict[Path, Any] = {}
        super().__init__()

    def when(self, path: Path) -> str:
        """When a save was last played, which tells two battles of one scenario apart."""
        if self.table.screen and path == self.table.battle.path:
            return "open now"
        return f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b, %H:%M}" if path.exists() else "gone"

    def do_refresh(self) -> None:
        # Files that cannot be read stay in the lists, so that picking one says why.
        def ours(found: dict[Path, Any]) -> dict[Path, Any]:
            name = self.system.name
            return {path: each for path, each in found.items() if getattr(each, "system", name) == name}

        self.scenarios, self.battles = ours(self.folder.scenarios()), ours(self.folder.battles())

    def do_carry_on(self) -> None:
        self.do_refresh()
        self.redraw()
        problem = None
        if self.battles:
            try:
                return self._open(Battle.open(next(iter(self.battles))))
            except BattlebookError as error:
                problem = error
        sound = [path for path, each in self.scenarios.items() if not isinstance(each, BattlebookError)]
        if first := [path for path in self.scenarios if path.stem == self.first] or sound:
            self._start(first[0], load(first[0]))
        if problem:
            raise problem

    def do_start(self, values: dict[str, str]) -> None:
        path = self._chosen(self.scenarios, values)
        scenario = load(path)
        if not self._waiting(scenario):
            self._start(path, scenario)
        battle = self.table.battle
        assert battle.path
        battle.save(battle.path)

    def do_resume(self, values: dict[str, str]) -> None:
        battle = Battle.open(self._chosen(self.battles, values))
        self._open(battle)
        # Makes it the latest, which is the one that a restart resumes.
        assert battle.path
        battle.path.touch()

    def _waiting(self, scenario: Scenario) -> bool:
        """Whether the open battle is this one, still unplayed, as after the first half of a double click."""
        battle = self.table.screen.battle if self.table.screen else None
        if not battle or not battle.path or battle.scenario != scenario:
            return False
        battle.refresh()
        return not battle.can_undo and not battle.can_redo

    def _start(self, path: Path, scenario: Scenario) -> None:
        battle = Battle(scenario)
        battle.save(self.folder.new_save(scenario.title), now=False)
        self.first = path.stem
        self._open(battle)

    def _open(self, battle: Battle) -> None:
        self.table.show(battle)
        battle.watch(self._followed)
        self._followed()

    def _followed(self) -> None:
        battle = self.table.battle
        if battle.path and battle.path.exists():
            self.battles = {battle.path: battle.caption} | self.battles | {battle.path: battle.caption}
        self.redraw()

    def _chosen(self, paths: dict[Path, Any], values: dict[str, str]) -> Path:
        for path in paths:
            if path.name == values["file"]:
                return path
        raise BattlebookError("Pick one from the list first.")
