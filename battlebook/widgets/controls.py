"""The main button, the prompt, the box for typed dice, and undo."""

from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.battle.battle import FROM_A_SEAT
from battlebook.battle.dice import Faces
from battlebook.engine.scenario import Scenario
from battlebook.widgets.aide import Aide
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.pace import pace_of


class Controls(BattlePanel):
    """Typed dice are kept only in the browser's box. Each button that rolls is sent them, and returns the rest."""

    _esm = static("widgets/panel.js", "widgets/controls.js")
    template = "widgets/controls.html"
    classes = "bb-controls"

    on_board: frozenset[str] = frozenset()  # The choices that another part of the screen shows.

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        battle = as_battle(source)
        self.aide = Aide(battle, self.redraw)
        super().__init__(battle, **keywords)

    def press(self, dice: Faces = ()) -> None:
        """Presses the main button, with these dice in the box."""
        self.do_next(dice)

    def view(self) -> dict[str, Any]:
        question = self.battle.question
        options = question.options if question else []
        suggested = [option.label for option in options if question and option.value == question.suggestion]
        return super().view() | {"action": suggested[0] if suggested else self.battle.stage.action}

    def close(self) -> None:
        if hasattr(self, "aide"):
            self.aide.forget()
        super().close()

    def do_next(self, dice: Faces = "") -> list[int]:
        with self.aide.playing():
            return self.battle.next(dice, one_roll=pace_of(self.battle).teaching)

    def do_enter(self, dice: str) -> list[int]:
        with self.aide.playing():
            return self.battle.enter(dice, one_stage=True)

    def do_finish(self, dice: str = "") -> list[int]:
        return self.aide.play_through(self.battle.round, dice)

    def do_to_end(self, dice: str = "") -> list[int]:
        return self.aide.play_through(self.battle.last_round, dice)

    def do_command(self, side: str) -> None:
        self.aide.command(int(side))

    def do_run_the_enemy(self, value: bool) -> None:
        self.aide.run_the_enemy(value)

    def do_undo(self) -> None:
        self.battle.undo()

    def do_redo(self) -> None:
        self.battle.redo()

    def _followed(self) -> None:
        battle, asked = self.battle, self.aide.asked
        self.aide.forget()
        # A player's tap does not take back what the GM has asked of the commander.
        tapped = battle.timeline.last.label == FROM_A_SEAT and not battle.can_redo
        if tapped and asked is not None and asked in self.aide.sides:
            self.aide.command(asked)
        super()._followed()
        self._think()

    @traitlets.observe("_view_count")
    def _think(self, _: object = None) -> None:
        """It costs too much to think unseen."""
        if self._view_count > 0 and self.aide.asked is None:
            self.aide.think()
