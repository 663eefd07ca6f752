"""The Massive Battle board."""

from functools import partial
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.edits import Change, Edit
from battlebook.engine.state import words
from battlebook.engine.system import Screen
from battlebook.systems.massive.edits import PRESETS, AddCircumstance
from battlebook.systems.massive.scenario import MAX_MORALE
from battlebook.systems.massive.screen.draft_map import DraftMap
from battlebook.systems.massive.screen.map import BattleMap
from battlebook.systems.massive.screen.orders import OrderPicker
from battlebook.systems.massive.screen.recruiting import Recruiter
from battlebook.systems.massive.screen.vocabulary import VOCABULARY
from battlebook.systems.massive.state import Massive, Unit
from battlebook.widgets.base import Group
from battlebook.widgets.chart import LiveChart
from battlebook.widgets.modifiers import Number, Toggle
from battlebook.widgets.screen import TableScreen, parts_of

LONG_LEGEND = range(8, 13)  # With this many units, the charts below the map need more height for their names.


def board(battle: Battle) -> dict[str, Any]:
    return {"map": BattleMap(battle, with_charts=True), "orders": OrderPicker(battle)}


def arrange(screen: Any) -> None:
    """A map that takes turns with the charts has the left of the screen, and the rest of the board goes beside it."""
    parts = screen.board.children if isinstance(screen, TableScreen) else ()
    field = next((part for part in parts if isinstance(part, BattleMap) and part.with_charts), None)
    if not field:
        return

    def mark(_: object = None) -> None:
        long_legend = ["bb-long-legend"] if len(field.battle.now.units) in LONG_LEGEND else []
        screen.board._dom_classes = ["bb-board", "bb-massive-board", f"bb-showing-{field.showing}", *long_legend]
        # A chart that is out of sight costs a click nothing.
        for chart in parts_of(screen.charts, LiveChart):
            chart.sleep(field.showing == "map")

    screen.add_class("bb-with-map")
    screen.board.children = field, Group([part for part in parts if part is not field], "bb-by-map", column=True)
    field.observe(mark, "html")
    mark()


def modifiers(state: Massive) -> list[Number | Toggle]:
    found: list[Number | Toggle] = []
    for unit in state.units:
        found.append(Number(f"{unit.name}: Morale", unit, "morale", "Morale", -MAX_MORALE, MAX_MORALE))
        active = unit.favoured(state.round)
        for name in dict.fromkeys([*PRESETS, *(circumstance.name for circumstance in unit.circumstances)]):
            value = 1 if name in active else 0
            found.append(Toggle(f"{unit.name}: {name}", unit, name, value, partial(flip, unit, name, state.round)))
    return found


def flip(unit: Unit, name: str, round_: int) -> Edit:
    """Retires a circumstance that counts now, or else grants it until further notice."""
    if active := unit.favoured(round_).get(name):
        return Change(who=active.key, field="retired", value=True)
    earlier: dict[str, Any] = {circumstance.name: words(circumstance.applies) for circumstance in unit.circumstances}
    return AddCircumstance(unit=unit.key, name=name, applies=earlier.get(name) or PRESETS[name], lasting=True)


SCREEN = Screen(
    board=board,
    arrange=arrange,
    choices={OrderPicker: frozenset({"order", "target", "move", "weapon", "leave", "power", "power_target"})},
    roster="systems/massive/screen/roster.html",
    modifiers=modifiers,
    vocabulary=VOCABULARY,
    parts=(BattleMap, OrderPicker),
    draft_map=DraftMap,
    draft_aid=Recruiter,
)
