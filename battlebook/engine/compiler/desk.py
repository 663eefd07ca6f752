"""What the commander's search works on. It is packed outside the state, so that copying a state leaves it alone."""

from dataclasses import dataclass, field

from battlebook.engine.command import MOST_OFFERS, Offers


@dataclass
class Decision:
    who: int = 0  # The salts of the actor's key and of the choice's name.
    what: int = 0
    serial: int = 0
    usual: int = 0  # The doctrine's option.
    value: int = 0


@dataclass(kw_only=True)
class Desk:
    side: int
    trials: int  # The most for one option.
    last_round: int
    prizes: list[int]  # What each outcome is worth, and last an undecided battle.
    only_now: bool  # It settles the choices that are open, and plays nothing.
    answers: list[Decision]  # Those of this round.
    departures: list[Decision]  # Those of the whole battle that differ from the doctrine's.
    scores: list[int]  # For each option, what each of its trials was worth.
    offers: Offers = field(default_factory=lambda: Offers([0] * MOST_OFFERS))
    tried: list[int] = field(default_factory=lambda: [0] * MOST_OFFERS)
    answered: int = 0
    departed: int = 0
    round: int = -1
    luck: int = 0
    looking: bool = False  # For a choice that has no answer yet. One that is found is the answer after the last.
    found: bool = False
    in_trial: bool = False
    stop: bool = False  # Set from outside, to give up.
