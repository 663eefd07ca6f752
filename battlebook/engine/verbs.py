"""The only ways in which a rule reaches the world: `check`, `choose`, `note` and `ruled`.

At the table they ask and log. In compiled odds they draw a die, take the suggestion and do nothing.
`what` must be a literal string: the name of a function in the system's wording.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from battlebook.engine.state import Actor, Cell, State

RULES: list[Callable[..., Any]] = []

ADVANTAGE, DISADVANTAGE = 1, -1


class Dice(NamedTuple):
    number: int
    sides: int
    keep: int  # 0 adds them up; ADVANTAGE keeps the highest, DISADVANTAGE the lowest.


NO_DICE = Dice(0, 0, 0)
D10 = Dice(1, 10, 0)
D20 = Dice(1, 20, 0)
D100 = Dice(1, 100, 0)


class Bonus(Protocol):
    name: str
    bonus: int


Term = tuple[str, int] | Sequence[Bonus]


def rule[F: Callable[..., Any]](function: F) -> F:
    """Marks a function that is also compiled for odds."""
    RULES.append(function)
    return function


def check(state: State, what: str, who: Actor, dice: Dice, *terms: Term) -> int:
    """The dice plus labelled modifiers. A term is `("label", value)` or a list of named bonuses."""
    return state.interpreter.check(state, what, who, dice, terms)  # type: ignore[no-any-return]


def choose[Answer: int](state: State, what: str, who: Actor, suggestion: Answer) -> Answer:
    """A decision: a whole number, a flag or an `IntEnum`, of the same type as the doctrine's suggestion."""
    return state.interpreter.choose(state, what, who, suggestion)  # type: ignore[no-any-return]


def note(state: State, what: str, who: Actor, *details: object) -> None:
    """A line for the log. The checks made since the last note become its arithmetic."""
    state.interpreter.note(state, what, who, details)


def ruled(state: State, what: str, case: tuple[Any, ...], usual: int) -> int:
    """The usual number, unless a house rule of the GM's changes it. `what` is one of the system's `rulings`."""
    return state.interpreter.ruled(state, what, case, usual) if state.own_rules else usual


def watched(state: State) -> bool:
    """False only in compiled odds. Nobody edits between steps there, so a step may run on into those that follow it."""
    return True


def either(condition: bool, chosen: int, otherwise: int) -> int:
    """`chosen if condition else otherwise`, but much quicker in odds where the condition hangs on a die."""
    return chosen if condition else otherwise


def read(state: State, cell: Cell) -> int:
    """For a rule that learns from the scenario which number it needs."""
    return int(getattr(state.find(cell.key, Actor), cell.field))


def write(state: State, cell: Cell, value: int) -> None:
    actor = state.find(cell.key, Actor)
    setattr(actor, cell.field, type(getattr(actor, cell.field))(value))
