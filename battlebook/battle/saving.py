"""Keeps a battle's file, and whatever is watching it, up to date."""

import secrets
import sqlite3
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Self
from weakref import WeakMethod

from battlebook.battle.record import Record
from battlebook.battle.saves import Caption, Overtaken, Save
from battlebook.battle.timeline import Timeline
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario


class SavedBattle(Record):
    def __init__(self, scenario: Scenario, seed: int | None = None) -> None:
        timeline = Timeline(scenario.rules.snapshot(scenario.start()))
        super().__init__(scenario, secrets.randbelow(10**9) if seed is None else seed, timeline)
        self.unsaved = ""  # Why the last action is not on disk, if it should be.
        self._save: Save | None = None
        self._watchers: list[WeakMethod[Callable[[], None]]] = []

    @classmethod
    def open(cls, path: str | PathLike[str], autosave: bool = True) -> Self:
        """A saved battle, as it was left."""
        save = Save(Path(path))
        scenario, seed, timeline = save.read()
        battle = cls(scenario, seed)
        battle.timeline, battle._save = timeline, save if autosave else None
        return battle

    @property
    def path(self) -> Path | None:
        return self._save.path if self._save else None

    @property
    def caption(self) -> Caption:
        return Caption(self.system.name, self.scenario.title, self.round, self.outcome)

    def save(self, path: str | PathLike[str], now: bool = True) -> None:
        """Saves to a new file after every action, and at once unless `now` is false."""
        with self.lock:
            save = Save(Path(path))
            if save.path.exists() and save.path != self.path:
                raise BattlebookError(f"{save.path} already exists. Choose another name.")
            if save.path != self.path:
                self._save = save
            if now:
                self._changed()
            if now and self.unsaved:
                raise BattlebookError(self.unsaved)

    def refresh(self) -> bool:
        """Catches up with what another window has saved. True if there was anything."""
        with self.lock:
            if not self._save or self.unsaved or not self._save.path.exists() or not self._save.is_behind():
                return False
            self.scenario, self.seed, self.timeline = self._save.read(self.timeline)
            self.system = self.scenario.rules
            self._announce()
            return True

    def watch(self, method: Callable[[], None]) -> None:
        """Calls a bound method after every change, for as long as its object lives."""
        self._watchers = [*(each for each in self._watchers if each()), WeakMethod(method)]

    def _changed(self) -> None:
        self._now = None
        if self._save:
            try:
                self._save.write(self.scenario, self.seed, self.timeline, self.caption)
                self.unsaved = ""
            except (Overtaken, OSError, sqlite3.Error) as error:
                if isinstance(error, Overtaken) and not self.unsaved:
                    self.refresh()
                    raise Overtaken(f"{error} This one has caught up with it; your last action was not made.") from None
                self.unsaved = f"This battle is not being saved to {self._save.path}: {str(error).rstrip('.')}."
        self._announce()

    def _announce(self) -> None:
        self._now = self._outlook = None
        for watcher in self._watchers:
            if method := watcher():
                method()
