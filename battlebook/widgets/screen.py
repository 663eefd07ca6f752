"""The table screen: the same frame round every system's board."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import ipywidgets

from battlebook.battle import Battle
from battlebook.battle.dice import Faces
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.widgets.base import Group, static
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.chart import Charts
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.odds import OddsBar
from battlebook.widgets.panels import Log, Rules, Tools


class Prompt(BattlePanel):
    """What happens next and what is needed, the open choices, and the box for typed dice."""

    template = "prompt.html"
    classes = "bb-prompt"

    def __init__(self, battle: Battle, on_board: frozenset[str], teaching: bool) -> None:
        self.on_board, self.teaching = on_board, teaching
        self.typed = ""  # In the box, but not yet entered.
        super().__init__(battle)

    def do_typed(self, value: str) -> None:
        self.typed = value

    def do_dice(self, values: dict[str, str]) -> None:
        self.typed = values["dice"]
        self.with_dice(self.battle.enter)

    def with_dice(self, play: Callable[[Faces], list[int]]) -> None:
        """Plays with whatever is in the box. Dice that had to wait stay in it."""
        typed, self.typed = self.typed, ""
        try:
            self.typed = " ".join(map(str, play(typed)))
        except BattlebookError:
            self.typed = typed
            raise
        finally:
            if typed:
                self.redraw()


class Header(BattlePanel):
    _css = static("panel.css", "screen.css")
    template = "header.html"

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt
        super().__init__(prompt.battle)

    def do_teach(self, value: bool) -> None:
        self.prompt.teaching = value
        self.prompt.redraw()

    def do_save(self) -> None:
        assert self.battle.path
        self.battle.save(self.battle.path)


class TableScreen(Group):
    """Everything needed to run a battle. `teaching` plays one roll at a time, with its rule beside it.

    A system's `widgets.<system>.Board` fills the middle; its `on_board` names the choices that it shows itself.
    """

    def __init__(self, source: Battle | Scenario, teaching: bool = False) -> None:
        self.battle = battle = as_battle(source)
        self.board = import_module(f"battlebook.widgets.{battle.system.name}").Board(battle)
        self.board.add_class("bb-board")
        self.prompt = Prompt(battle, self.board.on_board, teaching)
        self.next = self._button("", "bb-next", self._next)
        self.finish = self._button(f"Finish {battle.system.round_word}", "bb-finish", self._finish)
        self.to_end = self._button("Play to the end", "bb-to-end", self._to_end)
        self.undo = self._button("Undo", "bb-undo", battle.undo)
        self.redo = self._button("Redo", "bb-redo", battle.redo)
        battle.watch(self._followed)
        self._followed()

        header, self.lines, self.tools, self.charts = Header(self.prompt), Log(battle), Tools(battle), Charts(battle)
        self.odds = OddsBar(battle)
        self.charts.children += (self.odds.chart(),)
        tabs = {"Log": self.lines, "GM": self.tools, "Odds": self.odds.details(), "Dice": DiceRoller()}
        tabs["Rules"] = Rules(battle)
        self.tabs = ipywidgets.Tab(list(tabs.values()), titles=list(tabs), _dom_classes=["bb-tabs"])
        moves = Group([self.finish, self.undo, self.to_end, self.redo], "bb-moves")
        top = [Group([header, self.odds], "bb-head"), Group([self.next, self.prompt, moves], "bb-bar")]
        super().__init__([*top, self.board, self.tabs, self.charts], f"bb-screen bb-{battle.system.name}")

    def _button(self, label: str, name: str, action: Callable[[], object]) -> Any:
        def clicked(_: object) -> None:
            with self.battle.lock, self.prompt.guard():
                action()

        button = ipywidgets.Button(description=label, _dom_classes=[name])
        button.on_click(clicked)
        return button

    def _next(self) -> None:
        self.prompt.with_dice(lambda dice: self.battle.next(dice, one_roll=self.prompt.teaching))

    def _finish(self) -> None:
        self.prompt.with_dice(self.battle.finish_round)

    def _to_end(self) -> None:
        self.prompt.with_dice(lambda dice: self.battle.play_through(self.battle.last_round, dice))

    def _followed(self) -> None:
        battle, question = self.battle, self.battle.question
        suggested = [each.label for each in question.options if each.value == question.suggestion] if question else []
        self.next.description = suggested[0] if suggested else battle.stage.action
        self.next.disabled = self.finish.disabled = self.to_end.disabled = battle.over
        self.undo.disabled, self.redo.disabled = not battle.can_undo, not battle.can_redo
