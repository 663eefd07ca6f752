"""Turns a scenario into a battle: ratings from creatures, terrain from its kind, units onto the field."""

import math
from fractions import Fraction
from typing import Any

from battlebook.engine.state import key_of
from battlebook.systems.massive import outlines, walls
from battlebook.systems.massive import scenario as spec
from battlebook.systems.massive.outlines import Spot
from battlebook.systems.massive.ratings import TABLE
from battlebook.systems.massive.state import (
    MODES,
    Area,
    Attacks,
    Circumstance,
    Corner,
    Creature,
    Going,
    Massive,
    Order,
    Power,
    Side,
    Unit,
)

TURNS_A_ROUND = 10
USUAL_SPEED = 300
WALL_COVER = 5
# Each kind of terrain's going, and the movement modes that ignore it.
KINDS: dict[str, tuple[str, list[str]]] = {
    "open": ("normal", []),
    "hill": ("normal", []),
    "woods": ("double", []),
    "marsh": ("double", ["swim"]),
    "rubble": ("double", ["climb", "burrow"]),
    "water": ("blocked", ["swim"]),
    "cliff": ("blocked", ["climb"]),
    "wall": ("blocked", ["climb", "burrow"]),
}


def start(scenario: spec.MassiveScenario) -> Massive:
    edges = scenario.map
    battle = Massive(
        name=scenario.title,
        sides=[
            Side(key=key_of(side.name), name=side.name, side=at, units=[]) for at, side in enumerate(scenario.sides)
        ],
        terrain=[new_area(area) for area in scenario.terrain],
        width=edges.width if edges else 0,
        height=edges.height if edges else 0,
        rating_table=dict(scenario.rating_table),
        reach=scenario.reach,
        queue=[0] * sum(len(side.units) for side in scenario.sides),
    )
    in_view = []
    for side, given in zip(battle.sides, scenario.sides, strict=True):
        places = _down_the_line(given.units)
        side.units = [new_unit(battle, side, unit, places[unit.name]) for unit in given.units]
        in_view += [unit for unit, entry in zip(side.units, given.units, strict=True) if _starts_in_view(entry)]
    for area in battle.terrain:
        walls.man(area, in_view)
    battle.survey()
    return battle


def _starts_in_view(unit: spec.Unit) -> bool:
    return not unit.hidden and unit.arrives in (None, 1)


def _down_the_line(units: list[spec.Unit]) -> dict[str, float]:
    """Those in view are spaced evenly, so that no gap in their line gives the others away."""
    lines = [[unit for unit in units if _starts_in_view(unit) == in_view] for in_view in (True, False)]
    return {unit.name: (at + 0.5) / len(line) for line in lines for at, unit in enumerate(line)}


def extent(battle: Massive) -> tuple[int, int]:
    """The field that units are deployed on, even if it has no edges."""
    return battle.width or 1400, battle.height or 900


def new_unit(battle: Massive, side: Side, unit: spec.Company, down_the_line: float) -> Unit:
    """A unit with no `at` stands that far down its side's line, from 0 to 1."""
    key = f"{side.key}/{key_of('units', unit.name)}"
    width, height = extent(battle)
    x, y = unit.at or (width * (1, 6)[side.side] / 7, height * down_the_line)
    creatures = [Creature(unit.name, unit.size or 0, "")]
    working: list[str] = []
    if unit.creatures:
        creatures = [_creature(given, unit.commander or "") for given in unit.creatures]
        unit, working = _built(unit, creatures, battle.rating_table)
    return Unit(
        key=key,
        name=unit.name,
        side=side.side,
        x=float(x),
        y=float(y),
        melee=unit.melee or 0,
        ranged=unit.ranged or 0,
        leader=unit.leader,
        morale=unit.morale,
        has_melee=unit.melee is not None,
        range=unit.range or 0,
        speed=USUAL_SPEED if unit.speed is None else unit.speed,
        size=sum(creature.number for creature in creatures),
        standing=Order[(unit.order or "none").upper()],
        modes=sum(MODES[mode] for mode in set(unit.modes)),
        commander=unit.commander or "",
        player=unit.player or "",
        creatures=by_death(creatures),
        working=working,
        circumstances=[new_circumstance(key, side.side, given) for given in unit.circumstances],
        powers=[
            Power(key=f"{key}/{key_of('powers', power.name)}", side=side.side, **power.model_dump())
            for power in unit.powers
        ],
        hidden=unit.hidden,
        fresh_rating=max(unit.melee or 0, unit.ranged or 0),
        fresh_morale=unit.morale,
        fresh={"melee": unit.melee or 0, "ranged": unit.ranged or 0},
        told={"Number": unit.reported} if unit.reported else {},
    )


