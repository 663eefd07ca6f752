"""How the recap of a Cinematic battle begins and ends."""

from collections import Counter

from battlebook.engine.log import Line
from battlebook.engine.players import Secret, Telling
from battlebook.engine.prose import called, listed, sentence, spelt
from battlebook.systems.cinematic.state import Cinematic, fielded


def telling(start: Cinematic, battle: Cinematic, heard: list[Line]) -> Telling:
    people = {name for side in battle.sides for name in (side.leader, *(hero.name for hero in side.heroes))}
    ending = [_rounds_won(battle, heard), _toll(battle), _heroes(battle, people)] if battle.rounds_played else []
    return Telling(_opening(start, people), " ".join(map(sentence, filter(None, ending))), people)


def _opening(start: Cinematic, people: set[str]) -> str:
    ours, theirs = start.sides
    strong = spelt(sum(troop.count for troop in ours.troops if fielded(troop)))
    met = sentence(f"{called(ours.name)}, {strong} strong, stood against {called(theirs.name)}")
    heroes = listed((called(hero.name, people) for hero in ours.heroes if fielded(hero)), 8)
    led = f"{called(ours.leader, people)} was in command" + (f", with {heroes} in the ranks" if heroes else "")
    return f"{met} {sentence(led)}"


def _rounds_won(battle: Cinematic, heard: list[Line]) -> str:
    won = Counter(moment.who for line in heard if line.what == "round_decided" for moment in line.moments)
    if won.total() < 2:
        return ""
    ours, theirs = (won[side.name] for side in battle.sides)
    return f"your side won {spelt(ours, 'round')} and lost {_some(theirs)}"


def _toll(battle: Cinematic) -> str:
    ours, theirs = battle.sides
    came = [troop for troop in ours.troops if not troop.awaited]
    lost, left = sum(troop.casualties for troop in came), sum(troop.count for troop in came)
    toll = f"of your troops, {_some(lost)} fell, with {_some(left)} left standing"
    # A total would give away any part of it that has not been told.
    seen = [troop for troop in theirs.troops if not troop.awaited]
    if all(Secret(troop, "Number").known for troop in seen):
        toll += f"; {called(theirs.name)} lost {_some(sum(troop.casualties for troop in seen))}"
    return toll


def _heroes(battle: Cinematic, people: set[str]) -> str:
    heroes = [hero for hero in battle.sides[0].heroes if fielded(hero)]
    down = listed((called(hero.name, people) for hero in heroes if hero.down), 8)
    up = listed((called(hero.name, people) for hero in heroes if not hero.down), 8)
    return ", but ".join(
        filter(None, [down and f"{down} had to be carried from the field", up and f"{up} came through"])
    )


def _some(number: int) -> str:
    return spelt(number) if number else "none"
