"""The Massive Battle board."""

from battlebook.battle import Battle
from battlebook.engine.system import Screen
from battlebook.systems.massive.screen.draft_map import DraftMap
from battlebook.systems.massive.screen.map import BattleMap
from battlebook.systems.massive.screen.orders import OrderPicker
from battlebook.systems.massive.screen.vocabulary import VOCABULARY
from battlebook.widgets.base import Group


class Board(Group):
    on_board = frozenset({"order", "target", "weapon", "leave"})

    def __init__(self, battle: Battle) -> None:
        self.map, self.orders = BattleMap(battle, with_charts=True), OrderPicker(battle)
        super().__init__([self.map, self.orders], "bb-massive-board")
        self.map.observe(self._arrange, "html")
        self._arrange()

    def _arrange(self, _: object = None) -> None:
        long_legend = ["bb-long-legend"] if 8 <= len(self.map.battle.now.units) <= 12 else []
        self._dom_classes = ["bb-board", "bb-massive-board", f"bb-showing-{self.map.showing}", *long_legend]


SCREEN = Screen(
    board=Board,
    roster="systems/massive/screen/roster.html",
    vocabulary=VOCABULARY,
    parts=(BattleMap, OrderPicker),
    draft_map=DraftMap,
)