def rating(creatures: list[Creature], kind: Attacks, table: dict[str, str]) -> tuple[int | None, list[str]]:
    """What these creatures give for one kind of attack, and the working. It is None if none of them has it."""
    armed = [(creature, (TABLE | table)[creature.cr]) for creature in creatures if creature.attacks & kind]
    if not armed:
        return None, []
    whole, part = divmod(sum(creature.number * Fraction(adds) for creature, adds in armed), 1)
    terms = " + ".join(f"{creature.number:,} {creature.name} ({_grade(creature)}) × {adds}" for creature, adds in armed)
    rounding = f" and {part}, rounded down to {whole:,}" if part else ""
    return int(whole), [f"{kind.name.title()}: {terms} = {whole:,}{rounding}"]


def rated(unit: spec.Company, table: dict[str, str]) -> spec.Company:
    """The unit with the figures that its creatures give it."""
    return _built(unit, [_creature(given, "") for given in unit.creatures], table)[0]


def _grade(creature: Creature) -> str:
    return f"level {creature.level}, as CR {creature.cr}" if creature.level else f"CR {creature.cr}"


def _built(unit: spec.Company, creatures: list[Creature], table: dict[str, str]) -> tuple[spec.Company, list[str]]:
    """The unit with the ratings that its creatures give it, and the working."""
    melee, for_melee = rating(creatures, Attacks.MELEE, table)
    ranged, for_ranged = rating(creatures, Attacks.RANGED, table)
    working = for_melee + for_ranged
    shooters = [kind for kind in unit.creatures if kind.range]
    slowest = min(unit.creatures, key=lambda kind: kind.speed)
    shortest = min(shooters, key=lambda kind: kind.range or 0, default=None)
    values = {
        "size": sum(kind.count for kind in unit.creatures),
        "melee": melee,
        "ranged": ranged,
        "range": shortest and shortest.range,
        "speed": TURNS_A_ROUND * slowest.speed,
        "modes": [mode for mode in MODES if all(mode in kind.modes for kind in unit.creatures)],
    }
    if shortest:
        working.append(f"Range: {shortest.range:,} ft, the shortest ({shortest.name})")
    working.append(
        f"Speed: {TURNS_A_ROUND} × {slowest.speed} ft, the slowest ({slowest.name}) = {values['speed']:,} ft"
    )
    return unit.model_copy(update=values), working


def _creature(given: spec.Creature, commander: str) -> Creature:
    attacks = (Attacks.MELEE if given.melee else 0) | (Attacks.RANGED if given.range else 0)
    commands = given.name.casefold() == commander.casefold()
    return Creature(given.name, given.count, given.counts_as, commands, Attacks(attacks), given.level or 0)


def by_death(creatures: list[Creature]) -> list[Creature]:
    """Lowest CR first. Among equals, characters and then the commander's kind come last."""
    return sorted(creatures, key=lambda kind: (Fraction(kind.cr or 0), kind.commander, kind.level > 0))


def new_circumstance(owner: str, side: int, given: spec.Circumstance) -> Circumstance:
    key = f"{owner}/{key_of('circumstances', given.name)}"
    return Circumstance(key=key, name=given.name, side=side, applies=Attacks[given.applies.upper()])


def usual_for(kind: str) -> dict[str, Any]:
    """What a kind of terrain gives the keys that are left out."""
    going, open_to = KINDS[kind]
    grants = [spec.Circumstance(name="Higher ground")] if kind == "hill" else []
    return {"going": going, "open_to": open_to, "cover": WALL_COVER if kind == "wall" else 0, "grants": grants}


def new_area(area: spec.Area) -> Area:
    key = key_of("battle", "terrain", area.name)
    keys = usual_for(area.kind) | {name: value for name, value in area if value is not None}
    outline, (x, y), (wide, high) = _form(area)
    return Area(
        key=key,
        name=area.name,
        kind=area.kind,
        going=Going[keys["going"].upper()],
        open_to=sum(MODES[mode] for mode in {"fly", *keys["open_to"]}),
        grants=[new_circumstance(key, 0, given) for given in keys["grants"]],
        x=float(x),
        y=float(y),
        half_width=wide / 2,
        half_height=high / 2,
        cos=math.cos(math.radians(area.angle)),
        sin=math.sin(math.radians(area.angle)),
        oval=area.shape == "oval",
        cover=keys["cover"],
        is_wall=area.kind == "wall",
        outline=[Corner(float(east), float(south)) for east, south in outline],
    )


def _form(area: spec.Area) -> tuple[list[Spot], Spot, tuple[float, float]]:
    """Its outline, unless it is a box or an oval; a point in the middle of it; and its size."""
    if area.at and area.size:
        return [], area.at, area.size
    if area.width:
        outline = outlines.along(area.path, area.width)
        middle = outlines.middle_of_path(area.path)
    else:
        outline = outlines.as_ring(area.points)
        middle = outlines.middle_of_ring(outline)
    xs, ys = zip(*outline, strict=True)
    return outline, middle, (max(xs) - min(xs), max(ys) - min(ys))
