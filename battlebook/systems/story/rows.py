"""A Story battle as rows, totals and the figures that odds report."""

from battlebook.engine.state import Actor, words
from battlebook.engine.system import Measure, Row
from battlebook.systems.story.ending import party_total
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.state import Character, Status, Story


def status(hero: Character) -> str:
    if hero.dying:
        return "dying"
    return words(Status.FALLEN if hero.overrun else hero.status)


def rows(battle: Story) -> list[Row]:
    return [
        {
            "name": hero.name,
            "points": hero.points,
            "stamina": hero.stamina,
            "constitution": hero.constitution,
            "hit_points": hero.hit_points if hero.full_hit_points else None,
            "status": status(hero),
            "full_hit_points": hero.full_hit_points or None,
        }
        | {key: getattr(hero, key) if hero.quick else None for key in ("armor_class", "attack", "damage")}
        for hero in battle.party
    ]


def summary(battle: Story) -> Row:
    party = {row.pop("name"): row for row in rows(battle)}
    if battle.over:
        for hero in battle.party:
            party[hero.name]["rewards"] = slip(battle, hero).lines(battle.coin)
    total = party_total(battle) + battle.factor
    return {"party": party, "battle_factor": battle.factor, "total": total, "encounters": battle.encounters_won}


def measures(battle: Story) -> list[Measure]:
    points: list[tuple[Actor, str]] = [(hero, "points") for hero in battle.party]
    return [
        Measure("Total points", [*points, (battle, "party_points"), (battle, "factor")]),
        *(Measure(f"{hero.name} falls", [(hero, "fell"), (hero, "overrun")], chance=True) for hero in battle.party),
        *(Measure(f"{hero.name} dies", [(hero, "dead")], chance=True) for hero in battle.party),
    ]
