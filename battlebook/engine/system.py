"""What a rule system hands to the rest of the kit."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.rulebook import Rulebook
from battlebook.engine.state import Actor, State
from battlebook.engine.wording import Wording

if TYPE_CHECKING:
    from battlebook.engine.edits import Edit
    from battlebook.engine.scenario import Scenario

S = TypeVar("S", bound=State)
Row = dict[str, Any]

ENGINE = Path(__file__).parent
SYSTEMS = ENGINE.parent / "systems"


class Stage(NamedTuple):
    """What one press of the main button plays: the steps until the stage or the round changes."""

    name: str
    action: str  # The button's label.
    rule: str
    hint: str = ""
    exchange: int = 0  # Divides a long stage: a forgotten modifier counts from the start of the latest exchange.
    takes_spare_dice: bool = False  # Whether typed dice that the stage before did not need run on into it.


class Measure(NamedTuple):
    """A sum of whole-number or flag fields that odds report, read at the end of each simulated battle."""

    name: str
    fields: list[tuple[Actor, str]]
    chance: bool = False  # It is 0 or 1, so its mean is a chance.

    @property
    def value(self) -> int:
        return sum(getattr(actor, name) for actor, name in self.fields)


@dataclass(eq=False)
class System(Generic[S]):
    name: str
    scenario: "type[Scenario]"
    state: type[S]
    start: Callable[[Any], S]
    # A rule that plays the smallest part of a battle whose result shows.
    step: Callable[[S], None]
    stage: Callable[[S], Stage]
    wording: Wording
    # The GM's own actions, beside the ones that all systems have.
    edits: "tuple[type[Edit], ...]"
    # Makes the state consistent again after any edit, given the state as it was before.
    settle: Callable[[S, S], None]
    # A forgotten modifier counts from the latest roll of one of these kinds.
    amends: tuple[str, ...]
    outcomes: Callable[[S], list[str]]
    measures: Callable[[S], list[Measure]]
    # What simulations assume, a sentence each.
    tactics: Callable[[S], list[str]]
    # A row for each troop type, unit or character, for history and charts.
    rows: Callable[[S], list[Row]]
    # The system's part of `battlebook play --json`.
    summary: Callable[[S], Row]
    round_word: str = "round"
    # The rolls on which a high face is bad for the side that the roll is made for.
    low_is_lucky: tuple[str, ...] = ()
    # The choices that only complete the one before, so that advice weighs the two as one.
    follow_ups: tuple[str, ...] = ()
    fingerprint: str = field(init=False)

    def __post_init__(self) -> None:
        # Taken on import, so that it describes the rules in memory even if the files are edited later.
        sources = sorted([*ENGINE.glob("*.py"), *(SYSTEMS / self.name).glob("*.py")])
        self.fingerprint = blake2b(b"".join(path.read_bytes() for path in sources), digest_size=8).hexdigest()

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook.read(SYSTEMS / self.name / "rulebook.toml")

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


def system_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(SYSTEMS)])]


def system_named(name: str) -> System[Any]:
    if name not in system_names():
        raise BattlebookError(f"There is no system called '{name}'. {did_you_mean(name, system_names())}")
    system: System[Any] = import_module(f"battlebook.systems.{name}").SYSTEM
    return system
