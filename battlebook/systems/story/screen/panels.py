"""The encounter picker, the reward slips and the assumed risks."""

import ipywidgets

from battlebook.battle.dice import read_faces
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.systems.story.actions import naming_level
from battlebook.systems.story.basics import level_of
from battlebook.systems.story.picking import open_to_take, taken
from battlebook.widgets.base import static
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.live import Live


class EncounterPicker(BattlePanel, ipywidgets.ValueWidget):  # type: ignore[misc]
    """Whatever is to be chosen now: a mission, a level, a title or a result, with its cost and its cues.

    `options` holds the titles that the acting character can take. `value` is the one taken, or None.
    """

    suits = "story"
    _esm = static("widgets/panel.js", "systems/story/screen/picker.js")
    template = "systems/story/screen/picker.html"
    classes = "bb-story-picker"
    alone = True  # With no main button beside it, it has its own.

    def _titles(self) -> tuple[str, ...]:
        return tuple(encounter.name for encounter in open_to_take(self.battle.now))

    def _title_taken(self) -> str | None:
        encounter = taken(self.battle.now)
        return encounter.name if encounter else None

    def _take(self, title: str | None) -> None:
        battle = self.battle
        with battle.as_one_action():
            state = battle.now
            hero = state.party[state.turn]
            if under_way := taken(state):
                raise BattlebookError(f"{hero.name} has taken “{under_way.name}”. Settle it first, or undo.")
            offered = {encounter.name.casefold(): encounter for encounter in open_to_take(state)}
            if not offered or not battle.question:
                raise BattlebookError("No encounter can be taken just now.")
            if not (encounter := offered.get(str(title).casefold())):
                hint = did_you_mean(str(title), self.options)
                raise BattlebookError(f"{hero.name} cannot take '{title}' now. {hint}".strip())
            index = state.encounters.index(encounter)
            if not battle.question.allows(index):
                battle.choose(hero.key, naming_level(level_of(encounter.points)))
            battle.choose(hero.key, index)

    options = Live(_titles)
    value = Live(_title_taken, _take)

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

    suits = "story"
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

    suits = "story"
    template = "systems/story/screen/risks.html"
