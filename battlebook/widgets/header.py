"""The top of the table screen: the title, the round, and whether the battle is being saved."""

from typing import Any

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import save_elsewhere
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.pace import pace_of


class Header(BattlePanel):
    template = "widgets/header.html"

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.pace = pace_of(battle)
        self.naming = False
        super().__init__(battle, **keywords)
        self.pace.tell(self._followed)

    def do_teach(self, value: bool) -> None:
        self.pace.teaching = value

    def do_save(self) -> None:
        assert self.battle.path
        self.battle.save(self.battle.path)

    def do_save_elsewhere(self) -> None:
        save_elsewhere(self.battle)
        self.battle.notice = f"The battle is now saved as {self.battle.path}."
        self.redraw()

    def do_noted(self) -> None:
        self.battle.notice = ""

    def do_rename(self) -> None:
        self.naming = True

    def do_name(self, values: dict[str, str]) -> None:
        self.naming = False
        self.battle.rename(values["name"])
