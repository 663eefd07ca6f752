"""The keys of a Massive Battle scenario."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    model_serializer,
    model_validator,
)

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
    keyword,
    problem,
)
from battlebook.engine.picture import embedded
from battlebook.engine.scenario import two_sides
from battlebook.engine.state import MAX_STAT
from battlebook.systems.massive.bestiary import bestiary_for
from battlebook.systems.massive.outlines import enclosed
from battlebook.systems.massive.ratings import challenge, fraction
from battlebook.systems.massive.switches import HouseRules

MAX_MORALE = 10
MAX_AREAS = 40
MAX_POINTS = 40  # In one path or outline.
MAX_POWERS = 10


def _pair(typed: Any) -> Any:
    pair = re.split(r"\s*[,x×]\s*|\s+", typed.strip("[]() ")) if isinstance(typed, str) else typed
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise ValueError("should be two numbers of feet, such as [200, 450]")
    return pair


Feet = Annotated[float, Field(ge=-MAX_STAT, le=MAX_STAT), Whole]
Point = Annotated[tuple[Feet, Feet], BeforeValidator(_pair)]
Size = Annotated[tuple[Positive, Positive], BeforeValidator(_pair)]
Points = Annotated[list[Point], Field(max_length=MAX_POINTS)]
MoraleChange = Annotated[int, Field(ge=-2 * MAX_MORALE, le=2 * MAX_MORALE), Whole]
Challenge = Annotated[str, BeforeValidator(challenge)]
Mode = Annotated[Literal["fly", "swim", "climb", "burrow"], Keyword]
Applies = Annotated[Literal["both", "melee", "ranged"], Keyword]
Kind = Literal["open", "hill", "woods", "marsh", "rubble", "water", "cliff", "wall"]


class Creature(Model):
    """With neither a CR nor a level, it has the bestiary's figures, except for those that are typed."""

    name: Name
    count: Count = 1
    cr: Challenge | None = None
    level: Annotated[int, Field(ge=1, le=20), Whole] | None = None  # For a player character, in place of `cr`.
    speed: Annotated[int, Field(ge=0, le=MAX_STAT // 10), Whole] = 30  # As in its stat block.
    range: Amount | None = None  # With none, or 0, it has no ranged attack.
    melee: bool = True
    modes: list[Mode] = []

    @model_validator(mode="after")
    def _monster_or_character(self, info: ValidationInfo) -> Self:
        needs = "needs either a 'cr' or, for a player character, a 'level'"
        if self.cr and self.level:
            raise problem(f"{self.name} {needs}")
        if self.cr or self.level:
            return self
        bestiary = bestiary_for((info.context or {}).get("folder"))
        if not (kind := bestiary.find(self.name)):
            near = " or ".join(f"'{name}'" for name in bestiary.nearest(self.name))
            advice = f"Did you mean {near}? If not, it" if near else "It"
            raise problem(f"{self.name} is not in the bestiary. {advice} {needs}")
        vars(self).update({key: value for key, value in kind.figures.items() if key not in self.model_fields_set})
        return self

    @model_serializer(mode="wrap")
    def _as_typed(self, usual: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """A scenario's file leaves out what its name gives. A save keeps everything."""
        if info.exclude_defaults and not self.model_fields_set & {"cr", "level"}:
            return self.model_dump(mode=info.mode, exclude_unset=True)
        return usual(self)

    @property
    def counts_as(self) -> str:
        """Its CR. A character's is half their level, rounded down."""
        if self.level is None:
            return str(self.cr)
        return "1/2" if self.level == 1 else str(self.level // 2)


class Circumstance(Model):
    name: Name
    applies: Applies = "both"


class Power(Model):
    """A prepared effect. One that takes something away is aimed at enemies, and any other at friends."""

    name: Name
    rating: Annotated[Stat, Field(title="Change to ratings")] = 0
    morale: Annotated[MoraleChange, Field(title="Change to Morale")] = 0
    range: Amount = 0  # It always reaches as far as contact.
    targets: Annotated[int, Field(ge=1, le=MAX_LIST, title="Units struck"), Whole] = 1
    uses: Amount = 1

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.rating and not self.morale:
            raise problem(f"{self.name} does nothing: give it a 'rating' or a 'morale' to add, such as -3")
        return self


class Company(Model):
    """A unit's own keys, whether it is in the scenario or joins at the table."""

    name: Name
    player: Name | None = None
    commander: Name | None = None
    leader: Stat = 0
    morale: Annotated[int, Field(ge=-MAX_MORALE, le=MAX_MORALE), Whole] = 0
    at: Annotated[Point | None, Field(title="At (east, south)")] = None
    order: Annotated[Literal["charge", "retreat", "rally", "hold", "attack", "march"] | None, Keyword] = None
    size: Annotated[Count | None, Field(title="Headcount")] = None
    melee: Amount | None = None
    ranged: Amount | None = None
    range: Annotated[Positive | None, Field(title="Range (ft)")] = None
    speed: Annotated[Amount | None, Field(title="Feet a round")] = None
    modes: list[Mode] = []
    creatures: Annotated[list[Creature], Field(max_length=MAX_LIST), Unique] = []
    circumstances: Annotated[list[Circumstance], Field(max_length=MAX_LIST), Unique] = []
    reported: Name | None = None  # How many the players believe that there are.
    hidden: bool = False
    powers: Annotated[list[Power], Field(max_length=MAX_POWERS), Unique] = []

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


class Unit(Arriving, Company):
    @model_validator(mode="before")
    @classmethod
    def _of_one_kind(cls, data: Any) -> Any:
        """`{name: Goblins, count: 600}` is short for a unit of 600 goblins."""
        keys = {keyword(key): value for key, value in data.items()} if isinstance(data, dict) else {}
        if not {"name", "count"} <= keys.keys() or keys.keys() & {"creatures", "size", "melee", "ranged"}:
            return data
        creature = {key: value for key, value in keys.items() if key in Creature.model_fields}
        others = {key: value for key, value in data.items() if keyword(key) not in creature}
        return {"name": keys["name"], "creatures": [creature]} | others


class Side(Model):
    name: Name
    units: Annotated[list[Unit], Field(min_length=1, max_length=MAX_LIST), Unique]


class Area(Model):
    """Its kind gives its look, and whichever of `going`, `open_to`, `grants` and `cover` are left out."""

    name: Name
    kind: Annotated[Kind, Keyword] = "open"
    at: Annotated[Point | None, Field(title="Centre (east, south)")] = None
    size: Annotated[Size | None, Field(title="Size in feet (wide, high)")] = None
    shape: Annotated[Literal["box", "oval"], Keyword] = "box"
    angle: Annotated[float, Field(ge=-360, le=360), Whole] = 0
    going: Annotated[Literal["normal", "double", "blocked"] | None, Keyword, Field(title="Units cross it")] = None
    open_to: list[Mode] | None = None
    grants: Annotated[list[Circumstance], Field(max_length=10), Unique] | None = None
    cover: Amount | None = None
    path: Points = []  # The middle line of a wall, river or road.
    width: Annotated[Positive | None, Field(title="Width of a path")] = None
    points: Points = []  # The corners of any outline.

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        shapes = [given for given in (self.at or self.size, self.path, self.points) if given]
        if len(shapes) != 1 or (self.at is None) != (self.size is None):
            raise problem(f"{self.name} needs just one of these: 'at' and 'size', 'path' and 'width', or 'points'")
        if bool(self.path) != bool(self.width):
            raise problem(f"{self.name} needs both 'path' and 'width' (in feet), or neither")
        if not self.at and (self.angle or self.shape != "box"):
            raise problem(f"{self.name} takes its form from its points, so leave out 'shape' and 'angle'")
        if self.path and len(set(self.path)) < 2:
            raise problem(f"the path of {self.name} needs at least two different points", "path")
        if self.points and not enclosed(self.points):
            raise problem(f"the points of {self.name} enclose nothing: list three or more corners in order", "points")
        return self


class Map(Model):
    width: Positive
    height: Positive
    image: Annotated[str, AfterValidator(embedded)] | None = None


class MassiveScenario(EventfulScenario):
    house_rules: HouseRules = Field(default_factory=HouseRules)
    reach: Positive = 50
    rating_table: dict[Challenge, Annotated[str, BeforeValidator(fraction)]] = {}
    map: Map | None = None
    terrain: Annotated[list[Area], Field(max_length=MAX_AREAS), Unique] = []
    sides: Annotated[list[Side], AfterValidator(two_sides)]

    def start(self) -> Any:
        battle: Any = super().start()
        battle.survey()  # It has its events only now.
        return battle

    @model_validator(mode="after")
    def _only_enemies_hide(self) -> Self:
        for index, unit in enumerate(self.sides[0].units):
            if unit.hidden:
                message = f"{unit.name} is the players' own, and only an enemy unit can be hidden from them"
                raise problem(message, "sides", 0, "units", index, "hidden")
        return self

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
