"""The table screen: the same frame round every system's board."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import ipywidgets

from battlebook.battle import Battle
from battlebook.battle.dice import Faces
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.folder import Folder
from battlebook.widgets.base import Group, static, within
from battlebook.widgets.battle_panel import BattlePanel, as_battle
from battlebook.widgets.chart import Charts
from battlebook.widgets.dice import DiceRoller
from battlebook.widgets.inquiry import Advice
from battlebook.widgets.odds import OddsBar
from battlebook.widgets.panels import Log, Rules, Tools
from battlebook.widgets.share import Share


class Prompt(BattlePanel):
    """What happens next and what is needed, the open choices, and the box for typed dice."""

    template = "prompt.html"
    classes = "bb-prompt"

    def __init__(self, battle: Battle, on_board: frozenset[str]) -> None:
        self.on_board = on_board
        self.typed = ""  # In the box, but not yet entered.
        self.waiting = ""  # Put back in the box, because a choice came before their turn.
        self.emptied = 0  # How often a button has taken what was in the box.
        super().__init__(battle)

    def do_typed(self, value: str) -> None:
        self.typed = value

    def do_dice(self, values: dict[str, str]) -> None:
        self.typed = values["dice"]
        self._use(self.battle.enter)

    def with_dice(self, play: Callable[[Faces], list[int]]) -> None:
        """For a button: plays with whatever is in the box first."""
        typed = bool(self.typed)
        self._use(play)
        if typed:
            self.emptied += 1
            self.redraw()

    def _use(self, play: Callable[[Faces], list[int]]) -> None:
        self.typed = left = " ".join(map(str, play(self.typed)))
        if left != self.waiting:
            self.waiting = left
            self.redraw()


class Header(BattlePanel):
    _esm = static("panel.js", "screen.js")
    template = "header.html"

    def __init__(self, lines: Log) -> None:
        self.lines = lines
        super().__init__(lines.battle)

    def do_teach(self, value: bool) -> None:
        self.lines.teaching = value
        self.lines.redraw()

    def do_save(self) -> None:
        assert self.battle.path
        self.battle.save(self.battle.path)

    def do_save_elsewhere(self) -> None:
        """In a new file: beside the old one if that folder will have it, or else in the user's home."""
        assert self.battle.path
        name = Folder.here().new_save(self.battle.scenario.title).name
        try:
            self.battle.save(self.battle.path.with_name(name))
        except BattlebookError:
            self.battle.save(Path.home() / name)
            raise BattlebookError(
                f"That folder cannot be written to. The battle is now saved as {self.battle.path}."
            ) from None


class TableScreen(Group):
    """Everything needed to run a battle. `teaching` plays one roll at a time, with its rule beside it.

    A system's `widgets.<system>.Board` fills the middle; its `on_board` names the choices that it shows itself,
    and it may bring `assumptions` for the Odds tab.
    """

    def __init__(self, source: Battle | Scenario, teaching: bool = False) -> None:
        self.battle = battle = as_battle(source)
        self.board = import_module(f"battlebook.widgets.{battle.system.name}").Board(battle)
        self.board.add_class("bb-board")
        self.prompt = Prompt(battle, self.board.on_board)
        self.next = self._button("", "bb-next", self._next)
        self.finish = self._button(f"Finish {battle.system.round_word}", "bb-finish", self._finish)
        self.to_end = self._button("Play to the end", "bb-to-end", self._to_end)
        self.undo = self._button("Undo", "bb-undo", battle.undo)
        self.redo = self._button("Redo", "bb-redo", battle.redo)
        battle.watch(self._followed)
        self._followed()

        self.lines, self.tools, self.charts = Log(battle, teaching), Tools(battle), Charts(battle)
        self.header = Header(self.lines)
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
        moves = Group([self.finish, self.undo, self.to_end, self.redo], "bb-moves")
        top = [Group([self.header, self.odds], "bb-head"), Group([self.next, self.prompt, moves], "bb-bar")]
        super().__init__([*top, self.board, self.tabs, self.charts], f"bb-screen bb-{battle.system.name}")

    def _button(self, label: str, name: str, action: Callable[[], object]) -> Any:
        def clicked(_: object) -> None:
            with self.battle.lock, self.prompt.guard():
                action()

        button = ipywidgets.Button(description=label, _dom_classes=[name])
        button.on_click(clicked)
        return button

    def _wake(self, _: object = None) -> None:
        for at, tab in enumerate(self.tabs.children):
            for panel in within(tab):
                if isinstance(panel, BattlePanel):
                    panel.sleep(at != self.tabs.selected_index)

    def _next(self) -> None:
        self.prompt.with_dice(lambda dice: self.battle.next(dice, one_roll=self.lines.teaching))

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
