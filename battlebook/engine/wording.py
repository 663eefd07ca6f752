"""How a system puts its rolls, choices and notes into words. None of this is compiled."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_type_hints

from battlebook.engine.log import Roll, Said


class Option(NamedTuple):
    value: int
    label: str
    detail: str = ""
    locked: str = ""  # Why it cannot be taken now.


class RollWording(NamedTuple):
    label: str
    rule: str
    need: Callable[[Any, Any, Roll], str]

    @property
    def roller(self) -> type:
        """The kind of actor that makes this roll, as the second parameter of `need` says."""
        kind: type = list(get_type_hints(self.need).values())[1]
        return kind


class ChoiceWording(NamedTuple):
    label: str
    rule: str
    quiet: bool
    options: Callable[[Any, Any], list[Option]]


class NoteWording(NamedTuple):
    rule: str
    say: Callable[..., Said]


@dataclass
class Wording:
    """Each decorated function serves the `what` of the same name. `rule` is a key of the rulebook."""

    rolls: dict[str, RollWording] = field(default_factory=dict)
    choices: dict[str, ChoiceWording] = field(default_factory=dict)
    notes: dict[str, NoteWording] = field(default_factory=dict)

    def joined(self, other: Wording) -> Wording:
        return Wording(self.rolls | other.rolls, self.choices | other.choices, self.notes | other.notes)

    def roll[F: Callable[..., Any]](self, label: str, rule: str) -> Callable[[F], F]:
        """For `(state, who, roll)`, which says what the dice must show."""
        return _register(self.rolls, lambda need: RollWording(label, rule, need))

    def choice[F: Callable[..., Any]](self, label: str, rule: str, quiet: bool = False) -> Callable[[F], F]:
        """For `(state, who)`, which lists the options.

        Play stops for a choice unless it is quiet. The quiet choices of a stage are all offered before its
        dice fall, with the suggestions already selected, so their options must not depend on those dice.
        """
        return _register(self.choices, lambda options: ChoiceWording(label, rule, quiet, options))

    def note[F: Callable[..., Any]](self, rule: str) -> Callable[[F], F]:
        """For `(state, who, *details)`, which gives the line."""
        return _register(self.notes, lambda say: NoteWording(rule, say))


def _register[F: Callable[..., Any]](entries: dict[str, Any], entry: Callable[[Any], object]) -> Callable[[F], F]:
    def register(function: F) -> F:
        entries[function.__name__] = entry(function)
        return function

    return register
