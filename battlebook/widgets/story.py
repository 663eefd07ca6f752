"""The Story board: the encounter picker, the party's grid and the reward slips."""

from typing import Any

from battlebook.battle import Battle
from battlebook.battle.dice import read_faces
from battlebook.systems.story import basics, cues, menus, narration, rewards, state, superiority
from battlebook.widgets.base import Group, static
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.panels import Roster


class StoryPanel(BattlePanel):
    def view(self) -> dict[str, Any]:
        modules = {"basics": basics, "cues": cues, "menus": menus, "rewards": rewards, "terms": state}
        return super().view() | modules | {"reckoning": narration.reckoning, "superiority": superiority}


class EncounterPicker(StoryPanel):
    """Whatever is to be chosen now: a mission, a level, a title or a result, with its cost and its cues."""

    _esm = static("panel.js", "story.js")
    template = "story/picker.html"
    classes = "bb-story-picker"
    alone = True  # With no main button beside it, it has its own.

    def do_next(self) -> None:
        self.battle.next()

    def do_help(self, value: str) -> None:
        self.do_edit("Help", helper=value)

    def do_spend(self, character: str, value: str) -> None:
        self.do_edit("Superiority", character=character, use=value)

    def do_roll(self, question: str, value: str, dice: str = "") -> list[int]:
        """Picks a way for the kit to settle things, and lets it roll whatever the typed dice do not cover."""
        with self.battle.as_one_action():
            return self.battle.next(dice) if self._wants_dice(question, value) else list(read_faces(dice))

    def do_own_dice(self, question: str, value: str, dice: str = "") -> list[int]:
        """The same, but the kit rolls nothing."""
        with self.battle.as_one_action():
            if self._wants_dice(question, value):
                return self.battle.enter(dice, one_stage=True)
            return list(read_faces(dice))

    def _wants_dice(self, question: str, value: str) -> bool:
        self.do_pick(question, value)
        return bool(self.battle.question and self.battle.question.roll)


class RewardSlips(StoryPanel):
    """A slip for each character, once the battle is over. The GM can change or withhold any of it."""

    template = "story/slips.html"
    classes = "bb-story-slips"

    def do_reward(self, character: str, field: str, value: str) -> None:
        if value.strip():
            self.do_edit("Reward", {field: value}, character=character)
        else:
            self.do_edit("AsEarned", character=character, part=field)

    def do_withhold(self, character: str, value: bool) -> None:
        self.do_edit("Withhold", {"withheld": value}, character=character)


class RiskSliders(StoryPanel):
    """The assumed chances to fail and to die at each level, for encounters that are settled by chance."""

    template = "story/risks.html"


class Board(Group):
    on_board = frozenset({"mission", "scout", "runner", "report", "action", "title", "result"})

    def __init__(self, battle: Battle) -> None:
        self.picker, self.slips, self.roster = EncounterPicker(battle), RewardSlips(battle), Roster(battle)
        self.roster.add_class("bb-story-roster")
        self.assumptions = [RiskSliders(battle)]
        self.picker.alone = False
        self.picker.redraw()
        super().__init__([self.picker, self.slips, self.roster], "bb-story-board", column=True)
