"""A heading's words: those that name a key, and those that say how its figures are meant."""

import re
from typing import Any

from battlebook.engine.model import keyword
from battlebook.files.rosters.cells import as_text

WAYS = {
    "fly": "flying flies flight",
    "swim": "swimming swims",
    "climb": "climbing climbs",
    "burrow": "burrowing burrows",
}
UNITS = {"feet": "ft foot", "metres": "m metre meter meters", "yards": "yd yds yard", "squares": "sq square"}
# Other headings for a key, the likeliest first.
ALSO = {
    "name": "character character_name creature creature_name monster monster_name troop_type troop_name troop troops "
    "hero pc unit_name unit unit_type creature_type type",
    "title": "encounter name",
    "unit": "unit_name group regiment company squad",
    "side": "army faction",
    "count": "quantity qty amount headcount how_many number_of_troops no_of_troops troop_count men soldiers "
    "number num size no",
    "size": "headcount count",
    "constitution": "con const",
    "cr": "challenge_rating challenge",
    "speed": "spd move movement walk walking walk_speed walking_speed speed_walk base_speed land_speed speeds "
    "feet_round",
    "range": "rng",
    "hit_points": "hp hitpoints",
    "life_points": "lp life",
    "drama_points": "dp",
    "armor_class": "ac",
    "attack": "to_hit atk",
    "damage": "dmg",
    "charisma": "cha",
    "value": "modifier bonus",
    "checks.intelligence": "int",
    "checks.persuade": "persuasion",
    "checks.medical_aid": "medicine",
} | {way: f"{way}_speed speed_{way} {others} {others.split()[0]}_speed" for way, others in WAYS.items()}
_QUALIFIERS = UNITS | {
    "round": "rd",
    "score": "",
    "modifier": "mod bonus",
    "passive": "",
    "current": "cur curr left remaining now",
    "max": "maximum full total",
    "average": "avg",
    "long": "",
    "short": "normal",
    "dice": "roll",
    "xp": "",
    "rating": "",
}
QUALIFIERS = {word: meaning for meaning, others in _QUALIFIERS.items() for word in [meaning, *others.split()]}
FILLERS = {"in", "a", "per"}
# The qualifiers that each key understands.
TAKES = {
    "count": {"current"},
    "size": {"current"},
    "constitution": {"score", "modifier"},
    "charisma": {"score", "modifier"},
    "checks": {"modifier", "passive"},
    "checks.intelligence": {"score", "modifier", "passive"},
    "hit_points": {"current", "max", "average"},
    "life_points": {"max"},
    "attack": {"modifier"},
    "leader": {"modifier", "rating"},
    "morale": {"modifier", "rating", "current"},
    "melee": {"rating"},
    "ranged": {"rating"},
    "damage": {"dice"},
    "healing": {"dice"},
    "cr": {"xp"},
    "range": {*UNITS, "long", "short", "max"},
} | {key: {*UNITS, "round"} for key in ("speed", *WAYS)}


def takes(key: str) -> set[str]:
    return TAKES.get(key) or TAKES.get(key.partition(".")[0], set())


def words_of(cell: Any) -> tuple[list[str], list[str]]:
    """The words outside brackets, and those inside. `*MaxHP* (avg.):` gives `max`, `hp` and `avg`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", as_text(cell)[:100]).replace("#", " no ")
    brackets = r"\(.*?\)|\[.*?\]"
    return _split(re.sub(brackets, " ", text)), _split(" ".join(re.findall(brackets, text)))


def _split(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", keyword(text)) if word not in FILLERS]
