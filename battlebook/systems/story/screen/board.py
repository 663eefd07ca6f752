"""The Story board."""

from battlebook.battle import Battle
from battlebook.engine.system import Screen
from battlebook.systems.story.screen.panels import EncounterPicker, RewardSlips, RiskSliders
from battlebook.systems.story.screen.vocabulary import VOCABULARY
from battlebook.widgets.base import Group
from battlebook.widgets.panels import Roster


class Board(Group):
    on_board = frozenset({"mission", "scout", "runner", "report", "action", "title", "result"})

    def __init__(self, battle: Battle) -> None:
        self.picker, self.slips, self.roster = EncounterPicker(battle), RewardSlips(battle), Roster(battle)
        self.roster.add_class("bb-story-roster")
        self.assumptions = [RiskSliders(battle)]
        self.picker.alone = False
        self.picker.redraw()
        super().__init__([self.picker, self.slips, self.roster], "bb-story-board", column=True)


SCREEN = Screen(
    board=Board,
    roster="systems/story/screen/roster.html",
    vocabulary=VOCABULARY,
    parts=(EncounterPicker, RewardSlips, RiskSliders),
)
