"""The Story board."""

from typing import Any

from battlebook.battle import Battle
from battlebook.engine import notation
from battlebook.engine.system import Screen
from battlebook.systems.story.screen.panels import EncounterPicker, RewardSlips, RiskSliders
from battlebook.systems.story.screen.vocabulary import VOCABULARY
from battlebook.systems.story.state import Story
from battlebook.widgets.controls import Controls
from battlebook.widgets.modifiers import Number
from battlebook.widgets.roster import Roster
from battlebook.widgets.screen import parts_of


def board(battle: Battle) -> dict[str, Any]:
    return {"picker": EncounterPicker(battle), "slips": RewardSlips(battle), "roster": Roster(battle)}


def arrange(screen: Any) -> None:
    for roster in parts_of(screen, Roster):
        roster.add_class("bb-story-roster")
    for picker in parts_of(screen, EncounterPicker):
        picker.alone = not parts_of(screen, Controls)
        picker.redraw()


def modifiers(state: Story) -> list[Number]:
    roll = notation.parse(state.factor_roll)
    return [
        Number("Battle Factor", state, "factor", "Battle Factor", min(0, roll.lowest), roll.highest),
        *(
            Number(f"{risk.name}: chance to {field}", risk, field, f"Chance to {field}", 0, 1, 0.01)
            for risk in state.risks
            for field in ("fail", "die")
        ),
    ]


SCREEN = Screen(
    board=board,
    arrange=arrange,
    choices={EncounterPicker: frozenset({"mission", "scout", "runner", "report", "action", "title", "result"})},
    roster="systems/story/screen/roster.html",
    modifiers=modifiers,
    sliders="systems/story/screen/modifiers.html",
    vocabulary=VOCABULARY,
    parts=(EncounterPicker, RewardSlips, RiskSliders),
)
