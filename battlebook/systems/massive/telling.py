"""How the recap of a Massive Battle begins and ends."""

from collections import Counter

from battlebook.engine.log import Line
from battlebook.engine.players import Secret, Telling
from battlebook.engine.prose import called, listed, sentence, spelt
from battlebook.systems.massive.state import Massive, Side, Status

MANY_ROUTS = 10
MOST_PARTIES = 3  # With characters in more units than this, the units are not named.


def telling(start: Massive, battle: Massive, heard: list[Line]) -> Telling:
    # A unit that is named for its commander is somebody, not something.
    people = {unit.name for unit in battle.units if unit.name in (unit.commander, *unit.characters)}
    ending = [_most_hits(battle.sides[0], heard, people), _routs(battle), *(_toll(battle) if battle.over else [])]
    return Telling(_opening(start, people), " ".join(map(sentence, filter(None, ending))), people)


def _opening(start: Massive, people: set[str]) -> str:
    ours, theirs = start.sides
    present = [unit for unit in ours.units if unit.status == Status.ON_THE_FIELD]
    strong = spelt(sum(unit.size for unit in present))
    met = sentence(f"{called(ours.name)}, {strong} strong, took the field against {called(theirs.name)}")
    parties = [unit for unit in present if unit.characters and unit.characters != [unit.name]]
    if len(parties) > MOST_PARTIES:
        everyone = listed((name for unit in parties for name in unit.characters), 8)
        return f"{met} {sentence(f'{everyone} fought among them')}"
    places = [
        f"{listed(unit.characters, 6)} {'' if at else 'fought '}with {called(unit.name, people)}"
        for at, unit in enumerate(parties)
    ]
    return f"{met} {sentence(', and '.join(places))}" if places else met


def _most_hits(side: Side, heard: list[Line], people: set[str]) -> str:
    ours = side.units
    hits = Counter(line.who for line in heard if line.what == "attacked" and any(each.whom for each in line.moments))
    most = max(hits[unit.key] for unit in ours)
    best = [called(unit.name, people) for unit in ours if hits[unit.key] == most]
    if most < 2 or len(best) > 2 or len(best) == len(ours):
        return ""
    return f"{listed(best)} landed the most blows for {called(side.name)}: {spelt(most)}{' each' if best[1:] else ''}"


def _routs(battle: Massive) -> str:
    """In a small battle each one is told as it happens."""
    ours, theirs = (sum(unit.status == Status.ROUTED and unit.is_known for unit in side.units) for side in battle.sides)
    if min(ours, theirs) < 1 or ours + theirs < MANY_ROUTS:
        return ""
    return f"in all, {spelt(ours)} of your units and {spelt(theirs)} of theirs were routed"


def _toll(battle: Massive) -> list[str]:
    ours, theirs = battle.sides
    dead = sum(unit.dead for unit in ours.units)
    toll = f"your side counted {spelt(dead)} dead"
    # A total would give away any part of it that has not been told.
    seen = [unit for unit in theirs.units if unit.is_known]
    if seen and all(Secret(unit, "Dead").known for unit in seen):
        toll += f", and {called(theirs.name)} {spelt(sum(unit.dead for unit in seen))}"
    fates = [(kind.name, lost) for unit in ours.units for kind, lost in unit.fallen() if kind.level]
    died, lived = (
        listed((name for name, lost in fates if lost), 8),
        listed((name for name, lost in fates if not lost), 8),
    )
    if died:
        return [f"{toll}, among them {died}", lived and f"{lived} lived"]
    return [f"{toll}, but {lived} lived" if lived and dead else toll]
