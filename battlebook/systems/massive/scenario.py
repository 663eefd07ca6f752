"""The keys of a Massive Battle scenario."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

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
from battlebook.engine.picture import embedded
from battlebook.engine.scenario import Scenario, two_sides
from battlebook.engine.state import MAX_STAT
from battlebook.systems.massive.ratings import challenge, fraction
from battlebook.systems.massive.switches import HouseRules

MAX_MORALE = 10
MAX_AREAS = 40


def _pair(typed: Any) -> Any:
    pair = re.split(r"\s*[,x×]\s*|\s+", typed.strip("[]() ")) if isinstance(typed, str) else typed
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise ValueError("should be two numbers of feet, such as [200, 450]")
    return pair


Feet = Annotated[float, Field(ge=-MAX_STAT, le=MAX_STAT), Whole]
Point = Annotated[tuple[Feet, Feet], BeforeValidator(_pair)]
Challenge = Annotated[str, BeforeValidator(challenge)]
Mode = Annotated[Literal["fly", "swim", "climb", "burrow"], Keyword]
Applies = Annotated[Literal["both", "melee", "ranged"], Keyword]
Kind = Literal["open", "hill", "woods", "marsh", "rubble", "water", "cliff", "wall"]


class Creature(Model):
    name: Name
    count: Count = 1
    cr: Challenge
    speed: Annotated[int, Field(ge=0, le=MAX_STAT // 10), Whole] = 30  # As in its stat block.
    range: Positive | None = None  # None: it has no ranged attack.
    melee: bool = True
    modes: list[Mode] = []


class Circumstance(Model):
    name: Name
    applies: Applies = "both"


class Unit(Model):
    name: Name
    commander: Name | None = None
    leader: Stat = 0
    morale: Annotated[int, Field(ge=-MAX_MORALE, le=MAX_MORALE), Whole] = 0
    at: Annotated[Point | None, Field(title="At (east, south)")] = None
    order: Annotated[Literal["charge", "retreat", "rally", "hold", "attack", "march"] | None, Keyword] = None
    size: Count | None = None
    melee: Amount | None = None
    ranged: Amount | None = None
    range: Positive | None = None
    speed: Amount | None = None  # Feet a round.
    modes: list[Mode] = []
    creatures: Annotated[list[Creature], Field(max_length=MAX_LIST), Unique] = []
    circumstances: Annotated[list[Circumstance], Field(max_length=MAX_LIST), Unique] = []
    reported: Name | None = None  # How many the players believe that there are.

    @model_validator(mode="after")
    def _typed_or_built(self) -> Self:
        if self.creatures:
            for key in ("size", "melee", "ranged", "range", "speed", "modes"):
                if getattr(self, key) not in (None, []):
                    raise problem(f"{self.name} is built from creatures, which give its '{key}'; leave that out", key)
        elif self.size is None:
            raise problem(f"{self.name} needs either 'creatures', or 'size' and its ratings")
        elif (self.ranged is None) != (self.range is None):
            raise problem(f"{self.name} needs both 'ranged' (a rating) and 'range' (in feet), or neither")
        return self


class Side(Model):
    name: Name
    units: Annotated[list[Unit], Field(min_length=1, max_length=MAX_LIST), Unique]


class Area(Model):
    """Its kind gives its look, and whichever of `going`, `open_to` and `grants` are left out."""

    name: Name
    kind: Annotated[Kind, Keyword] = "open"
    at: Annotated[Point, Field(title="Centre (east, south)")]
    size: Annotated[tuple[Positive, Positive], BeforeValidator(_pair), Field(title="Size (wide, high)")]
    shape: Annotated[Literal["box", "oval"], Keyword] = "box"
    angle: Annotated[float, Field(ge=-360, le=360), Whole] = 0
    going: Annotated[Literal["normal", "double", "blocked"] | None, Keyword] = None
    open_to: list[Mode] | None = None
    grants: Annotated[list[Circumstance], Field(max_length=10), Unique] | None = None


class Map(Model):
    width: Positive
    height: Positive
    image: Annotated[str, AfterValidator(embedded)] | None = None


class MassiveScenario(Scenario):
    house_rules: HouseRules = Field(default_factory=HouseRules)
    reach: Positive = 50
    rating_table: dict[Challenge, Annotated[str, BeforeValidator(fraction)]] = {}
    map: Map | None = None
    terrain: Annotated[list[Area], Field(max_length=MAX_AREAS), Unique] = []
    sides: Annotated[list[Side], AfterValidator(two_sides)]

    @model_validator(mode="after")
    def _on_the_map(self) -> Self:
        for number, side in enumerate(self.sides):
            for index, unit in enumerate(side.units):
                if (
                    self.map
                    and unit.at
                    and not (0 <= unit.at[0] <= self.map.width and 0 <= unit.at[1] <= self.map.height)
                ):
                    message = f"{unit.name} is off the map, which is {self.map.width:,} by {self.map.height:,} ft"
                    raise problem(message, "sides", number, "units", index, "at")
        return self
