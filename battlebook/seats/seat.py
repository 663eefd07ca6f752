"""One player's part in a battle: what they have, what they are asked, and what each answer does.

A page never sees a question's key or an option's number, since either could count things that are secret. Each
button has a ticket instead: a hash of all that it means. An answer is a ticket, and is looked up among those that
are on offer at that moment, so one from a stale screen or from another seat matches nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import blake2b
from typing import NamedTuple

from battlebook.battle import Battle
from battlebook.battle.dice import on_die, read_faces
from battlebook.battle.run import Outlook
from battlebook.engine.edits import Edit
from battlebook.engine.errors import BattlebookError
from battlebook.engine.interpreter import Question, split_key
from battlebook.engine.log import signed
from battlebook.engine.players import Entry, Figure
from battlebook.engine.seating import Offer
from battlebook.engine.state import Playable, State

THINKING, ROLLING, READY = "thinking", "may roll", "ready"


class Refused(BattlebookError):
    """Its message is fit for a player's eyes. No other error's is."""


class Button(NamedTuple):
    ticket: str  # Empty if it cannot be pressed.
    label: str
    detail: str = ""
    rule: str = ""
    pressed: bool = False


class Choice(NamedTuple):
    name: str  # The same for as long as the same thing is asked.
    heading: str
    buttons: list[Button]
    overruled: bool
    needs_seal: bool

    @property
    def made(self) -> str:
        return next((button.label for button in self.buttons if button.pressed), "")

    @property
    def is_open(self) -> bool:
        return any(button.ticket for button in self.buttons)


class Die(NamedTuple):
    ticket: str
    heading: str
    detail: str
    rule: str
    sides: int
    face: int  # 0 until it has been typed.


@dataclass
class Card:
    """A unit, hero or character."""

    who: Playable
    entry: Entry
    choices: list[Choice] = field(default_factory=list)
    die: Die | None = None
    deeds: list[Button] = field(default_factory=list)


def players(state: State) -> dict[str, list[Playable]]:
    """What each player has. Names that differ only in their capitals are one player."""
    spelt: dict[str, str] = {}
    found: dict[str, list[Playable]] = {}
    for who in state.every(Playable):
        if who.player:
            found.setdefault(spelt.setdefault(who.player.casefold(), who.player), []).append(who)
    return found


class Moment:
    """What all the seats are made from. Hold the battle's lock while it is in use."""

    def __init__(self, battle: Battle, sitting: int = 0) -> None:
        self.battle = battle
        self.sitting = sitting
        self.seating = battle.system.seating
        self.players = players(battle.now)
        self.answers = battle.from_seats
        self.chosen_for = {who for who, what, _ in map(split_key, self.answers) if what in self.seating.menus}

    @cached_property
    def outlook(self) -> Outlook:
        battle, last = self.battle, self.battle.timeline.last
        if not self.seating.blindfold:
            return battle.outlook
        run = battle.run_from(len(battle.steps), last.answers, last.drafts)
        self.seating.blindfold(run.state)
        return run.outlook()

    @cached_property
    def asked(self) -> dict[str, list[Question]]:
        """What players may answer now, by the key of whoever is asked."""
        seating, found = self.seating, dict[str, list[Question]]()
        for question in self.outlook.asked:
            due = question.quiet or question is self.outlook.question
            listed = seating.rolls if question.roll else seating.menus
            if (due and question.what in listed) or (question.roll and question.what in seating.early_rolls):
                found.setdefault(question.who.key, []).append(question)
        return found

    @cached_property
    def entries(self) -> dict[tuple[int | None, str], list[Entry]]:
        found: dict[tuple[int | None, str], list[Entry]] = {}
        for sheet in self.battle.system.players.sheets(self.battle.now):
            for entry in sheet.entries:
                found.setdefault((sheet.side, entry.name), []).append(entry)
        return found

    def seat(self, player: str) -> Seat | None:
        """None if they have nothing in this battle."""
        return next((Seat(self, name) for name in self.players if name.casefold() == player.casefold()), None)


