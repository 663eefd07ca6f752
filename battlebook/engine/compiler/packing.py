"""Lays a state's dataclasses out as one flat run of 64-bit words, for the compiled rules.

A list is two words: how far away its items are, and how many. Nothing holds an address, so starting
the next battle is one copy.
"""

import struct
from collections import defaultdict
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_origin

from battlebook.engine.interpreter import split_key
from battlebook.engine.keyed_dice import salt, ticket
from battlebook.engine.state import Actor, Cell, OwnRule, State, field_types
from battlebook.engine.system import System, system_of


@cache
def layout(kind: type) -> dict[str, tuple[int, Any]]:
    """The offset and type of each field that rules may use, and of those that the compiled verbs add."""
    hints = {name: hint for name, hint in field_types(kind).items() if _compiles(hint)}
    if issubclass(kind, Actor):
        hints |= {"_salt": int, "_tally": list[int], "_given": list[int]}
    if issubclass(kind, State):
        hints |= {"_luck": int, "_desk": int}
    if kind is Cell:
        hints |= {"_at": int}
    if kind is OwnRule:
        hints |= {"_changes": int, "_address": int}
    offset, places = 0, {}
    for name, hint in hints.items():
        places[name] = offset, hint
        offset += size(hint)
    return places


@cache
def size(hint: Any) -> int:
    if isinstance(hint, type) and is_dataclass(hint):
        return sum(size(inner) for _, inner in layout(hint).values())
    return 2 if get_origin(hint) is list else 1


@cache
def tallied(system: System[Any], kind: type) -> list[str]:
    """The asks that an actor of this kind counts, in order: its own rolls, and then every choice."""
    wording = system.wording
    return [*(what for what, roll in wording.rolls.items() if roll.roller is kind), *wording.choices]


def _compiles(hint: Any) -> bool:
    if get_origin(hint) is list:
        return _compiles(get_args(hint)[0])
    return isinstance(hint, type) and (is_dataclass(hint) or issubclass(hint, int | float))


class Words:
    """Any dataclass of numbers and lists, as words."""

    def __init__(self, value: object) -> None:
        kind: type = type(value)
        self.words = [0] * size(kind)
        self._put(0, kind, value)

    def _put(self, at: int, hint: Any, value: Any) -> None:
        if hint is float:
            self.words[at] = struct.unpack("q", struct.pack("d", value))[0]
        elif isinstance(value, int):
            self.words[at] = int(value)
        elif isinstance(value, list):
            (item,), start = get_args(hint), len(self.words)
            self.words[at : at + 2] = start - at, len(value)
            if item is int:
                self.words += value
                return
            self.words += [0] * (size(item) * len(value))
            for index, element in enumerate(value):
                self._put(start + index * size(item), item, element)
        else:
            values = self._fields(at, value)
            for name, (offset, inner) in layout(hint).items():
                self._put(at + offset, inner, values.get(name, 0))

    def _fields(self, at: int, value: object) -> dict[str, Any]:
        return vars(value)


class Packed(Words):
    """A state as words. `given` holds answers, by question key, that every simulated battle must take."""

    def __init__(self, state: State, given: dict[str, int], commanded: bool = False) -> None:
        self._system = system_of(state)
        self._commanded = commanded
        self._given: dict[str, list[int]] = defaultdict(list)
        for key, value in given.items():
            who, what, number = split_key(key)
            self._given[who] += [ticket(salt(who), salt(what), number), value]
        self._actors: dict[Actor, int] = {}
        self._cells: dict[int, Cell] = {}
        super().__init__(state)
        actors = {actor.key: actor for actor in self._actors}
        for at, cell in self._cells.items():
            self.words[at] = self.place(actors[cell.key], cell.field)

    def place(self, actor: Actor, name: str) -> int:
        kind: type = type(actor)
        return self._actors[actor] + layout(kind)[name][0]

    def _fields(self, at: int, value: object) -> dict[str, Any]:
        if isinstance(value, Cell):
            self._cells[at] = value
        if not isinstance(value, Actor):
            return vars(value)
        self._actors[value] = at
        return vars(value) | {"_salt": salt(value.key), "_tally": self._tally(value), "_given": self._given[value.key]}

    def _tally(self, actor: Actor) -> list[int]:
        """Every word is copied for every battle, and choices are counted only where an answer may be waiting."""
        kind: type = type(actor)
        rolls = self._system.wording.rolls
        choices = self._commanded or self._given[actor.key]
        return [actor.tally.get(what, 0) for what in tallied(self._system, kind) if choices or what in rolls]
