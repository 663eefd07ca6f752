"""What a Story battle hands on: the living, with their wounds, Superiority Points and rewards."""

from fractions import Fraction

from battlebook.engine.campaign import namesake, put, someone_left
from battlebook.engine.log import counted
from battlebook.engine.system import Row
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.scenario import StoryScenario
from battlebook.systems.story.state import Character, Story

RECOVERED = 0.5
RECOVERY = "Lost hit points that heal"
PLANS = {"plan", "missions", "runner", "arrives"}  # They belong to the old scenario.


def carry(scenario: StoryScenario, battle: Story, following: Row, recovered: Fraction, enemy: bool) -> list[str]:
    party = following["party"]
    notes = []
    before = [given.model_dump(mode="json", exclude_defaults=True, exclude=PLANS) for given in scenario.party]
    for hero in battle.party:
        if hero.dead:
            notes += _bury(hero, following)
            continue
        was = namesake(before, hero.name) or _newcomer(hero)
        entry = namesake(party, hero.name) or was
        entry = entry | _gains(battle, hero, was) | {"current_hit_points": _health(hero, entry, recovered)}
        put(party, hero.name, entry)
        health = entry["current_hit_points"] and f"{entry['current_hit_points']} of {entry['hit_points']} hit points"
        purse = entry["money"] and f"{entry['money']:,} {battle.coin}", entry["fame"] and f"{entry['fame']} fame"
        points = counted(entry["superiority_points"], "Superiority Point")
        notes.append(f"{hero.name}: {', '.join(filter(None, [health, *hero.wounds, *purse, points]))}.")
    someone_left(party, "The party")
    return notes


def _bury(hero: Character, following: Row) -> list[str]:
    """Takes them out of the next scenario, with every mention of them."""

    def is_hero(name: str | None) -> bool:
        return (name or "").casefold() == hero.name.casefold()

    party = following["party"]
    put(party, hero.name, None)
    notes = [f"{hero.name} died, and leaves the party."]
    for other in party:
        if is_hero(other.get("runner")):
            del other["runner"]
    for event in following.get("events", []):
        if is_hero(event.get("when", {}).get("falls")):
            del event["when"]
            notes.append(f"{event['name']} waited for {hero.name} to fall, and now waits for the GM.")
        for name in [name for name in event.get("change", {}) if is_hero(name.split("/")[0])]:
            del event["change"][name]
        if "remove" in event:
            event["remove"] = [name for name in event["remove"] if not is_hero(name)]
    return notes


def _newcomer(hero: Character) -> Row:
    combat = {name: getattr(hero, name) for name in ("armor_class", "attack", "damage") if hero.quick}
    return {"name": hero.name, "constitution": hero.constitution, "hit_points": hero.full_hit_points or None} | combat


def _health(hero: Character, entry: Row, recovered: Fraction) -> int | None:
    """None for a character who is unhurt."""
    lost = hero.full_hit_points - max(0, hero.hit_points) if hero.full_hit_points else 0
    lost -= int(lost * recovered)
    return max(1, entry["hit_points"] - lost) if lost and entry.get("hit_points") else None


def _gains(battle: Story, hero: Character, was: Row) -> Row:
    won = slip(battle, hero)
    record = "; ".join(filter(None, [counted(hero.points, "point"), won.experience, won.items]))
    return {
        "wounds": hero.wounds,
        "superiority_points": hero.full_superiority + won.superiority,
        "money": was.get("money", 0) + won.money,
        "fame": was.get("fame", 0) + won.fame,
        "rewards": was.get("rewards", []) + ([] if hero.absent else [f"{battle.name}: {record}"]),
    }
