"""The Cinematic board: troops, modifier sliders and heroes."""

from typing import Any

from battlebook.battle import Battle
from battlebook.engine.system import Row, Screen
from battlebook.systems.cinematic.edits import PRESETS, AddModifier
from battlebook.systems.cinematic.screen.vocabulary import VOCABULARY
from battlebook.systems.cinematic.state import Cinematic
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.modifiers import ModifierSliders, Number
from battlebook.widgets.roster import Roster


class Heroes(BattlePanel):
    template = "systems/cinematic/screen/heroes.html"
    suits = "cinematic"


def board(battle: Battle) -> dict[str, Any]:
    return {"roster": Roster(battle), "modifiers": ModifierSliders(battle), "heroes": Heroes(battle)}


def modifiers(state: Cinematic) -> list[Number]:
    in_play = [modifier for side in state.sides for modifier in side.modifiers if not modifier.retired]
    return [Number(modifier.name, modifier, "value", "Value") for modifier in in_play]


def new_modifier(side: str, typed: Row) -> AddModifier:
    """A preset's name brings its value, unless one is typed."""
    for name, value, once in PRESETS:
        if name.casefold() == typed["name"].strip().casefold():
            typed = typed | {"value": typed["value"] or value, "once": typed["once"] or once}
    return AddModifier(side=side, **{name: value for name, value in typed.items() if value != ""})


SCREEN = Screen(
    board=board,
    choices={
        Roster: frozenset({"heroic_feat", "recovery"}),
        ModifierSliders: frozenset({"one_use"}),
        Heroes: frozenset({"stance", "hero_feat"}),
    },
    roster="systems/cinematic/screen/roster.html",
    modifiers=modifiers,
    sliders="systems/cinematic/screen/modifiers.html",
    new_modifier=new_modifier,
    vocabulary=VOCABULARY,
    parts=(Heroes,),
)
