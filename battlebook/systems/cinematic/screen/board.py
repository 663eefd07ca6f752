"""The Cinematic board: troops, modifier sliders and heroes."""

from typing import Any

from battlebook.battle import Battle
from battlebook.engine.system import Screen
from battlebook.systems.cinematic.edits import PRESETS
from battlebook.systems.cinematic.screen.vocabulary import VOCABULARY
from battlebook.widgets.base import Group
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.panels import Roster


class ModifierSliders(BattlePanel):
    """Each side's modifiers: move, add, retire or spend them. They change what is to come."""

    template = "systems/cinematic/screen/modifiers.html"

    def view(self) -> dict[str, Any]:
        return super().view() | {"presets": PRESETS}

    def do_add(self, side: str, values: dict[str, Any]) -> None:
        """A preset's name brings its value, unless one is typed."""
        for name, value, once in PRESETS:
            if name.casefold() == values["name"].strip().casefold():
                values |= {"value": values["value"] or value, "once": values["once"] or once}
        self.do_edit("AddModifier", values, side=side)


class Heroes(BattlePanel):
    template = "systems/cinematic/screen/heroes.html"


class Board(Group):
    on_board = frozenset({"stance", "hero_feat", "heroic_feat", "one_use", "recovery"})

    def __init__(self, battle: Battle) -> None:
        self.roster, self.modifiers, self.heroes = Roster(battle), ModifierSliders(battle), Heroes(battle)
        super().__init__([self.roster, self.modifiers, self.heroes], "bb-cinematic-board", column=True)


SCREEN = Screen(
    board=Board, roster="systems/cinematic/screen/roster.html", vocabulary=VOCABULARY, parts=(ModifierSliders, Heroes)
)
