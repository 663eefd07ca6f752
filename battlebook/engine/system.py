"""What a rule system hands to the rest of the kit, and the list of systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from battlebook.engine.command import Command
from battlebook.engine.edits import Edit
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.model import Model, keyword
from battlebook.engine.players import AllowList
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.seating import Seating
from battlebook.engine.state import Actor, State
from battlebook.engine.switches import switches
from battlebook.engine.wording import Wording

Row = dict[str, Any]
Chosen = Mapping[tuple[str, str], int]  # The choices that are settled but not yet played, by actor's key and name.


class Stage(NamedTuple):
    """What one press of the main button plays: the steps until the stage or the round changes."""

    name: str
    action: str  # The button's label.
    rule: str
    hint: str = ""
    exchange: int = 0  # Divides a long stage: a forgotten modifier counts from the start of the latest exchange.
    takes_spare_dice: bool = False  # Whether typed dice that the stage before did not need run on into it.
    automatic: bool = False  # Nothing is to be decided, so it plays by itself until it needs a die.


class Way(NamedTuple):
    """One way in which an outcome can come about."""

    outcome: str
    name: str


class Measure(NamedTuple):
    """A sum of whole-number or flag fields that odds report, read at the end of each simulated battle."""

    name: str
    fields: list[tuple[Actor, str]]
    chance: bool = False  # It is 0 or 1, so its mean is a chance.
    way: Way | None = None  # It is 1 if the battle ended in that way.

    @property
    def value(self) -> int:
        return sum(getattr(actor, name) for actor, name in self.fields)


class Campaign(NamedTuple):
    """What one battle hands on to the next."""

    # Given the old scenario, its last state, the next scenario as data, the share who recover, and whether to carry
    # the enemy too. It changes the data, and returns a line for each thing carried over.
    carry: Callable[[Any, Any, Row, Fraction, bool], list[str]]
    recovery: str  # What the share who recover is called.
    recovered: float  # Its usual value.


@dataclass(frozen=True)
class Screen:
    """A system's own widgets. Whatever is left out has a plain default."""

    # From a battle to the middle of the table screen: one widget, or several by name.
    board: Callable[[Any], Any] | None = None
    # Fits its own parts to one another, given a `TableScreen` or any other widget that holds them.
    arrange: Callable[[Any], None] = lambda screen: None
    # The choices that each kind of part shows, so that the main button's bar need not.
    choices: Mapping[type, frozenset[str]] = field(default_factory=dict)
    roster: str = "widgets/roster.html"
    # From a state to what `ModifierSliders` moves, with its template and the edit that its form makes for a side.
    modifiers: Callable[[Any], Sequence[Any]] | None = None
    sliders: str = "widgets/modifiers.html"
    new_modifier: Callable[[str, Row], Edit] | None = None
    vocabulary: Mapping[str, object] = field(default_factory=dict)  # What its templates may use.
    parts: tuple[type, ...] = ()  # To be had from `battlebook.widgets`.
    draft_map: Callable[..., Any] | None = None  # For the builder.
    draft_aid: Callable[..., Any] | None = None  # Its own help in the builder's form: a subclass of `Aid`.


