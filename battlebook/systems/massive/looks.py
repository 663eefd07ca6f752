"""What a unit looks like on a map: its emblem, and how large its creatures are."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from battlebook.systems.massive.bestiary import look_up
from battlebook.systems.massive.ratings import TABLE
from battlebook.systems.massive.state import MODES, Unit

RIDING = 500  # Feet a round. Troops that are this fast are taken to be mounted.
BY_TYPE = {
    "aberration": "eye",
    "beast": "paw",
    "celestial": "spark",
    "construct": "cog",
    "dragon": "dragon",
    "elemental": "flame",
    "fey": "spark",
    "fiend": "trident",
    "giant": "club",
    "monstrosity": "claws",
    "ooze": "eye",
    "plant": "tree",
    "undead": "skull",
}
BY_WORD = {"(long|cross|short)?bow(m[ae]n)?|archer": "bow", "(out)?rider|cavalry|horse(m[ae]n)?|lancer": "horse"}
BULK = {"Tiny": 0.9, "Small": 0.9, "Large": 1.2, "Huge": 1.35, "Gargantuan": 1.5}


class Look(NamedTuple):
    emblem: str = "sword"
    bulk: float = 1  # How many times the usual size its token is.


def look_of(unit: Unit) -> Look:
    """By the creatures that give most of its rating; failing that, by its name, and then by how it fights."""
    if len(unit.characters) == len(unit.creatures):
        return Look("star")
    chief = max(unit.creatures, key=lambda kind: _worth(kind.cr) * kind.number)
    if named := _named(chief.name) or _named(unit.name):
        return named
    if unit.modes & MODES["fly"]:
        return Look("wing")
    if unit.speed >= RIDING:
        return Look("horse")
    shoots = unit.range and unit.fresh.get("ranged", unit.ranged) > unit.fresh.get("melee", unit.melee)
    return Look("bow") if shoots else Look()


def look_from_afar(unit: Unit) -> Look:
    """An enemy's, for the players. They know only its name, and can see whatever is much larger than a man."""
    large = [look for kind in unit.creatures if (look := _named(kind.name)) and look.bulk > 1]
    return _named(unit.name) or max(large, key=lambda look: (look.bulk, look.emblem), default=Look())


@lru_cache(64)
def _worth(cr: str) -> float:
    return float(Fraction(TABLE.get(cr, "0")))


@lru_cache(4096)
def _named(name: str) -> Look | None:
    """The whole name counts first, and then each word from the last: Wolf riders are riders."""
    for words in (name, *reversed(name.split())):
        word = words.casefold().removesuffix("s")
        if emblem := next((emblem for pattern, emblem in BY_WORD.items() if re.fullmatch(pattern, word)), None):
            return Look(emblem)
        if kind := look_up(words):
            small_folk = kind.size == "Small" and kind.type in ("Humanoid", "Fey")
            emblem = "ears" if small_folk else BY_TYPE.get(kind.type.casefold())
            return Look(emblem, BULK.get(kind.size, 1)) if emblem else None
        if word in BY_TYPE:
            return Look(BY_TYPE[word], BULK["Huge"] if word in ("dragon", "giant") else 1)
    return None
