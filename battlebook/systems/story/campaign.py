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
PLANS = {"plan", "missions", "runner"}  # They name things in the old scenario.


def carry(scenario: StoryScenario, battle: Story, following: Row, recovered: Fraction, enemy: bool) -> list[str]:
    party, notes = following["party"], []
    before = [each.model_dump(mode="json", exclude_defaults=True, exclude=PLANS) for each in scenario.party]
    for hero in battle.party:
        if hero.dead:
            put(party, hero.name, None)
            for other in party:
                if (other.get("runner") or "").casefold() == hero.name.casefold():
                    del other["runner"]
            notes.append(f"{hero.name} died, and leaves the party.")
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
        "rewards": [*was.get("rewards", []), f"{battle.name}: {record}"],
    }
