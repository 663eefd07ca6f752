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
        hints |= {"_luck": int}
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
    return [what for what in system.asks if what in wording.choices or wording.rolls[what].roller is kind]


def _compiles(hint: Any) -> bool:
    if get_origin(hint) is list:
        return _compiles(get_args(hint)[0])
    return isinstance(hint, type) and (is_dataclass(hint) or issubclass(hint, int | float))


class Packed:
    """A state as words. `given` holds answers, by question key, that every simulated battle must take."""

    def __init__(self, state: State, asks: list[str], given: dict[str, int]) -> None:
        self._asks = asks
        self._system = system_of(state)
        self._given: dict[str, list[int]] = defaultdict(list)
        for key, value in given.items():
            who, what, number = split_key(key)
            self._given[who] += [ticket(salt(who), salt(what), number), value]
        self._actors: dict[Actor, int] = {}
        kind: type = type(state)
        self.words = [0] * size(kind)
        self._cells: dict[int, Cell] = {}
        self._put(0, kind, state)
        actors = {actor.key: actor for actor in self._actors}
        for at, cell in self._cells.items():
            self.words[at] = self.place(actors[cell.key], cell.field)

    def place(self, actor: Actor, name: str) -> int:
        kind: type = type(actor)
        return self._actors[actor] + layout(kind)[name][0]

    def _tally(self, actor: Actor, kind: type) -> list[int]:
        """Every word is copied for every battle, and choices are counted only to find an answer that was given."""
        own = tallied(self._system, kind)
        asks = self._asks if self._given[actor.key] else self._system.wording.rolls
        return [actor.tally.get(what, 0) for what in asks if what in own]

    def _put(self, at: int, hint: Any, value: Any) -> None:
        if hint is float:
            self.words[at] = struct.unpack("q", struct.pack("d", value))[0]
        elif isinstance(value, int):
            self.words[at] = int(value)
        elif isinstance(value, Cell):
            self._cells[at] = value
        elif isinstance(value, list):
            (item,), start = get_args(hint), len(self.words)
            self.words[at : at + 2] = start - at, len(value)
            self.words += [0] * (size(item) * len(value))
            for index, element in enumerate(value):
                self._put(start + index * size(item), item, element)
        else:
            values = vars(value)
            if isinstance(value, Actor):
                self._actors[value] = at
                tally = self._tally(value, hint)
                values = values | {"_salt": salt(value.key), "_tally": tally, "_given": self._given[value.key]}
            for name, (offset, inner) in layout(hint).items():
                self._put(at + offset, inner, values.get(name, 0))
