"""A panel that shows a battle, follows it, and can change it."""

from typing import Any, ClassVar, Self

from battlebook.battle import Battle
from battlebook.engine.edits import Change
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import editables
from battlebook.widgets.base import Panel
from battlebook.widgets.following import Follower
from battlebook.widgets.forms import filled_in


def as_battle(source: Battle | Scenario) -> Battle:
    return source if isinstance(source, Battle) else Battle(source)


class BattlePanel(Follower, Panel):
    """Templates get `battle`, `state`, the system's vocabulary, and `choices` by `(actor key, what)`."""

    suits: ClassVar[str] = ""  # The name of the only system that it can show, if it cannot show them all.

    def __new__(cls, source: Any = None, *args: Any, **keywords: Any) -> Self:
        # Checked here, before a subclass's `__init__` can trip over another system's state.
        if cls.suits and source is not None:
            system = source.system if isinstance(source, Battle) else source.rule_system
            if system.name != cls.suits:
                raise BattlebookError(
                    f"{cls.__name__} is for {cls.suits.title()} battles, and this is a {system.name.title()} one."
                )
        panel: Self = super().__new__(cls)
        return panel

    def __init__(self, source: Battle | Scenario, **keywords: Any) -> None:
        self.battle = as_battle(source)
        self._slide: object = None  # The action that a slider is still revising, with the slider.
        super().__init__(**keywords)
        # By this, a button finds the dice box of its own battle.
        self.add_class(f"bb-battle-{id(self.battle)}")
        self.keep_in_step()

    def view(self) -> dict[str, Any]:
        battle = self.battle
        return {
            **battle.system.screen().vocabulary,
            "battle": battle,
            "state": battle.now,
            "choices": {(each.who.key, each.what): each for each in battle.choices},
            "editables": lambda actor: editables(actor.__class__),
        }

    def act(self, name: str, /, **data: Any) -> bool:
        with self.battle.lock, self.guard():
            shown = self.battle.timeline.last
            self._behind_a_tab = self._off_the_page = False
            self.reply = getattr(self, f"do_{name}")(**data)
            if self.battle.timeline.last is shown:
                self.redraw()
        return not self.error

    def catch_up(self) -> None:
        self.redraw()

    def do_change(self, who: str, field: str, value: str | bool) -> None:
        self.battle.do(Change(who=who, field=field, value=value))

    def do_slide(self, who: str, field: str, value: str, moving: bool = False) -> None:
        """Moves of one slider, with nothing between, are one edit and one undo; or none, if it ends where it began."""
        battle, change = self.battle, Change(who=who, field=field, value=value)
        if self._slide != (battle.timeline.last, who, field):
            battle.do(change)
        elif [change] != battle.last_edits:
            battle.revise(change)
        self._slide = battle.timeline.last, who, field
        if not moving and not battle.steps[-1].changes:
            battle.undo()

    def do_pick(self, question: str, value: str) -> None:
        self.battle.pick({question: int(value)})

    def do_edit(self, kind: str, values: dict[str, Any] | None = None, **more: str) -> None:
        """One of the system's edits, by class name, from a form or from a button's attributes."""
        self.battle.do(filled_in(self.battle.system, kind, more | (values or {})))
