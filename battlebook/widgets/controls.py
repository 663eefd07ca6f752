"""The main button, the prompt, the box for typed dice, and undo."""

from typing import Any

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.panels import Log


class Controls(BattlePanel):
    """Typed dice are kept only in the browser's box. Each button that rolls is sent them, and returns the rest."""

    _esm = static("widgets/panel.js", "widgets/controls.js")
    template = "widgets/controls.html"
    classes = "bb-controls"

    def __init__(self, source: Battle | Scenario, on_board: frozenset[str] = frozenset(), log: Log | None = None):
        self.on_board = on_board  # The choices that something else shows.
        self.lines = log
        super().__init__(source)

    def view(self) -> dict[str, Any]:
        question = self.battle.question
        options = question.options if question else []
        suggested = [option.label for option in options if question and option.value == question.suggestion]
        return super().view() | {"action": suggested[0] if suggested else self.battle.stage.action}

    def do_next(self, dice: str = "") -> list[int]:
        return self.battle.next(dice, one_roll=bool(self.lines and self.lines.teaching))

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
