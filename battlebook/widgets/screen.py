"""The table screen: five places, each holding the parts that it is given or else the usual ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import ipywidgets

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, within
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.chart import Chart, Charts, LiveChart
from battlebook.widgets.controls import Controls
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.events import Events
from battlebook.widgets.header import Header
from battlebook.widgets.invite import Invite, Seats
from battlebook.widgets.modifiers import ModifierSliders
from battlebook.widgets.odds import OddsBar
from battlebook.widgets.pace import pace_of
from battlebook.widgets.panels import Log, Rules, Tools
from battlebook.widgets.roster import Roster
from battlebook.widgets.share import Share
from battlebook.widgets.whatif.background import Advice


def parts_of[T](widget: Any, kind: type[T]) -> list[T]:
    return [part for part in within(widget) if isinstance(part, kind)]


def introduce(screen: Any, battle: Battle) -> None:
    """Lets the parts of one screen allow for each other, so that no choice is offered twice."""
    own = battle.system.screen()
    shown = frozenset(choice for kind, choices in own.choices.items() if parts_of(screen, kind) for choice in choices)
    for controls in parts_of(screen, Controls):
        controls.on_board = shown
        controls.redraw()
    own.arrange(screen)


def as_widgets(parts: Any) -> list[Any]:
    """One part or a list of them. An Altair chart is shown in a `Chart`."""
    widgets = []
    for part in parts if isinstance(parts, list | tuple) else [parts]:
        if not isinstance(part, ipywidgets.DOMWidget | alt.TopLevelMixin):
            raise BattlebookError(f"A screen is made of widgets and Altair charts, and {part!r:.60} is neither.")
        widgets.append(Chart(part) if isinstance(part, alt.TopLevelMixin) else part)
    return widgets


class TableScreen(Group):
    """Everything needed to run a battle. `teaching` plays one roll at a time, with its rule beside it.

    `top` and `bar` run across the screen. Below them the `board` stands over the `charts`, beside the `tabs`.
    Each takes a list of widgets, and `tabs` takes a widget or a list for each title. A screen that can invite the
    players is given the line of their `Seats`, if it has none.
    """

    def __init__(
        self,
        source: Battle | Scenario,
        teaching: bool = False,
        *,
        top: Sequence[Any] | None = None,
        bar: Sequence[Any] | None = None,
        board: Sequence[Any] | None = None,
        charts: Sequence[Any] | None = None,
        tabs: Mapping[str, Any] | None = None,
        **keywords: Any,
    ) -> None:
        self.battle = battle = as_battle(source)
        pace_of(battle).teaching |= teaching
        head = Group(as_widgets([Header(battle), OddsBar(battle)] if top is None else top), "bb-head")
        bar = [Controls(battle), Events(battle)] if bar is None else bar
        action_bar = Group(as_widgets(bar), column=True)
        action_bar.add_class("bb-action-bar")
        odds = next(iter(parts_of(head, OddsBar)), None)
        self.board = self._usual_board() if board is None else self._board_of(as_widgets(board))
        self.board.add_class("bb-board")
        self.charts = Group(self._usual_charts(odds) if charts is None else self._in_a_row(charts), "bb-charts")
        pages = self._usual_tabs(odds) if tabs is None else tabs
        self.tabs = ipywidgets.Tab([*map(self._page, pages.values())], titles=list(pages), _dom_classes=["bb-tabs"])
        self.tabs.observe(self._wake, "selected_index")
        self._wake()
        places = [head, action_bar, self.board, self.tabs, self.charts]
        super().__init__(places, f"bb-screen bb-{battle.system.name}", **keywords)
        if parts_of(self, Invite) and not parts_of(self, Seats):
            action_bar.children = (*action_bar.children[:1], Seats(battle), *action_bar.children[1:])
        for name, place in (("charts", self.charts), ("tabs", self.tabs)):
            if not place.children:
                self.add_class(f"bb-no-{name}")
        introduce(self, battle)

    def part[T](self, kind: type[T]) -> T:
        """The first part of that kind, wherever it was put."""
        for part in parts_of(self, kind):
            return part
        raise BattlebookError(f"This screen has no {kind.__name__}.")

    header = property(lambda screen: screen.part(Header))
    odds = property(lambda screen: screen.part(OddsBar))
    controls = property(lambda screen: screen.part(Controls))
    events = property(lambda screen: screen.part(Events))
    lines = property(lambda screen: screen.part(Log))
    tools = property(lambda screen: screen.part(Tools))
    advice = property(lambda screen: screen.part(Advice))
    share = property(lambda screen: screen.part(Share))

    def _board_of(self, parts: list[Any]) -> Group:
        return Group(parts, f"bb-{self.battle.system.name}-board", column=True)

    def _usual_board(self) -> Any:
        parts = (self.battle.system.screen().board or Roster)(self.battle)
        if not isinstance(parts, dict):
            return parts
        board = self._board_of(list(parts.values()))
        for name, part in parts.items():
            setattr(board, name, part)
        return board

    def _usual_charts(self, odds: OddsBar | None) -> list[Any]:
        charts = [LiveChart(self.battle, plot) for plot in self.battle.system.plots()]
        return [*charts, odds.chart()] if odds else charts

    def _usual_tabs(self, odds: OddsBar | None) -> dict[str, Any]:
        battle = self.battle
        details = [odds.details()] if odds else []
        sliders = [] if parts_of(self.board, ModifierSliders) else [ModifierSliders(battle)]
        return {
            "Log": Log(battle),
            "GM": Tools(battle),
            "Odds": [Advice(battle), *details, *sliders],
            "Dice": DiceRoller(),
            "Rules": Rules(battle),
            "Share": Share(battle),
        }

    def _in_a_row(self, charts: Sequence[Any]) -> list[Any]:
        row: list[Any] = []
        for part in as_widgets(charts):
            row += part.children if isinstance(part, Charts) else [part]
        return row

    def _page(self, parts: Any) -> Any:
        widgets = as_widgets(parts)
        return widgets[0] if len(widgets) == 1 else Group(widgets, "bb-page", column=True)

    def _wake(self, _: object = None) -> None:
        for at, tab in enumerate(self.tabs.children):
            for panel in parts_of(tab, BattlePanel):
                panel.sleep(at != self.tabs.selected_index)
