"""What the log is made of, and how numbers are put into words."""

from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from battlebook.engine.keyed_dice import kept
from battlebook.engine.verbs import Dice

QUOTE = "{what}"
# Weights run from 1, for a blow that is told only if little else happened, to 12, for a character's death.
FALL, ROUT, ARRIVAL = 7, 8, 9


class Moment(NamedTuple):
    """Something for the recap, as a clause in the past tense: `{who} routed {whom}`. All of it is public.

    The user's own words never go in `text`. With no weight it is never told, but can be counted.
    """

    text: str
    who: str = ""
    whom: str = ""
    what: str = ""
    weight: int = 0


def quoted(words: str, weight: int) -> Moment:
    return Moment(QUOTE, what=words, weight=weight)


class Said(NamedTuple):
    """A line for the GM, and what the players may hear of it. By default they hear nothing."""

    text: str
    public: str = ""
    tells: str = ""  # The secret that it tells or hides, as `keeper's key|name`.
    moments: tuple[Moment, ...] = ()
    routine: bool = False

    def marking(self, *moments: Moment) -> Said:
        """With those for the recap, which hears only of lines that the players heard."""
        return self._replace(moments=self.moments + moments)

    def in_passing(self, routine: bool = True) -> Said:
        """As a routine line, which the report leaves out."""
        return self._replace(routine=routine)


def openly(text: str) -> Said:
    return Said(text, text)


@dataclass
class Roll:
    """One check: its dice so far and its labelled modifiers."""

    what: str
    who: str
    name: str
    side: int
    dice: Dice
    terms: list[tuple[str, int]]
    faces: list[int] = field(default_factory=list)

    @property
    def bonus(self) -> int:
        return sum(value for _, value in self.terms)

    @property
    def natural(self) -> int:
        return reduce(lambda so_far, shown: kept(so_far, shown, self.dice.keep), self.faces, 0)

    @property
    def total(self) -> int:
        return self.natural + self.bonus

    @property
    def arithmetic(self) -> str:
        """Such as `4 on d10 + 3 Constitution − 2 lost the round = 5`."""
        number, sides, keep = self.dice
        faces = ", ".join(map(str, self.faces))
        if keep:
            parts = [f"{self.natural} ({'best' if keep > 0 else 'worst'} of {faces} on d{sides})"]
        elif number > 1:
            parts = [f"{self.natural} ({faces} on {number}d{sides})"]
        else:
            parts = [f"{faces} on d{sides}"] if number else []
        parts += [f"{'−' if value < 0 else '+'} {abs(value)} {label}".strip() for label, value in self.terms]
        text = " ".join(parts).removeprefix("+ ")
        return text if len(parts) == 1 else f"{text} = {self.total}".removeprefix(" = ")


@dataclass
class Line:
    """One line of the log."""

    round: int
    what: str
    rule: str
    who: str
    side: int | None
    text: str
    public: str = ""
    rolls: list[Roll] = field(default_factory=list)
    tells: str = ""
    # The lines of an older save have neither, and are the same lines for all that.
    moments: tuple[Moment, ...] = field(default=(), compare=False)
    routine: bool = field(default=False, compare=False)

    @property
    def secret(self) -> bool:
        """Whether it is narration that the players did not hear."""
        return self.what == "narration" and not self.public


def signed(value: int) -> str:
    return f"{value:+,}".replace("-", "−")


def minus(value: int) -> str:
    """With a true minus sign, and no plus."""
    return signed(value).removeprefix("+")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """An exact chance, which rounds to 0% or 100% only if it is that."""
    if 0 < chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