@dataclass(eq=False, kw_only=True)
class System[S: State]:
    name: str
    rulebook: Rulebook
    scenario: type[Model]  # A subclass of `Scenario`.
    state: type[S]
    start: Callable[[Any], S]
    # A rule that plays the smallest part of a battle whose result shows. It makes one check at most.
    step: Callable[[S], None]
    stage: Callable[[S], Stage]
    wording: Wording
    # The sides' names, the players' first. With two, the outcomes are a win for each, and then a draw.
    sides: Callable[[S], list[str]]
    # With one side, the outcomes from worst to best.
    grades: Callable[[S], list[str]] | None = None
    # A row for each troop type, unit or character, for history and charts.
    rows: Callable[[S], list[Row]]

    # The GM's own actions, beside the ones that all systems have.
    edits: tuple[type[Edit], ...] = ()
    # Makes the state consistent again after any edit, given the state as it was before.
    settle: Callable[[S, S], None] = lambda state, was: None
    # A forgotten modifier counts from the latest roll of one of these kinds.
    amends: tuple[str, ...] = ()
    # The numbers that a GM's own rule can change, beside each check's total, with the case that it is given.
    rulings: Mapping[str, type] = field(default_factory=dict)
    measures: Callable[[S], list[Measure]] = lambda state: []
    # What simulations assume, a sentence each.
    tactics: Callable[[S, Chosen], list[str]] = lambda state, chosen: ["Every choice is the suggested one."]
    # What is allowed at the start of a battle, but may not be meant.
    warnings: Callable[[S], list[str]] = lambda state: []
    # The system's part of `battlebook play --json`.
    summary: Callable[[S], Row] = lambda state: {}
    players: AllowList = field(default_factory=AllowList)
    seating: Seating = field(default_factory=Seating)
    campaign: Campaign | None = None
    command: Command | None = None
    round_word: str = "round"
    # The rolls on which a high face is bad for the side that the roll is made for.
    low_is_lucky: tuple[str, ...] = ()
    # The choices that only complete the one before, so that advice weighs the two as one.
    follow_ups: tuple[str, ...] = ()

    # Where its sources are, if it is a package. Then its compiled rules are kept between runs.
    folder: Path | None = None
    # These are functions so that widgets, charts and lessons are loaded only when they are wanted.
    screen: Callable[[], Screen] = Screen
    plots: Callable[[], Sequence[Any]] = tuple
    lesson: Callable[[], Any] | None = None

    def __post_init__(self) -> None:
        # Taken on import, so that it describes the rules in memory even if the files are edited later.
        sources = sorted([*Path(__file__).parent.rglob("*.py"), *(self.folder.glob("*.py") if self.folder else [])])
        self.fingerprint = blake2b(b"".join(path.read_bytes() for path in sources), digest_size=8).hexdigest()
        rules = dict(self.rulebook.rules)
        kind: type = self.state
        for switch in switches(kind).values():
            rule = rules[switch.rule]
            rules[switch.rule] = replace(rule, house_rules=rule.house_rules | {switch.key: switch.text})
        self.rulebook = replace(self.rulebook, rules=rules)

    @property
    def two_sided(self) -> bool:
        return self.grades is None

    def outcomes(self, state: S) -> list[str]:
        return self.grades(state) if self.grades else [*self.sides(state), "draw"]

    @cached_property
    def asks(self) -> list[str]:
        return list(self.wording.rolls | self.wording.choices)

    @cached_property
    def _adapter(self) -> TypeAdapter[S]:
        return TypeAdapter(self.state)

    def round_name(self, number: int) -> str:
        return f"{self.round_word.title()} {number}" if number else "Before the battle"

    def snapshot(self, state: S) -> Row:
        """The state as JSON-ready data."""
        data: Row = self._adapter.dump_python(state, mode="json")
        return data

    def restore(self, snapshot: Row) -> S:
        return self._adapter.validate_python(snapshot)


_systems: dict[str, System[Any]] = {}
_by_state: dict[type, System[Any]] = {}  # Also those that have been replaced, whose battles may still be open.


def register[S: State](system: System[S]) -> System[S]:
    """Makes a system known to scenarios, saves and screens. It replaces an earlier one of its name."""
    if system.name != keyword(system.name):
        raise BattlebookError(f"A system's name is in small letters, with no spaces: try '{keyword(system.name)}'.")
    _systems[system.name] = _by_state[system.state] = system
    return system


def system_names() -> list[str]:
    return list(_systems)


def system_named(name: str) -> System[Any]:
    if name not in _systems:
        raise BattlebookError(f"There is no system called '{name}'. {did_you_mean(name, _systems)}")
    return _systems[name]


def system_of(state: State) -> System[Any]:
    return _by_state[type(state)]
