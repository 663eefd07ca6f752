"""Carrying a finished battle into the next scenario."""

from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder
from battlebook.reports.campaign import carry_over
from battlebook.widgets.battle_panel import BattlePanel


def home_of(battle: Battle, root: Path | None = None) -> Folder:
    """That folder, or the GM's folder that a battle is saved in, or else the notebook's."""
    saved_in = battle.path and battle.path.parent
    if not root and saved_in and saved_in.name == "battles" and saved_in.parent.is_dir():
        return Folder(saved_in.parent)
    return Folder.at(root)


class Campaign(BattlePanel):
    """Once the battle is over, saves a chosen scenario as a new file with the survivors in it."""

    template = "widgets/campaign.html"

    def __init__(self, source: Battle | Scenario, folder: Path | None = None, **keywords: Any) -> None:
        self.root = folder
        self.scenarios: dict[Path, Scenario] | None = None  # Not read until they are wanted.
        self.written: Path | None = None
        self.notes: list[str] = []
        super().__init__(source, **keywords)

    @property
    def folder(self) -> Folder:
        return home_of(self.battle, self.root)

    def view(self) -> dict[str, Any]:
        if self.battle.over and self.scenarios is None:
            self.do_refresh()
        return {"battle": self.battle, "rules": self.battle.system.campaign}

    def do_refresh(self) -> None:
        found = {path: held for path, held in self.folder.scenarios().items() if isinstance(held, Scenario)}
        self.scenarios = {path: held for path, held in found.items() if held.system == self.battle.system.name}

    def do_carry(self, values: dict[str, Any]) -> None:
        chosen = [path for path in self.folder.scenarios() if path.name == values["file"]]
        if not chosen:
            raise BattlebookError("Pick the next scenario from the list first.")
        if not (share := values["recovered"].strip(" %")).isdecimal():
            raise BattlebookError("The share who recover should be a whole number from 0 to 100.")
        sequel = carry_over(self.battle, chosen[0], int(share[:9]) / 100, values.get("enemy", False), values["title"])
        self.written, self.notes = self.folder.keep(sequel.scenario, sequel.like), sequel.notes
        self.do_refresh()
