"""The encounter picker, the reward slips and the assumed risks."""

from battlebook.battle.dice import read_faces
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel


class EncounterPicker(BattlePanel):
    """Whatever is to be chosen now: a mission, a level, a title or a result, with its cost and its cues."""

    _esm = static("widgets/panel.js", "systems/story/screen/picker.js")
    template = "systems/story/screen/picker.html"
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


class RewardSlips(BattlePanel):
    """A slip for each character, once the battle is over. The GM can change or withhold any of it."""

    template = "systems/story/screen/slips.html"
    classes = "bb-story-slips"

    def do_reward(self, character: str, field: str, value: str) -> None:
        if value.strip():
            self.do_edit("Reward", {field: value}, character=character)
        else:
            self.do_edit("AsEarned", character=character, part=field)

    def do_withhold(self, character: str, value: bool) -> None:
        self.do_edit("Withhold", {"withheld": value}, character=character)


class RiskSliders(BattlePanel):
    """The assumed chances to fail and to die at each level, for encounters that are settled by chance."""

    template = "systems/story/screen/risks.html"
