"""Carrying a finished battle into the next scenario."""

from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder
from battlebook.reports.campaign import campaign_rules, carry_over
from battlebook.widgets.battle_panel import BattlePanel, as_battle


def home_of(battle: Battle) -> Folder:
    """The GM's folder that a battle is saved in, or else the notebook's."""
    saved_in = battle.path and battle.path.parent
    return Folder(saved_in.parent) if saved_in and saved_in.name == "battles" else Folder.here()


class Campaign(BattlePanel):
    """Once the battle is over, saves a chosen scenario as a new file with the survivors in it."""

    template = "reports/campaign.html"

    def __init__(self, source: Battle | Scenario, folder: Path | None = None) -> None:
        battle = as_battle(source)
        self.folder = Folder(folder) if folder else home_of(battle)
        self.scenarios: dict[Path, Scenario] | None = None  # Not read until they are wanted.
        self.written: Path | None = None
        self.notes: list[str] = []
        super().__init__(battle)

    def view(self) -> dict[str, Any]:
        if self.battle.over and self.scenarios is None:
            self.do_refresh()
        return {"battle": self.battle, "rules": campaign_rules(self.battle)}

    def do_refresh(self) -> None:
        found, system = self.folder.scenarios().items(), self.battle.system.name
        self.scenarios = {path: each for path, each in found if isinstance(each, Scenario) and each.system == system}

    def do_carry(self, values: dict[str, Any]) -> None:
        chosen = [path for path in self.scenarios or () if path.name == values["file"]]
        if not chosen:
            raise BattlebookError("Pick the next scenario from the list first.")
        if not (share := values["recovered"].strip(" %")).isdecimal():
            raise BattlebookError("The share who recover should be a whole number from 0 to 100.")
        sequel = carry_over(self.battle, chosen[0], int(share[:9]) / 100, values.get("enemy", False), values["title"])
        self.written, self.notes = self.folder.keep(sequel.scenario, sequel.like), sequel.notes
        self.do_refresh()
