"""What a player may be asked at a seat. Each system lists it in its `seat.py`; whatever is not listed is the GM's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from battlebook.engine.edits import Edit


class Offer(NamedTuple):
    """An option, with the key of its rule."""

    value: int
    label: str
    detail: str
    rule: str


class Menu(NamedTuple):
    """A choice, in words that tell no secret."""

    heading: str
    offers: list[Offer]
    needs_seal: bool = False  # It is one of several that the player settles together.
    shows_suggestion: bool = False  # Most suggestions are worked out from secrets.


class Deed(NamedTuple):
    """Something that a player may do unasked."""

    label: str
    detail: str
    edit: Edit


class Seal(NamedTuple):
    """The words for finishing with the choices that need it."""

    button: str = "Ready"
    prompt: str = "Make your choices"
    done: str = "You are ready"


@dataclass(frozen=True)
class Seating:
    """By default the players only watch."""

    # By the name of a choice, from the present state and the open options as the GM has them.
    menus: Mapping[str, Callable[[Any, list[Offer]], Menu]] = field(default_factory=dict)
    rolls: tuple[str, ...] = ()  # Those that a player may make when play has come to them.
    early_rolls: tuple[str, ...] = ()  # Those that no earlier die of the stage bears on, so all may roll at once.
    deeds: Callable[[Any, Any], list[Deed]] = lambda state, who: []
    seal: Seal = field(default_factory=Seal)
    # Takes out of a state any secret that would bear on what a player is asked next.
    blindfold: Callable[[Any], None] | None = None
