"""What a system's notebook shows: a picker over the table screen."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.engine.system import system_named
from battlebook.files.folder import Folder, file_time, labels
from battlebook.files.scenarios import load
from battlebook.seats import invitation_of
from battlebook.widgets.base import Group, Panel
from battlebook.widgets.leaving import leave
from battlebook.widgets.screen import TableScreen, as_widgets, introduce

# By folder and system. Running the cell again must not drop play that could not be saved.
_last_open: dict[tuple[Path, str], Battle] = {}


class GameTable(Group):
    """Resumes the system's latest battle, or else sets up the scenario file named `first`.

    It shows `screen(battle)` for whichever battle is picked.
    """

    def __init__(
        self,
        system: str,
        first: str = "",
        folder: Path | None = None,
        screen: Callable[[Battle], Any] = TableScreen,
        **keywords: Any,
    ) -> None:
        self.screen: Any = None
        self.open_battle: Battle | None = None
        self._build = screen
        self.picker = Picker(self, system, first, folder)
        super().__init__([self.picker], "bb-table", column=True, **keywords)
        self.picker.act("carry_on")

    @property
    def battle(self) -> Battle:
        if not self.open_battle:
            raise BattlebookError("No battle is open. Pick a scenario first.")
        return self.open_battle

    def show(self, battle: Battle) -> None:
        parts = as_widgets(self._build(battle))
        screen = parts[0] if len(parts) == 1 else Group(parts, column=True)
        if not isinstance(screen, TableScreen):
            introduce(screen, battle)
        if self.open_battle and (invitation := invitation_of(self.open_battle)):
            invitation.move_to(battle)
        self.screen = screen
        self.open_battle = battle
        # The old screen is not closed, since it may hold widgets of the GM's own.
        self.children = (self.picker, screen)


class Picker(Panel):
    """Starting a battle never touches an earlier one: each has a save of its own."""

    template = "widgets/picker.html"

    def __init__(self, table: GameTable, system: str, first: str, root: Path | None) -> None:
        self.table = table
        self.system = system_named(system)
        self.first = first
        self.root = root
        self.scenarios: dict[Path, Any] = {}
        self.battles: dict[Path, Any] = {}
        super().__init__()

    @property
    def folder(self) -> Folder:
        return Folder.at(self.root)

    @property
    def battle(self) -> Battle | None:
        return self.table.open_battle

    def view(self) -> dict[str, Any]:
        battles = labels(self.battles)
        if self.battle and self.battle.path in battles:
            battles[self.battle.path] = f"{self.battle.caption.text} (open now)"
        return {"scenarios": labels(self.scenarios), "battles": battles}

    def do_refresh(self) -> None:
        self.scenarios = self._ours(self.folder.scenarios())
        self.battles = self._ours(self.folder.battles())

    def do_carry_on(self) -> None:
        self.do_refresh()
        self.redraw()
        earlier = _last_open.get((self.folder.root, self.system.name))
        if earlier and earlier.at_risk:
            return self._open(earlier)
        problems = {path: held for path, held in self.battles.items() if isinstance(held, BattlebookError)}
        for path in [path for path in self.battles if path not in problems]:
            try:
                self._open(Battle.open(path))
            except BattlebookError as error:
                problems[path] = error
            else:
                self.folder.set_preview(None)
                # An unreadable file matters only if it may be the battle that the GM expected.
                problems = {bad: why for bad, why in problems.items() if self._may_be_later(bad, path)}
                break
        else:
            self._set_up()
        if problems:
            raise next(iter(problems.values()))

    def do_start(self, values: dict[str, str]) -> None:
        path = self._chosen(self.folder.scenarios(), values)
        scenario = load(path)
        if not self._waiting(scenario):
            self._start(path, scenario)
        self._make_latest()

    def do_resume(self, values: dict[str, str]) -> None:
        battle = self.battle
        if battle and battle.path and battle.path.name == values["file"]:
            battle.refresh()
        else:
            self._open(Battle.open(self._chosen(self.folder.saves(), values)))
        self._make_latest()

    def _ours(self, found: dict[Path, Any]) -> dict[Path, Any]:
        # Files that cannot be read stay in the lists, so that picking one says why.
        name = self.system.name
        return {path: held for path, held in found.items() if getattr(held, "system", name) == name}

    def _may_be_later(self, unreadable: Path, resumed: Path) -> bool:
        has_caption = not isinstance(self.battles[unreadable], BattlebookError)
        return has_caption or file_time(unreadable) >= file_time(resumed)

    def _set_up(self) -> None:
        sound = [path for path, held in self.scenarios.items() if not isinstance(held, BattlebookError)]
        if first := [path for path in self.scenarios if path.stem == self.first] or sound:
            self._start(first[0], load(first[0]))
            self.folder.set_preview(self.table.battle.scenario)

    def _make_latest(self) -> None:
        """The latest battle is the one that a restart resumes and the players' screen shows."""
        battle = self.table.battle
        assert battle.path
        battle.save(battle.path)

    def _waiting(self, scenario: Scenario) -> bool:
        """Whether the open battle is this one, still unplayed, as after the first half of a double click."""
        battle = self.battle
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
        if self.battle:
            battle.notice = leave(self.battle)
            self.battles = self._ours(self.folder.battles())
        self.table.show(battle)
        _last_open[self.folder.root, self.system.name] = battle
        battle.watch(self._followed)
        self._followed()

    def _followed(self) -> None:
        battle = self.table.battle
        if battle.path and battle.path.exists():
            if battle.path not in self.battles:
                self.battles = self._ours(self.folder.battles())
            self.battles = {battle.path: battle.caption} | self.battles
        self.redraw()

    def _chosen(self, paths: Iterable[Path], values: dict[str, str]) -> Path:
        for path in paths:
            if path.name == values["file"]:
                return path
        raise BattlebookError("That file is not there. Refresh the lists, and pick one.")
