"""The keys of a Cinematic scenario."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from battlebook.engine.events.entries import Arriving
from battlebook.engine.events.setup import EventfulScenario
from battlebook.engine.model import (
    MAX_LIST,
    Amount,
    Count,
    Keyword,
    Model,
    Name,
    Positive,
    Stat,
    Unique,
    Whole,
    problem,
)
from battlebook.engine.scenario import two_sides
from battlebook.systems.cinematic.switches import HouseRules


class Leader(Model):
    name: Name = "Leader"
    intelligence: Stat | None = None
    influence: Stat | None = None
    brains: Stat | None = None
    willpower: Stat
    drama_points: Amount = 0

    @model_validator(mode="after")
    def _one_way_to_command(self) -> Self:
        given = self.intelligence is not None, self.influence is not None, self.brains is not None
        if given not in ((True, True, False), (False, False, True)):
            raise problem("a leader has either 'intelligence' and 'influence', or 'brains'")
        return self


class Recruits(Model):
    name: Name
    count: Count
    constitution: Stat
    reported: Name | None = None  # How many the players believe that there are.


class Troop(Arriving, Recruits):
    pass


class Modifier(Model):
    name: Name
    value: Stat
    once: bool = False
    round: Positive | None = None


class Champion(Model):
    """What it takes to join a battle as a hero."""

    name: Name
    player: Name | None = None
    melee: Stat = 0
    ranged: Stat = 0
    life_points: Positive
    wounds: Amount = 0  # Life Points lost before the battle.
    armor: Amount = 0
    drama_points: Amount = 0
    stance: Annotated[Literal["out", "melee", "ranged"], Keyword] = "out"

    @model_validator(mode="after")
    def _skill_for_stance(self) -> Self:
        if self.stance != "out" and self.stance not in self.model_fields_set:
            raise problem(f"{self.name}'s stance is {self.stance}, but '{self.stance}' is missing", "stance")
        return self


class Hero(Arriving, Champion):
    pass


class Weapon(Model):
    name: Name = "Weapon"
    damage: Amount
    multiplier: Annotated[int, Field(ge=1, le=100), Whole] = 1


class Weapons(Model):
    melee: Weapon | None = None
    ranged: Weapon | None = None


class Side(Model):
    name: Name
    leader: Leader
    troops: Annotated[list[Troop], Field(min_length=1, max_length=MAX_LIST), Unique]
    modifiers: Annotated[list[Modifier], Field(max_length=MAX_LIST), Unique] = []
    heroes: Annotated[list[Hero], Field(max_length=MAX_LIST), Unique] = []
    weapons: Weapons = Field(default_factory=Weapons)
    fearless: bool = False
    when_broken: Annotated[Literal["retreat", "fight_on"], Keyword] = "retreat"
    drama: Annotated[Literal["save", "heroic_feat", "recover"], Keyword] = "save"


class CinematicScenario(EventfulScenario):
    house_rules: HouseRules = Field(default_factory=HouseRules)
    sides: Annotated[list[Side], AfterValidator(two_sides)]
