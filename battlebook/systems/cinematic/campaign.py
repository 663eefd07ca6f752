"""What a Cinematic battle hands on: survivors, the wounded who recover, heroes' wounds and Drama Points."""

from fractions import Fraction

from battlebook.engine.campaign import namesake, put, someone_left
from battlebook.engine.log import counted, minus
from battlebook.engine.system import Row
from battlebook.systems.cinematic.scenario import CinematicScenario
from battlebook.systems.cinematic.state import Cinematic, Hero, Troop

RECOVERED = 0.5
RECOVERY = "Casualties who recover"


def carry(_: CinematicScenario, battle: Cinematic, following: Row, recovered: Fraction, enemy: bool) -> list[str]:
    notes = []
    for side, theirs in zip(battle.sides[: 1 + enemy], following["sides"], strict=False):
        notes += [_troop(troop, theirs["troops"], recovered) for troop in side.troops]
        someone_left(theirs["troops"], theirs["name"])
        notes += [_hero(hero, theirs.setdefault("heroes", [])) for hero in side.heroes]
        if theirs["leader"].get("name", "Leader").casefold() == side.leader.casefold():
            theirs["leader"]["drama_points"] = side.drama_points
            notes.append(f"{side.leader} leads with {counted(side.drama_points, 'Drama Point')}.")
    return notes


def _troop(troop: Troop, troops: list[Row], recovered: Fraction) -> str:
    back = int(troop.casualties * recovered)
    entry = namesake(troops, troop.name) or {"name": troop.name, "constitution": troop.constitution}
    put(troops, troop.name, entry | {"count": troop.count + back} if troop.count + back else None)
    working = f"{troop.count:,} left, and {back:,} of {counted(troop.casualties, 'casualty', 'casualties')} recover"
    return f"{troop.name}: {troop.count + back:,} ({working})."


def _hero(hero: Hero, heroes: list[Row]) -> str:
    kept = {name: getattr(hero, name) for name in ("name", "melee", "ranged", "armor")}
    entry = namesake(heroes, hero.name) or kept | {"life_points": hero.full_life}
    wounds = hero.full_life - hero.life_points
    put(heroes, hero.name, entry | {"wounds": wounds, "drama_points": hero.drama_points})
    left, points = entry["life_points"] - wounds, counted(hero.drama_points, "Drama Point")
    return f"{hero.name}: {minus(left)} of {entry['life_points']} Life Points{', still down' * (left <= 0)}, {points}."
