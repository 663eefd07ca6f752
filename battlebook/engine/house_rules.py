"""A GM's own rules: plain functions that change one number, such as a check's total or what a hit costs."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc, signature
from numbers import Real
from typing import Any, NamedTuple

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.state import MAX_COUNT, State
from battlebook.engine.system import system_named, system_of

Function = Callable[[Any, int], int]


class Check(NamedTuple):
    """The case for a rule that changes a check's total."""

    battle: Any
    who: Any
    die: int


@dataclass(frozen=True, eq=False)
class HouseRule:
    system: str
    changes: str
    function: Function

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def text(self) -> str:
        return cleandoc(self.function.__doc__ or "")

    def __call__(self, case: Any, usual: int) -> int:
        try:
            number: Any = self.function(case, usual)
        except Exception as error:
            raise BattlebookError(f"The house rule {self.name} failed. {type(error).__name__}: {error}") from error
        if not isinstance(number, Real) or not float(number).is_integer() or abs(float(number)) > MAX_COUNT:
            raise BattlebookError(
                f"The house rule {self.name} gave {number!r}. It must return a whole number, within {MAX_COUNT:,}."
            )
        return int(float(number))


_defined: dict[tuple[str, str], HouseRule] = {}


def house_rule(system: str, changes: str) -> Callable[[Function], HouseRule]:
    """Marks a function of `(case, usual)` as a house rule. `scenario.with_rules` then puts it into play."""
    rules = system_named(system)
    known = [*rules.rulings, *rules.wording.rolls]
    if changes not in known:
        raise BattlebookError(f"A {system} house rule cannot change '{changes}'. {did_you_mean(changes, known)}")

    def define(function: Function) -> HouseRule:
        if len(signature(function).parameters) != 2:
            raise BattlebookError(f"A house rule takes two things: write def {function.__name__}(case, usual).")
        _defined[system, function.__name__] = HouseRule(system, changes, function)
        return _defined[system, function.__name__]

    return define


def title_of(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def missing(state: State) -> list[str]:
    """The names of the rules that are switched on, but that this notebook has not defined."""
    return [own.name for own in state.own_rules if own.value and (system_of(state).name, own.name) not in _defined]


def in_force(state: State) -> dict[int, HouseRule]:
    """The rules that are switched on and defined, by their place in the state's list."""
    keys = {place: (system_of(state).name, own.name) for place, own in enumerate(state.own_rules) if own.value}
    return {place: _defined[key] for place, key in keys.items() if key in _defined}


def insist_on_rules(state: State) -> None:
    if names := missing(state):
        raise BattlebookError(
            f"This battle is played with the house rule {' and '.join(names)}, which is not defined here. "
            "Run the cell that defines it, or switch it off in the GM tab."
        )
