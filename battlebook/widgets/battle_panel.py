"""A panel that shows a battle, follows it, and can change it."""

import time
from importlib import import_module
from typing import Any

from battlebook.battle import Battle
from battlebook.engine.edits import Change
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import Actor, editables
from battlebook.widgets.base import Panel
from battlebook.widgets.forms import filled_in


def as_battle(source: Battle | Scenario) -> Battle:
    return source if isinstance(source, Battle) else Battle(source)


class BattlePanel(Panel):
    """Templates get `battle`, `state`, the system's `rules`, and `choices` by `(actor key, what)`."""

    def __init__(self, source: Battle | Scenario) -> None:
        self.battle = as_battle(source)
        self._slide: object = None  # The action that a slider is still revising, with the slider.
        self._acted = 0.0
        self._asleep = False
        super().__init__()
        self.battle.watch(self._followed)

    def view(self) -> dict[str, Any]:
        battle = self.battle
        return {
            "battle": battle,
            "state": battle.now,
            "rules": import_module(battle.system.step.__module__),
            "choices": {(each.who.key, each.what): each for each in battle.choices},
            "editables": lambda actor: editables(actor.__class__),
        }

    def act(self, name: str, /, **data: Any) -> bool:
        with self.battle.lock, self.guard():
            shown, self._asleep, self._acted = self.battle.now, False, time.monotonic()
            getattr(self, f"do_{name}")(**data)
            if self.battle.now is shown:
                self.redraw()
        return not self.error

    def sleep(self, asleep: bool) -> None:
        """A panel that is out of sight costs a click nothing."""
        woken, self._asleep = self._asleep and not asleep, asleep
        if woken:
            with self.battle.lock:
                self._followed()

    def do_change(self, who: str, field: str, value: str | bool) -> None:
        change = Change(who=who, field=field, value=value)
        (self.battle.revise if self._corrects(change) else self.battle.do)(change)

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

    def _corrects(self, change: Change) -> bool:
        """Whether it lowers a number that was just raised. The slip must go, or the maximum that it raised stays."""
        battle = self.battle
        match battle.last_edits:
            case [Change(who=change.who, field=change.field, reason="")]:
                trial = battle.state_after(len(battle.steps))
                change.apply(trial)
                states = battle.state_after(len(battle.steps) - 1), battle.now, trial
                before, now, after = (getattr(each.find(change.who, Actor), change.field) for each in states)
                return type(now) is int and max(before, after) < now
        return False

    def _followed(self) -> None:
        if not self.comm:
            return
        # A click elsewhere sends a mistyped number and then moves on: its message must outlast that.
        if time.monotonic() - self._acted > 2:
            self.error = ""
        if not self._asleep:
            self.redraw()
