"""The table screen: the same frame round every system's board."""

import ipywidgets

from battlebook.battle import Battle
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, within
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.chart import Charts
from battlebook.widgets.controls import Controls
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.header import Header
from battlebook.widgets.odds import OddsBar
from battlebook.widgets.panels import Log, Roster, Rules, Tools
from battlebook.widgets.share import Share
from battlebook.widgets.whatif.background import Advice


class TableScreen(Group):
    """Everything needed to run a battle. `teaching` plays one roll at a time, with its rule beside it.

    A system's `widgets.<system>.Board` fills the middle; its `on_board` names the choices that it shows itself,
    and it may bring `assumptions` for the Odds tab.
    """

    def __init__(self, source: Battle | Scenario, teaching: bool = False) -> None:
        self.battle = battle = as_battle(source)
        self.board = (battle.system.screen().board or Roster)(battle)
        self.board.add_class("bb-board")
        self.lines, self.tools, self.charts = Log(battle, teaching), Tools(battle), Charts(battle)
        self.header = Header(self.lines)
        self.controls = Controls(battle, getattr(self.board, "on_board", frozenset()), self.lines)
        self.odds, self.advice = OddsBar(battle), Advice(battle)
        self.charts.children += (self.odds.chart(),)
        assumptions = getattr(self.board, "assumptions", ())
        tabs = {
            "Log": self.lines,
            "GM": self.tools,
            "Odds": Group([self.advice, self.odds.details(), *assumptions], "bb-odds-tab", column=True),
            "Dice": DiceRoller(),
        }
        tabs["Rules"] = Rules(battle)
        tabs["Share"] = self.share = Share(battle)
        self.tabs = ipywidgets.Tab(list(tabs.values()), titles=list(tabs), _dom_classes=["bb-tabs"])
        self.tabs.observe(self._wake, "selected_index")
        self._wake()
        top = [Group([self.header, self.odds], "bb-head"), self.controls]
        super().__init__([*top, self.board, self.tabs, self.charts], f"bb-screen bb-{battle.system.name}")

    def _wake(self, _: object = None) -> None:
        for at, tab in enumerate(self.tabs.children):
            for panel in within(tab):
                if isinstance(panel, BattlePanel):
                    panel.sleep(at != self.tabs.selected_index)
