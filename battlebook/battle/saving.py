"""Keeps a battle's file, and whatever is watching it, up to date."""

import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path
from typing import Self

from battlebook.battle.readable import ReadableBattle
from battlebook.battle.saves import Caption, Overtaken, Save
from battlebook.battle.timeline import Timeline
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario


class SavedBattle(ReadableBattle):
    def __init__(self, scenario: Scenario, seed: int | None = None) -> None:
        timeline = Timeline(scenario.rule_system.snapshot(scenario.start()))
        super().__init__(scenario, secrets.randbelow(10**9) if seed is None else seed, timeline)
        self.name = ""  # For the lists of battles, in place of the scenario's title.
        self.unsaved = ""  # Why the last action is not on disk, if it should be.
        self.notice = ""  # What befell the file, and what was done about it.
        self._aside = False
        self._save: Save | None = None
        self._watchers: list[Callable[[], object]] = []

    @classmethod
    def open(cls, path: str | PathLike[str], autosave: bool = True) -> Self:
        """A saved battle, as it was left."""
        save = Save(Path(path))
        scenario, seed, timeline = save.read()
        battle = cls(scenario, seed)
        battle.timeline = timeline
        battle.name = save.caption().name
        battle._save = save if autosave else None
        return battle

    @property
    def path(self) -> Path | None:
        return self._save.path if self._save else None

    @property
    def caption(self) -> Caption:
        title = self.scenario.title
        return Caption(self.system.name, title, self.round, self.outcome, self.name, time.time(), self._aside)

    @property
    def at_risk(self) -> bool:
        """Whether it has play that belongs in its file and is not there."""
        with self.lock:
            if not self._save or not self.timeline.actions:
                return False
            self._follow(self._save)
            return bool(self.unsaved) or not self._save.is_intact()

    def save(self, path: str | PathLike[str], now: bool = True, aside: bool = False) -> None:
        """Saves to a new file after every action, and at once unless `now` is false.

        A battle that is put `aside` does not count as the latest until it is resumed or played.
        """
        with self.lock:
            path = Path(path).absolute()
            earlier, was_unsaved = self._save, self.unsaved
            if path != self.path:
                if path.exists():
                    raise BattlebookError(f"{path} already exists. Choose another name.")
                self._save = Save(path)
            if not now:
                return
            self._aside = aside
            try:
                self._changed()
            finally:
                self._aside = False
            if problem := self.unsaved:
                if earlier and earlier is not self._save:
                    self._save = earlier
                    self.unsaved = was_unsaved
                    self._announce()
                raise BattlebookError(problem)

    def rename(self, name: str) -> None:
        """Gives it a name of its own in the lists of battles. An empty one brings back the scenario's title."""
        with self.lock:
            self.refresh()
            name = " ".join(name.split())
            self.name = "" if name == self.scenario.title else name
            self._changed()

    def refresh(self) -> bool:
        """Catches up with what another window has played on from here. True if there was anything."""
        with self.lock:
            if not self._save or self.unsaved:
                return False
            self._follow(self._save)
            if not self._save.is_intact() or not self._save.is_behind():
                return False
            self.name = self._save.caption().name
            self.scenario, self.seed, self.timeline = self._save.read(self.timeline)
            self.system = self.scenario.rule_system
            self._announce()
            return True

    def watch(self, function: Callable[[], object]) -> Callable[[], object]:
        """Calls `function()` after every change, until `unwatch`. Returns it, so this can be a decorator."""
        self._watchers = [*self._watchers, function]
        return function

    def unwatch(self, function: Callable[[], object]) -> None:
        self._watchers = [watcher for watcher in self._watchers if watcher != function]

    def _changed(self) -> None:
        self._now = None
        if self._save:
            try:
                self._write(self._save)
                self.unsaved = ""
            except (OSError, sqlite3.Error) as error:
                self.unsaved = f"This battle is not being saved to {self._save.path}: {str(error).rstrip('.')}."
        self._announce()

    def _write(self, save: Save) -> None:
        self._follow(save)
        missing = save.begun and not save.path.exists()
        try:
            save.write(self.scenario, self.seed, self.timeline, self.caption)
        except Overtaken as error:
            caught_up = False
            with suppress(BattlebookError):
                caught_up = self.refresh()
            if caught_up:
                raise Overtaken(f"{error} This one has caught up with it; your last action was not made.") from None
            self._keep_both(save.path)
        if missing:
            self.notice = f"{save.path.name} had been moved or deleted, so the whole battle was saved there again."

    def _follow(self, save: Save) -> None:
        if save.follow():
            self.notice = f"The save or its folder was renamed. This battle is now saved as {save.path}."

    def _keep_both(self, taken: Path) -> None:
        save = Save(taken.with_stem(f"{taken.stem}-{secrets.token_hex(2)}"))
        save.write(self.scenario, self.seed, self.timeline, self.caption)
        self._save = save
        self.notice = (
            f"{taken.name} now holds an older or different copy of this battle. "
            f"Both are kept: this one goes on in {save.path.name}."
        )

    def _announce(self) -> None:
        self._now = self._outlook = None
        # One that fails must not keep the rest from hearing, or the screen would fall behind the battle.
        with ExitStack() as calls:
            for watcher in reversed(self._watchers):
                calls.callback(watcher)
