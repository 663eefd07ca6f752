"""What a Massive Battle hands on: each unit's survivors, rested, under whoever commands it now."""

from fractions import Fraction

from battlebook.engine.campaign import namesake, put, someone_left
from battlebook.engine.system import Row
from battlebook.systems.massive.scenario import MassiveScenario
from battlebook.systems.massive.state import Massive, Unit, mode_names

# The rules count only those who are dead outright: the wounded are among the survivors already.
RECOVERED = 0.0
RECOVERY = "The dead who are raised or replaced"
PLACING = (
    "at",
    "order",
    "morale",
    "circumstances",
    "reported",
    "arrives",
    "hidden",
    "powers",
)  # The next scenario's own.


def carry(scenario: MassiveScenario, battle: Massive, following: Row, recovered: Fraction, enemy: bool) -> list[str]:
    notes = []
    for side, given, theirs in zip(battle.sides[: 1 + enemy], scenario.sides, following["sides"], strict=False):
        mustered = [entry.model_dump(mode="json", exclude_defaults=True) for entry in given.units]
        for unit in side.units:
            dead = unit.dead - int(unit.dead * recovered)
            awaited = namesake(theirs["units"], unit.name) or {"morale": unit.fresh_morale}
            placed = {key: value for key, value in awaited.items() if key in PLACING}
            led = {"name": unit.name, "commander": unit.commander or None, "leader": unit.leader}
            strength = _survivors(unit, namesake(mustered, unit.name), dead)
            put(
                theirs["units"],
                unit.name,
                led | _powers(namesake(mustered, unit.name)) | placed | strength if dead < unit.size else None,
            )
            notes.append(f"{unit.name}: {unit.size - dead:,} of {unit.size:,}.")
        someone_left(theirs["units"], theirs["name"])
    return notes


def _powers(mustered: Row) -> Row:
    """With all their uses again."""
    return {"powers": mustered["powers"]} if "powers" in mustered else {}


def _survivors(unit: Unit, mustered: Row, dead: int) -> Row:
    """Creatures give a unit its ratings afresh. Typed ratings shrink with its size, rounded down."""
    if kinds := mustered.get("creatures"):
        left = [(kind.name, kind.number - lost) for kind, lost in unit.fallen(dead)]
        return {"creatures": [namesake(kinds, name) | {"count": count} for name, count in left if count]}
    # An early save knows only a reinforcement's better rating, but both have worn down alike.
    worn = unit.fresh_rating - max(unit.melee, unit.ranged)
    fresh = {"melee": unit.melee + worn, "ranged": unit.ranged + worn} | mustered | unit.fresh
    size = unit.size - dead
    return {
        "size": size,
        "melee": fresh["melee"] * size // unit.size if unit.has_melee else None,
        "ranged": fresh["ranged"] * size // unit.size if unit.range else None,
        "range": unit.range or None,
        "speed": unit.speed,
        "modes": mode_names(unit.modes),
    }
