"""The entries of a Story scenario's lists: characters, encounters, foes, missions and outcomes."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from battlebook.engine.events.entries import Arriving
from battlebook.engine.model import MAX_LIST, Amount, Keyword, Model, Name, Positive, Stat, Whole, keyword, problem
from battlebook.engine.notation import parse
from battlebook.engine.state import MAX_STAT

MAX_PHASES = MAX_FOES = MAX_COMBAT_ROUNDS = 100
MAX_SCOUTS = 2
REST = "Rest"
HEALING = "Healing Others"

CheckName = Literal[
    "stealth", "perception", "intelligence", "reason", "conviction", "persuade", "medical_aid", "charisma", "athletics"
]
Grade = Literal[
    "total_loss",
    "complete_loss",
    "partial_loss",
    "strategic_loss",
    "strategic_victory",
    "partial_win",
    "complete_win",
    "total_win",
]


def rollable(text: str) -> str:
    expression = parse(text)
    if any(1 < pool.keep < pool.number for pool in expression.pools):
        raise ValueError(f"'{text}' keeps several dice; here a roll adds them all, or keeps one")
    if max(expression.highest, -expression.lowest) > MAX_STAT:
        raise ValueError(f"'{text}' could come to more than {MAX_STAT:,}")
    return text


def _share(typed: Any) -> Any:
    """Reads `15%` as 0.15."""
    if isinstance(typed, str) and typed.strip().endswith("%"):
        return typed.strip(" %") + "e-2"
    return typed


DiceText = Annotated[str, AfterValidator(rollable)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]
Few = Annotated[int, Field(ge=0, le=MAX_FOES), Whole]
Round = Annotated[int, Field(ge=1, le=MAX_COMBAT_ROUNDS), Whole]
Rounds = Annotated[list[Round], Field(max_length=MAX_FOES)]
Texts = Annotated[list[Name], Field(max_length=MAX_LIST)]


def past_certainty(fail: float, die: float) -> bool:
    return round(fail + die, 12) > 1


class Risk(Model):
    fail: Share
    die: Share

    @model_validator(mode="after")
    def _within_certainty(self) -> Self:
        if past_certainty(self.fail, self.die):
            raise problem("'fail' and 'die' add up to more than 1")
        return self


class Risks(Model):
    simple: Risk = Risk(fail=0.02, die=0)
    easy: Risk = Risk(fail=0.04, die=0.01)
    average: Risk = Risk(fail=0.08, die=0.02)
    problematic: Risk = Risk(fail=0.15, die=0.05)
    difficult: Risk = Risk(fail=0.2, die=0.1)
    formidable: Risk = Risk(fail=0.25, die=0.15)

    @field_validator("*", mode="before")
    @classmethod
    def _usual_unless_given(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, dict):
            return given
        usual = cls.model_fields[str(info.field_name)].default
        typed = set(map(keyword, given))
        return {key: value for key, value in usual if key not in typed} | given


class Outcome(Model):
    name: Name
    at: Stat | None = None
    min_encounters: Amount = 0
    level: Annotated[Grade | None, Keyword] = None
    description: str = ""
    experience: str = ""
    money: DiceText = "0"
    fame: Stat = 0
    rewards: Texts = []

    @property
    def grade(self) -> str:
        """Which of the eight general levels it is, if any."""
        return self.level or (keyword(self.name) if keyword(self.name) in get_args(Grade) else "")


class Honour(Model):
    name: Name
    at: Stat
    money: Amount = 0
    fame: Stat = 0
    rewards: Texts = []


class Foe(Model):
    name: Name
    attack: Stat = 2
    damage: DiceText = "1d8"
    armor_class: Amount = 11
    hit_points: Positive = 11
    outmatches: bool = False


class Encounter(Model):
    title: Name
    points: Positive
    rounds: Round = 3
    limit: Positive | None = None
    first: bool = False
    description: str = ""
    foes: Few = 1
    foe: Name | None = None
    replaced_by: Name | None = None
    arrivals: Rounds = []
    exposed: Rounds = []
    opportunity: Rounds = []
    return_fire: Rounds = []
    exposed_attack: Stat | None = None
    ambush: Few = 0
    press: Few = 0
    guarded: bool = False
    defend_only: bool = False
    offensive: bool | None = None
    check: Annotated[CheckName | None, Keyword] = None
    booty_percent: Annotated[int, Field(ge=0, le=100), Whole] = 0
    booty_value: Amount = 0

    @property
    def name(self) -> str:
        return self.title

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if keyword(self.title) in (keyword(REST), keyword(HEALING)):
            raise problem(f"'{self.title}' is part of every battle, so it is not listed as an encounter", "title")
        for key in ("arrivals", "exposed", "opportunity", "return_fire"):
            if (last := max(getattr(self, key), default=0)) > self.rounds:
                raise problem(f"'{key}' names round {last}, but {self.title} ends with round {self.rounds}", key)
        return self


class Mission(Model):
    name: Name
    danger: Annotated[int, Field(ge=0, le=20), Whole] = 0
    check: Annotated[CheckName, Keyword] = "perception"
    reveals: Annotated[Literal["battle_factor", "foes", "plan", "offensive", "thresholds"] | None, Keyword] = None
    party_points: Stat = 0
    description: str = ""
    secret: str = ""


class Checks(Model):
    stealth: Stat = 0
    perception: Stat = 0
    intelligence: Stat = 0
    reason: Stat = 0
    conviction: Stat = 0
    persuade: Stat = 0
    medical_aid: Stat = 0
    charisma: Stat = 0
    athletics: Stat = 0


class Fighter(Model):
    """What it takes to join a battle."""

    name: Name
    constitution: Positive
    hit_points: Positive | None = None
    armor_class: Amount | None = None
    attack: Stat | None = None
    damage: DiceText | None = None

    @property
    def lacks(self) -> list[str]:
        """The keys that quick combat still needs."""
        return [key for key in ("hit_points", "armor_class", "attack", "damage") if getattr(self, key) is None]


class Character(Arriving, Fighter):
    player: Name | None = None
    exposed_armor_class: Amount | None = None
    charisma: Amount = 10
    checks: Checks = Field(default_factory=Checks)
    danger_sense: bool = False
    berserk: bool = False
    bandages: bool = False
    salve: bool = False
    healer: bool = False
    healing: DiceText = "2d4+2"
    plan: Annotated[list[Name], Field(max_length=MAX_PHASES)] = []
    missions: Texts = []
    runner: Name | None = None
    # What they bring from earlier battles.
    current_hit_points: Positive | None = None
    wounds: list[str] = []
    superiority_points: Amount = 0
    money: Stat = 0
    fame: Stat = 0
    rewards: list[str] = []

    @property
    def comes_late(self) -> bool:
        return self.arrives not in (None, 1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.comes_late and self.missions:
            raise problem(f"{self.name} arrives after the scouting is over", "missions")
        if (self.current_hit_points or 0) > (self.hit_points or 0):
            raise problem("'current_hit_points' needs 'hit_points' of at least as many", "current_hit_points")
        if self.exposed_armor_class is not None and self.armor_class is None:
            raise problem("'exposed_armor_class' needs 'armor_class'", "exposed_armor_class")
        return self
