"""Traits whose values are kept in the battle, so that they follow play and Undo."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import traitlets


class Live(traitlets.TraitType[Any, Any]):
    """`read(widget)` gives its value. Setting it calls `write(widget, value)`, which should make one action.

    It is worked out only when it is read or observed, so one that nobody uses costs a click nothing.
    """

    def __init__(self, read: Callable[[Any], Any], write: Callable[[Any, Any], object] | None = None) -> None:
        super().__init__(read_only=write is None)
        self.read = read
        self.write = write

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        if self.write and not same(value, self.read(obj)):
            self.write(obj, value)


class HasLive(traitlets.HasTraits):
    """Has `Live` traits, and calls `announce` whenever they may have changed."""

    @cached_property
    def _announced(self) -> dict[str, Any]:
        """The values that observers last heard of, by name."""
        return {}

    def observe(self, handler: Any, names: Any = traitlets.All, type: Any = "change") -> None:
        super().observe(handler, names, type)
        wanted = [names] if isinstance(names, str) else names
        for name, trait in self.traits().items():
            if isinstance(trait, Live) and (names is traitlets.All or name in wanted):
                self._announced.setdefault(name, getattr(self, name))

    def announce(self) -> None:
        for name in list(self._announced):
            old, new = self._announced[name], getattr(self, name)
            if not same(old, new):
                self._announced[name] = new
                self.notify_change(traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change"))


def same(one: Any, other: Any) -> bool:
    # A DataFrame's `==` compares cell by cell.
    return bool(one.equals(other) if hasattr(one, "equals") else one == other)
