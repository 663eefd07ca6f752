"""The top of the table screen: the title, the round, and whether the battle is being saved."""

from pathlib import Path

from battlebook.engine.errors import BattlebookError
from battlebook.files.folder import Folder
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.panels import Log


class Header(BattlePanel):
    template = "header.html"

    def __init__(self, lines: Log) -> None:
        self.lines = lines
        super().__init__(lines.battle)

    def do_teach(self, value: bool) -> None:
        self.lines.teaching = value
        self.lines.redraw()

    def do_save(self) -> None:
        assert self.battle.path
        self.battle.save(self.battle.path)

    def do_save_elsewhere(self) -> None:
        """In a new file: beside the old one if that folder will have it, or else in the user's home."""
        assert self.battle.path
        name = Folder.here().new_save(self.battle.scenario.title).name
        try:
            self.battle.save(self.battle.path.with_name(name))
        except BattlebookError:
            self.battle.save(Path.home() / name)
            raise BattlebookError(
                f"That folder cannot be written to. The battle is now saved as {self.battle.path}."
            ) from None
