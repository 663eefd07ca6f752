"""The guided battle: the real table screen at its teaching pace, under a coach that follows the play."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, discard
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.screen import TableScreen

USUAL = "Press the green button. The rule for this step is at the top of the Log, and Undo takes anything back."
AT_THE_END = "That is a whole battle. The ? beside any line of the Log shows its rule. Start again to try another plan."


@cache
def coaching(folder: Path) -> dict[str, Any]:
    return tomllib.loads((folder / "screen" / "coach.toml").read_text(encoding="utf-8"))


class GuidedBattle(Group):
    """It is practice, so it is never saved."""

    children: tuple[Any, ...]
    teaching = True
    standing_tip = ""  # In place of the coaching, which is written for the first battle.

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        super().__init__([], "bb-guided", column=True)
        self.begin()

    def begin(self) -> None:
        old, self.battle = self.children, Battle(self.scenario)
        self.coach = self.new_coach()
        self.screen = TableScreen(self.battle, teaching=self.teaching)
        self.children = (self.coach, self.screen)
        for widget in old:
            discard(widget)

    def new_coach(self) -> Coach:
        return Coach(self)


class Match(GuidedBattle):
    """The commander runs the enemy, and the table goes at its usual pace."""

    teaching = False
    standing_tip = "The commander leads the enemy. Make your own side's choices, then press the green button."

    def begin(self) -> None:
        super().begin()
        self.screen.controls.aide.run_the_enemy(True)


class Coach(BattlePanel):
    template = "lessons/coach.html"
    classes = "bb-coach"

    def __init__(self, guided: GuidedBattle) -> None:
        self.guided = guided
        super().__init__(guided.battle)

    @property
    def tip(self) -> str:
        """For the waiting question, or else for its rule. A round's own tips last until its first roll."""
        battle = self.battle
        if battle.over:
            return AT_THE_END
        if self.guided.standing_tip:
            return self.guided.standing_tip
        question, tips = battle.question, coaching(battle.system.folder)
        keys = [question.what, question.rule] if question else []
        rolled = any(line.rolls for step in battle.steps if step.round == battle.round for line in step.lines)
        tables = [tips] if rolled else [tips.get(str(battle.round), {}), tips]
        return str(next((each[key] for key in [*keys, battle.stage.rule] for each in tables if key in each), USUAL))

    def do_again(self) -> None:
        self.guided.begin()
