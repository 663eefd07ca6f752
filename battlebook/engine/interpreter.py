"""The verbs at the table: they ask, remember the answers and write the log."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from battlebook.engine.house_rules import Check, HouseRule, in_force, title_of
from battlebook.engine.keyed_dice import ASKS_A_ROUND, face, salt, serial, ticket
from battlebook.engine.log import Line, Roll, minus
from battlebook.engine.state import Actor, State
from battlebook.engine.verbs import Dice, Term
from battlebook.engine.wording import Option, Wording


@dataclass
class Question:
    """A die that is wanted (it has a `roll`), or a choice (it has `options`)."""

    key: str  # The same whenever this point of the battle is reached again.
    what: str
    who: Actor
    label: str
    rule: str
    suggestion: int  # The kit's own die, or the doctrine's choice.
    roll: Roll | None = None
    options: list[Option] = field(default_factory=list)
    quiet: bool = False
    drafted: bool = False  # The suggestion is the GM's pick, or a die that was set aside.

    def allows(self, value: int) -> bool:
        if self.roll:
            return 1 <= value <= self.roll.dice.sides
        return any(option.value == value and not option.locked for option in self.options)


def split_key(key: str) -> tuple[str, str, int]:
    """Who is asked, for what, and the serial number."""
    who, what, number = key.rsplit("|", 2)
    return who, what, int(number)


def round_of(key: str) -> int:
    return split_key(key)[2] // ASKS_A_ROUND


@dataclass
class Interpreter:
    """Serves one run of one step. `ask` answers a question, or raises to stop the step."""

    wording: Wording
    luck: int
    ask: Callable[[Question], int]
    answers: dict[str, int] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)  # Made since the last note.
    remarks: list[str] = field(default_factory=list)  # What house rules have done since then.

    def check(self, state: State, what: str, who: Actor, dice: Dice, terms: tuple[Term, ...]) -> int:
        label, rule, _ = self.wording.rolls[what]
        roll = Roll(what, who.key, who.name, who.side, dice, _labelled(terms))
        for _die in range(dice.number):
            key, number = _next_key(state, who, what)
            own = face(self.luck, ticket(salt(who.key), salt(what), number), dice.sides)
            roll.faces.append(self._answer(Question(key, what, who, label, rule, own, roll)))
        state.natural = roll.natural
        for house_rule in _changing(state, what):
            if more := house_rule(Check(state, who, roll.natural), roll.total) - roll.total:
                roll.terms.append((f"{title_of(house_rule.name)} (house rule)", more))
        self.rolls.append(roll)
        return roll.total

    def choose[Answer: int](self, state: State, what: str, who: Actor, suggestion: Answer) -> Answer:
        label, rule, quiet, options = self.wording.choices[what]
        key, _ = _next_key(state, who, what)
        question = Question(key, what, who, label, rule, int(suggestion), None, options(state, who), quiet)
        return type(suggestion)(self._answer(question))

    def ruled(self, state: State, what: str, case: tuple[Any, ...], usual: int) -> int:
        for rule in _changing(state, what):
            if (number := rule(case, usual)) != usual:
                self.remarks.append(f"House rule, {title_of(rule.name)}: {minus(number)} in place of {minus(usual)}.")
                usual = number
        return usual

    def note(self, state: State, what: str, who: Actor, details: tuple[Any, ...]) -> None:
        rule, say = self.wording.notes[what]
        side = None if who is state else who.side
        said = say(state, who, *details)
        text = " ".join([said.text, *self.remarks])
        line = Line(state.round, what, rule, who.key, side, text, said.public, self.rolls)
        line.moments = said.moments
        line.routine = said.routine and not self.remarks
        self.lines.append(line)
        self.remarks = []
        self.rolls = []

    def log_rolls(self, round_: int) -> None:
        """Ends a step with a line for each roll that no note has explained."""
        for roll in self.rolls:
            label, rule, _ = self.wording.rolls[roll.what]
            text = f"{roll.name}, {label}: {roll.total}"
            self.lines.append(Line(round_, roll.what, rule, roll.who, roll.side, text, "", [roll]))
        self.rolls = []

    def _answer(self, question: Question) -> int:
        self.answers[question.key] = self.ask(question)
        return self.answers[question.key]


def foreseen(state: State, wording: Wording, rolling: Callable[[], object]) -> Roll:
    """The dice and modifiers of the one check that `rolling` makes, so that a prompt need not restate the rule."""
    tallies = [(actor, dict(actor.tally)) for actor in state.every(Actor)]
    usual, state.interpreter = (
        getattr(state, "interpreter", None),
        Interpreter(wording, 0, lambda question: question.suggestion),
    )
    try:
        rolling()
        roll: Roll = state.interpreter.rolls[0]
        return roll
    finally:
        state.interpreter = usual
        for actor, tally in tallies:
            actor.tally = tally


class Unattended(Interpreter):
    """For odds that cannot be compiled: it takes every suggestion, and words nothing."""

    def choose[Answer: int](self, state: State, what: str, who: Actor, suggestion: Answer) -> Answer:
        key, _ = _next_key(state, who, what)
        return type(suggestion)(self.ask(Question(key, what, who, "", "", int(suggestion))))

    def note(self, state: State, what: str, who: Actor, details: tuple[Any, ...]) -> None:
        self.rolls = []
        self.remarks = []


def _changing(state: State, what: str) -> list[HouseRule]:
    return [rule for rule in in_force(state).values() if rule.changes == what] if state.own_rules else []


def _next_key(state: State, who: Actor, what: str) -> tuple[str, int]:
    who.tally[what] = number = serial(who.tally.get(what, 0), state.round)
    return f"{who.key}|{what}|{number}", number


def _labelled(terms: tuple[Term, ...]) -> list[tuple[str, int]]:
    pairs: list[Any] = []
    for term in terms:
        pairs += [term] if isinstance(term, tuple) else [(each.name, each.bonus) for each in term]
    return [(label, int(value)) for label, value in pairs if value]
