"""The events and arrivals of a battle, between two steps."""

from dataclasses import dataclass, field
from enum import IntEnum

from battlebook.engine.scenario import MAX_ROUNDS
from battlebook.engine.state import UNDECIDED, Actor, Cell, State, editable

NO_EVENT = -1


class Test(IntEnum):
    ROUND = 0
    LOSSES = 1
    HOLDS = 2
    POINTS = 3
    CHANCE = 4


@dataclass(kw_only=True, eq=False)
class Condition(Actor):
    """Its `side` is the one whose losses or ground it is about."""

    test: Test
    value: int = editable("needs")
    area: int = 0
    held: int = 0  # For how many round ends running.
    seen_held: int = 0  # The same, as far as the players could see.


@dataclass
class Mark:
    """The value of a cell that says something of its actor, such as that it has fallen."""

    cell: Cell
    value: int


@dataclass
class Effect:
    """Adds to a number, within bounds. Equal bounds set it."""

    cell: Cell
    by: int
    low: int
    high: int


@dataclass(kw_only=True, eq=False)
class Event(Actor):
    conditions: list[Condition]  # Chance comes last, since it is rolled only if the others hold.
    falls: list[Mark]
    effects: list[Effect]
    does: list[str]  # Its effects in words.
    say: str = ""
    secret: bool = False
    win: int = UNDECIDED
    cancelled: bool = editable("cancelled", default=False, result=True)
    happened: bool = False
    happened_in: int = 0


@dataclass(kw_only=True, eq=False)
class Arrival(Actor):
    round: int = editable("round", 2, MAX_ROUNDS + 1, result=True)  # Past the last, if it waits for an event.
    event: int = NO_EVENT
    awaited: Mark
    present: int  # What the mark's cell holds once it has come.


@dataclass(kw_only=True, eq=False)
class Eventful(State):
    events: list[Event] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    next_event: int = 0  # To be tested at the end of this round.