class Seat:
    def __init__(self, moment: Moment, player: str) -> None:
        self.player = player
        self._moment = moment
        self._battle = moment.battle
        self._moves: dict[str, Callable[[str], None]] = {}  # By ticket. Each is given what was typed.
        self.cards = [self._card(who) for who in moment.players[player]]
        # A die that has been rolled settles the choices before it for good.
        sealing = [card for card in self.cards if any(choice.needs_seal for choice in card.choices)]
        loose = [card.who for card in sealing if not (card.die and card.die.face)]
        self.sealed = bool(sealing) and all(map(self._is_sealed, loose))
        self.seal = self._seal(loose) if loose else ""

    @property
    def status(self) -> str:
        """Empty if nothing is asked."""
        choices = [choice for card in self.cards for choice in card.choices]
        dice = [card.die for card in self.cards if card.die]
        if any(choice.is_open and (choice.needs_seal or not choice.made) for choice in choices):
            return THINKING
        if not all(die.face for die in dice):
            return ROLLING
        return READY if choices or dice else ""

    def answer(self, ticket: str, typed: str = "") -> None:
        if ticket not in self._moves:
            raise Refused("That is no longer open. This is how things stand now.")
        self._moves[ticket](typed)

    def _name(self, *meaning: object) -> str:
        whole = (self._moment.sitting, self.player.casefold(), self._battle.round, meaning)
        return blake2b(repr(whole).encode(), digest_size=8).hexdigest()

    def _ticket(self, move: Callable[[str], None], *meaning: object) -> str:
        ticket = self._name(*meaning)
        self._moves[ticket] = move
        return ticket

    def _card(self, who: Playable) -> Card:
        card = Card(who, self._entry(who))
        asked = self._moment.asked.get(who.key, [])
        rolled = any(question.roll and question.key in self._moment.answers for question in asked)
        for question in asked:
            if question.roll:
                card.die = self._die(card, question)
                break
            card.choices.append(choice := self._choice(card, question, rolled))
            # What is asked next would follow from the kit's suggestion, and so tell it.
            if not choice.made:
                break
        for deed in [] if self._battle.over else self._moment.seating.deeds(self._battle.now, who):
            edit = deed.edit.model_copy(update={"reason": f"{self.player}'s choice"})
            ticket = self._ticket(partial(self._do, edit), who.key, deed.label, deed.detail)
            card.deeds.append(Button(ticket, deed.label, deed.detail, edit.rule))
        return card

    def _entry(self, who: Playable) -> Entry:
        """Its row of the players' view, with those of its own secrets that are its player's too."""
        # On the players' side the only secret is an order, and one that the kit chose would tell of the enemy.
        trusted = who.side or who.key in self._moment.chosen_for

        def is_theirs(figure: Figure) -> bool:
            secret = figure.secret
            return not secret or secret.known or bool(trusted and secret.keeper.key == who.key)

        # A leader or a modifier may go by the same name, but has less to show.
        rows = self._moment.entries.get((who.side, who.name), [Entry(who.name, [])])
        row = max(rows, key=lambda row: len(row.figures))
        return replace(row, figures=[replace(figure, secret=None) for figure in row.figures if is_theirs(figure)])

    def _choice(self, card: Card, question: Question, rolled: bool) -> Choice:
        moment = self._moment
        open_ = [option for option in question.options if not option.locked]
        offers = [Offer(int(option.value), option.label, option.detail, question.rule) for option in open_]
        menu = moment.seating.menus[question.what](self._battle.now, offers)
        theirs = moment.answers.get(question.key)
        overruled = question.quiet and theirs not in (None, self._battle.timeline.last.drafts.get(question.key))
        settled = overruled or rolled or (menu.needs_seal and self._is_sealed(card.who))
        shown = question.quiet and (question.drafted or menu.shows_suggestion)
        name = self._name(question.key, menu.heading, [offer.label for offer in menu.offers], _made(card))
        buttons = [
            Button(
                "" if settled else self._ticket(partial(self._choose, question, offer), name, place),
                offer.label,
                offer.detail,
                offer.rule,
                pressed=shown and offer.value == question.suggestion,
            )
            for place, offer in enumerate(menu.offers)
        ]
        return Choice(name, menu.heading, buttons, overruled, menu.needs_seal)

    def _die(self, card: Card, question: Question) -> Die:
        """It never says how many dice the roll has: a lost advantage would tell the enemy's order."""
        assert question.roll
        roll = question.roll
        terms = [f"{signed(value)} {label}".strip() for label, value in roll.terms]
        rolled = f"{', '.join(map(str, roll.faces))} so far; another " if roll.faces else ""
        detail = " ".join([f"{rolled}d{roll.dice.sides}", *terms])
        face = self._moment.answers.get(question.key, 0)
        ticket = "" if face else self._ticket(partial(self._roll, question), question.key, roll.dice.sides, _made(card))
        heading = question.label[:1].upper() + question.label[1:]
        return Die(ticket, heading, detail, question.rule, roll.dice.sides, face)

    def _is_sealed(self, who: Playable) -> bool:
        return bool(self._moment.answers.get(_seal_of(who)))

    def _seal(self, whose: list[Playable]) -> str:
        names = ", ".join(who.name for who in whose)
        text = f"{self.player} is {'thinking again' if self.sealed else 'ready'}: {names}."
        seals = {_seal_of(who): int(not self.sealed) for who in whose}
        return self._ticket(lambda _: self._battle.hear(text, whose[0].side, seals), seals)

    def _choose(self, question: Question, offer: Offer, _: str) -> None:
        if question.quiet and self._moment.answers.get(question.key) == offer.value:
            return
        what = f", {question.label.rstrip('?')}" if question.quiet else ""
        text = f"{self.player} chose for {question.who.name}{what}: {offer.label.rstrip('.')}."
        self._battle.answer(text, question, offer.value)

    def _roll(self, question: Question, typed: str) -> None:
        assert question.roll
        sides = question.roll.dice.sides
        try:
            (number,) = read_faces(typed)
            face = on_die(number, sides, question.label)
        except ValueError:
            raise Refused(f"Type what one d{sides} shows: a number from 1 to {sides}.") from None
        self._battle.answer(f"{self.player} rolled for {question.who.name}, {question.label}: {face}.", question, face)

    def _do(self, edit: Edit, _: str) -> None:
        self._battle.do(edit)


def _seal_of(who: Playable) -> str:
    return f"{who.key}|seal|0"


def _made(card: Card) -> list[tuple[str, str]]:
    """The choices that whatever is asked next builds on."""
    return [(choice.heading, choice.made) for choice in card.choices]
