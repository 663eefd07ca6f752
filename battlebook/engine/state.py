"""The parts that every system's state is made of.

State is plain dataclasses. Rules may use fields that are `int`, `float`, `bool`, an `IntEnum`, a dataclass
or a list of those. Any other field (text, a dict) is for the table alone and is left out of compiled odds.
"""

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints
from urllib.parse import unquote

from battlebook.engine.errors import BattlebookError, did_you_mean

UNDECIDED = -1
MAX_COUNT = 1_000_000_000
MAX_STAT = 1_000_000


class Editable(NamedTuple):
    label: str
    low: int = -MAX_STAT
    high: int = MAX_STAT
    result: bool = False
    overrules: str = ""


def editable(
    label: str,
    low: int = -MAX_STAT,
    high: int = MAX_STAT,
    default: Any = MISSING,
    result: bool = False,
    overrules: str = "",
) -> Any:
    """A field that the GM may change during a battle.

    A `result`, such as hit points, is something that rolls lead to, so a change to it is never counted in an earlier
    roll. `overrules` names the actor's choice that the field settles.
    """
    return field(default=default, metadata={"editable": Editable(label, low, high, result, overrules)})


@cache
def editables(kind: type) -> dict[str, Editable]:
    return {each.name: each.metadata["editable"] for each in fields(kind) if "editable" in each.metadata}


@cache
def field_types(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {each.name: hints[each.name] for each in fields(kind)}


def key_of(*names: str) -> str:
    """An actor's key, such as `Castle/troops/Archers`."""
    key = "/".join(name.replace("%", "%25").replace("/", "%2F") for name in names)
    # A side may be called anything, even what the battle as a whole is.
    return "%62attle" if key == State.key else key


def words(member: IntEnum) -> str:
    """`Order.FIGHT_ON` as `fight on`."""
    return member.name.lower().replace("_", " ")


@dataclass(kw_only=True, eq=False)
class Actor:
    """Anything with a name that rolls, chooses or can be edited."""

    key: str  # Fixed for life: dice, answers and edits hang on it.
    name: str
    side: int = 0  # 0 is the players'.
    tally: dict[str, int] = field(default_factory=dict)  # Kept by the verbs.
    # By the name of a secret: what has been reported to the players, or "" if they know the truth.
    told: dict[str, str] = field(default_factory=dict)


@dataclass(kw_only=True, eq=False)
class Playable(Actor):
    """A unit, hero or character, whose choices a player may make from a seat."""

    player: str = editable("player", default="", result=True)


@dataclass(kw_only=True, eq=False)
class OwnRule(Actor):
    """A house rule that the GM wrote, by its function's name."""

    value: bool = editable("switched on", default=True)
    text: str = ""


@dataclass
class Cell:
    """A whole number, flag or `IntEnum` of some actor, for `read` and `write`."""

    key: str
    field: str


class Interpreted:
    # Not a dataclass field, so it is never saved or compiled.
    interpreter: Any


@dataclass(kw_only=True, eq=False)
class State(Actor, Interpreted):
    """One battle between two steps. A round is called a phase in some systems."""

    key: str = "battle"
    round: int = 1
    outcome: int = UNDECIDED  # An index into the system's outcomes, once nothing is left to roll.
    natural: int = 0  # What the dice of the latest check came to, without modifiers.
    own_rules: list[OwnRule] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return self.outcome != UNDECIDED

    @property
    def rounds_played(self) -> int:
        return self.round if self.over else max(0, self.round - 1)

    def every[A: Actor](self, kind: type[A]) -> list[A]:
        return [actor for actor in _actors(self) if isinstance(actor, kind)]

    def find[A: Actor](self, name: str, kind: type[A]) -> A:
        """The actor with this key or name; `Side/Name` tells namesakes apart."""
        actors = self.every(kind)
        found = [actor for actor in actors if actor.key == name] or [
            actor
            for actor in actors
            if name.casefold() in (actor.name.casefold(), f"{unquote(actor.key.split('/')[0])}/{actor.name}".casefold())
        ]
        if len(found) > 1:
            raise BattlebookError(f"'{name}' could be {' or '.join(actor.key for actor in found)}. Say which.")
        if not found:
            hint = did_you_mean(name, (actor.name for actor in actors))
            raise BattlebookError(f"Nothing of that kind is called '{name}'. {hint}")
        return found[0]


@cache
def _parts(kind: type) -> list[str]:
    """The fields that hold dataclasses."""
    return [name for name, hint in field_types(kind).items() if any(map(is_dataclass, (hint, *get_args(hint))))]


def _actors(part: object) -> Iterator[Actor]:
    if isinstance(part, Actor):
        yield part
    kind: type = type(part)
    for name in _parts(kind):
        held = getattr(part, name)
        for each in held if isinstance(held, list) else [held]:
            yield from _actors(each)
