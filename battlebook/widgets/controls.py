"""The main button, the prompt, the box for typed dice, and undo."""

from typing import Any

from battlebook.battle.dice import Faces
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.pace import pace_of


class Controls(BattlePanel):
    """Typed dice are kept only in the browser's box. Each button that rolls is sent them, and returns the rest."""

    _esm = static("widgets/panel.js", "widgets/controls.js")
    template = "widgets/controls.html"
    classes = "bb-controls"

    on_board: frozenset[str] = frozenset()  # The choices that another part of the screen shows.

    def press(self, dice: Faces = ()) -> None:
        """Presses the main button, with these dice in the box."""
        self.do_next(dice)

    def view(self) -> dict[str, Any]:
        question = self.battle.question
        options = question.options if question else []
        suggested = [option.label for option in options if question and option.value == question.suggestion]
        return super().view() | {"action": suggested[0] if suggested else self.battle.stage.action}

    def do_next(self, dice: Faces = "") -> list[int]:
        return self.battle.next(dice, one_roll=pace_of(self.battle).teaching)

    def do_enter(self, dice: str) -> list[int]:
        return self.battle.enter(dice, one_stage=True)

    def do_finish(self, dice: str = "") -> list[int]:
        return self.battle.finish_round(dice)

    def do_to_end(self, dice: str = "") -> list[int]:
        return self.battle.play_through(self.battle.last_round, dice)

    def do_undo(self) -> None:
        self.battle.undo()

    def do_redo(self) -> None:
        self.battle.redo()
