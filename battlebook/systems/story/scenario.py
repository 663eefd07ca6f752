"""The keys of a Story scenario."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from battlebook.engine.errors import did_you_mean
from battlebook.engine.model import (
    MAX_LIST,
    Amount,
    Keyword,
    Model,
    Name,
    Positive,
    Stat,
    Unique,
    Whole,
    keyword,
    problem,
)
from battlebook.engine.notation import parse
from battlebook.engine.scenario import Scenario
from battlebook.engine.state import MAX_STAT

MAX_PHASES = MAX_FOES = MAX_COMBAT_ROUNDS = 100
MAX_SCOUTS = 2
REST, HEALING = "Rest", "Healing Others"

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


class HouseRules(Model):
    fatigue_bonus: Annotated[Literal["new_shortfall", "whole_deficit", "per_five"], Keyword] = "new_shortfall"
    first_phase: Annotated[Literal["first_and_menu", "first_only"], Keyword] = "first_and_menu"
    menu: Annotated[Literal["blind", "open"], Keyword] = "blind"
    limits_spent_on: Annotated[Literal["success", "attempt"], Keyword] = "success"


class Risk(Model):
    fail: Share
    die: Share

    @model_validator(mode="after")
    def _within_certainty(self) -> Self:
        if round(self.fail + self.die, 12) > 1:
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
        usual, typed = cls.model_fields[str(info.field_name)].default, set(map(keyword, given))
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


class Character(Fighter):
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

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.current_hit_points or 0) > (self.hit_points or 0):
            raise problem("'current_hit_points' needs 'hit_points' of at least as many", "current_hit_points")
        if self.exposed_armor_class is not None and self.armor_class is None:
            raise problem("'exposed_armor_class' needs 'armor_class'", "exposed_armor_class")
        return self


USUAL_FOES = [Foe(name="Normal"), Foe(name="Skilled", attack=4, damage="1d12", armor_class=12, hit_points=32)]


def _worst_first(outcomes: list[Outcome]) -> list[Outcome]:
    seen: dict[tuple[int | None, int], str] = {}
    for index, outcome in enumerate(outcomes):
        if outcome.name.casefold() == "undecided":
            raise problem("an outcome cannot be called 'undecided'", index, "name")
        band = outcome.at, outcome.min_encounters if outcome.at is not None else 0
        if band in seen:
            raise problem(f"{outcome.name} needs an 'at' of its own, to tell it from {seen[band]}", index)
        seen[band] = outcome.name
    return sorted(outcomes, key=lambda each: (each.at is not None, each.at or 0, each.min_encounters))


def _known(name: str | None, known: dict[str, str], kind: str, *at: str | int) -> None:
    if name is not None and name.casefold() not in known:
        raise problem(f"there is no {kind} called '{name}'. {did_you_mean(name, known.values())}", *at)


def _names(names: Iterable[str]) -> dict[str, str]:
    return {name.casefold(): name for name in names}


class StoryScenario(Scenario):
    house_rules: HouseRules = Field(default_factory=HouseRules)
    phases: Annotated[int, Field(ge=1, le=MAX_PHASES), Whole]
    battle_factor: DiceText = "0"
    reported_battle_factor: Name | None = None  # What the players believe it to be.
    outcomes: Annotated[list[Outcome], Field(min_length=1, max_length=20), Unique, AfterValidator(_worst_first)]
    foregone: Name | None = None
    min_offensive: Amount = 0
    kill_points: Amount = 0
    risk: Risks = Field(default_factory=Risks)
    foes: Annotated[list[Foe], Field(min_length=1, max_length=MAX_LIST), Unique] = USUAL_FOES
    encounters: Annotated[list[Encounter], Field(min_length=1, max_length=MAX_LIST), Unique]
    missions: Annotated[list[Mission], Field(max_length=MAX_LIST), Unique] = []
    npc_runners: bool = True
    honours: Annotated[list[Honour], Field(max_length=MAX_LIST), Unique] = []
    coin: Name = "silver crowns"
    berserk_booty: Amount = 0
    superiority_award: Amount = 1
    party: Annotated[list[Character], Field(min_length=1, max_length=MAX_LIST), Unique]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        foes, missions, party, outcomes = (
            _names(each.name for each in items) for items in (self.foes, self.missions, self.party, self.outcomes)
        )
        titles = _names([REST, HEALING, *(each.title for each in self.encounters)])
        _known(self.foregone, outcomes, "outcome", "foregone")
        for index, encounter in enumerate(self.encounters):
            _known(encounter.foe, foes, "foe", "encounters", index, "foe")
            _known(encounter.replaced_by, foes, "foe", "encounters", index, "replaced_by")
        for index, character in enumerate(self.party):
            _known(character.runner, party, "character", "party", index, "runner")
            for at, title in enumerate(character.plan):
                _known(title, titles, "encounter", "party", index, "plan", at)
            for at, name in enumerate(character.missions):
                _known(name, missions, "mission", "party", index, "missions", at)
        return self

    @model_validator(mode="after")
    def _scouting_is_possible(self) -> Self:
        taken: set[str] = set()
        scouts = [(index, character) for index, character in enumerate(self.party) if character.missions]
        if len(scouts) > MAX_SCOUTS:
            raise problem(f"at most {MAX_SCOUTS} characters may scout", "party", scouts[MAX_SCOUTS][0], "missions")
        for index, scout in scouts:
            if (scout.runner or "").casefold() == scout.name.casefold():
                raise problem("a scout cannot be their own runner", "party", index, "runner")
            if twice := [name for name in scout.missions if name.casefold() in taken]:
                raise problem(f"'{twice[0]}' already has a scout", "party", index, "missions")
            taken |= _names(scout.missions).keys()
        return self

    def warnings(self) -> list[str]:
        notes, lowest = [], self.outcomes[0]
        if lowest.at is not None or lowest.min_encounters:
            notes.append(f"{lowest.name} is the lowest outcome, so it also applies when its own conditions are unmet.")
        if self.house_rules.first_phase == "first_only" and not any(each.first for each in self.encounters):
            notes.append("No encounter is marked 'first', so everyone rests in phase 1.")
        for each in self.party:
            if 0 < len(each.lacks) < 4:
                notes.append(f"{each.name} has no {' or '.join(each.lacks)}, so chance stands in for quick combat.")
            if each.plan and len(each.plan) != self.phases:
                notes.append(f"{each.name}'s plan covers {len(each.plan)} of {self.phases} phases.")
        return notes
