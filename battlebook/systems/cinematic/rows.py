"""A Cinematic battle as rows, totals and the figures that odds report."""

from battlebook.engine.system import Measure, Row
from battlebook.systems.cinematic.state import Cinematic


def rows(battle: Cinematic) -> list[Row]:
    return [
        {
            "side": side.name,
            "name": troop.name,
            "count": troop.count,
            "starting": troop.starting,
            "casualties": troop.casualties,
            "constitution": troop.constitution,
        }
        for side in battle.sides
        for troop in side.troops
    ]


def summary(battle: Cinematic) -> Row:
    return {
        "forces": {side.name: {troop.name: {"count": troop.count} for troop in side.troops} for side in battle.sides},
        "heroes": {
            side.name: {hero.name: {"life_points": hero.life_points} for hero in side.heroes} for side in battle.sides
        },
    }


def measures(battle: Cinematic) -> list[Measure]:
    return [
        *(Measure(f"{side.name}: casualties", [(each, "casualties") for each in side.troops]) for side in battle.sides),
        *(
            Measure(f"{hero.name} ({side.name}) goes down", [(hero, "down")], chance=True)
            for side in battle.sides
            for hero in side.heroes
        ),
    ]
