"""A Massive Battle as rows, totals and the figures that odds report."""

from battlebook.engine.state import words
from battlebook.engine.system import Measure, Row
from battlebook.systems.massive.state import Massive, Unit

FEW_UNITS = 12


def ratings(unit: Unit) -> Row:
    """A rating is None if the unit has no such attack."""
    return {"melee": unit.melee if unit.has_melee else None, "ranged": unit.ranged if unit.range else None}


def _row(unit: Unit) -> Row:
    return ratings(unit) | {
        "leader": unit.leader,
        "morale": unit.morale,
        "status": words(unit.status),
        "size": unit.size,
        "dead": unit.dead,
        "survivors": unit.size - unit.dead,
    }


def rows(battle: Massive) -> list[Row]:
    return [
        {"side": side.name, "name": unit.name} | _row(unit) | {"range": unit.range or None, "speed": unit.speed}
        for side in battle.sides
        for unit in side.units
    ]


def summary(battle: Massive) -> Row:
    def entry(unit: Unit) -> Row:
        dead = {creature.name: number for creature, number in unit.fallen() if number}
        return _row(unit) | {"at": [round(unit.x, 2), round(unit.y, 2)], "dead_by_creature": dead}

    return {"forces": {side.name: {unit.name: entry(unit) for unit in side.units} for side in battle.sides}}


def measures(battle: Massive) -> list[Measure]:
    dead = [Measure(f"{side.name}: dead", [(unit, "dead") for unit in side.units]) for side in battle.sides]
    units = battle.units
    return dead + [
        Measure(f"{unit.name} ({battle.sides[unit.side].name}) routs", [(unit, "routed")], chance=True)
        for unit in units
        if len(units) <= FEW_UNITS or unit.characters
    ]
