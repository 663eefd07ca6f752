"""The battles that are timed: each system at the usual size and at ten times that."""

from pathlib import Path
from random import Random

import battlebook
from battlebook.files.scenarios import validate

SCENARIOS = Path(__file__).parent.parent / "scenarios"
KINDS = [
    {"size": 100, "melee": 16, "speed": 300},
    {"size": 60, "melee": 6, "ranged": 13, "range": 600, "speed": 300},
    {"size": 20, "melee": 19, "speed": 600},
]


def data(name):
    return battlebook.load(SCENARIOS / f"{name}.yaml").model_dump(mode="json")


def siege(types):
    """The Dreadaxe siege, with the heroes shooting and its troop types repeated to that many a side."""
    keys = data("dreadaxe-siege")
    for side in keys["sides"]:
        side["troops"] = [side["troops"][at % 3] | {"name": f"{side['name']} {at}"} for at in range(types)]
        side["heroes"] = [hero | {"stance": "ranged"} for hero in side["heroes"]]
    return validate(keys, str)


def endless_siege():
    """Nobody ever fails a roll, so it lasts as many rounds as are played."""
    keys = data("dreadaxe-siege") | {"max_rounds": 1000}
    for side in keys["sides"]:
        side |= {"fearless": True, "troops": [troop | {"constitution": 20} for troop in side["troops"]]}
    return validate(keys, str)


def battle_line(units):
    """That many units a side under the doctrine, facing each other across a wood, a crag and a hill."""
    height = 110 * units + 200

    def army(x):
        return [
            KINDS[at % 3] | {"name": f"Unit {at}", "leader": at % 4, "morale": 4, "at": [x, 150 + 110 * at]}
            for at in range(units)
        ]

    terrain = [
        {"name": kind, "kind": kind, "shape": "oval", "at": [700, height * (at + 1) / 4], "size": [200, 110]}
        for at, kind in enumerate(["woods", "cliff", "hill"])
    ]
    sides = [{"name": "Blue", "units": army(200)}, {"name": "Red", "units": army(1200)}]
    return validate({"system": "massive", "title": f"{units} a side", "terrain": terrain, "sides": sides}, str)


def strewn(units, areas, seed=0):
    """The same two lines, on a field with that many areas of every kind and shape dropped between and among them."""
    keys = battle_line(units).model_dump(mode="json", exclude_defaults=True) | {"system": "massive"}
    dice = Random(seed)
    terrain = [
        {
            "name": f"Area {at}",
            "kind": dice.choice(["woods", "marsh", "rubble", "hill", "water", "cliff"]),
            "shape": dice.choice(["oval", "box"]),
            "at": [dice.randint(300, 1100), dice.randint(0, 110 * units + 200)],
            "size": [dice.randint(50, 160), dice.randint(40, 110)],
            "angle": dice.randint(0, 179),
        }
        for at in range(areas)
    ]
    return validate(keys | {"terrain": terrain}, str)


def tors_creek(characters, quick=True):
    """Tors Creek with its party repeated to that size, settled by quick combat or by chance."""
    keys = data("tors-creek")
    five, blank = keys["party"], {} if quick else dict.fromkeys(["hit_points", "armor_class", "attack", "damage"])
    party = [
        five[at % 5] | blank | ({"name": f"Ally {at}", "missions": []} if at >= 5 else {}) for at in range(characters)
    ]
    return validate(keys | {"party": party}, str)


CASES = {
    "Cinematic, 6 troop types": siege(3),
    "Cinematic, 60 troop types": siege(30),
    "Massive, 6 units": battle_line(3),
    "Massive, 24 units": battle_line(12),
    "Massive, 100 units": battle_line(50),
    "Story, 5 characters": tors_creek(5),
    "Story, 50 characters": tors_creek(50),
}
