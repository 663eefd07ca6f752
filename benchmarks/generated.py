"""Battles made from a seed, so that tactics are measured on battles that nobody has tuned them to."""

from random import Random

from battlebook.files.scenarios import validate


def cinematic(seed, size=None):
    """`size` is the number of the players' heroes."""
    dice = Random(f"cinematic {seed}")

    def side(name, edge, heroes):
        leader = {key: dice.randint(2, 4) + edge for key in ("intelligence", "influence", "willpower")}
        return {
            "name": name,
            "leader": leader | {"drama_points": dice.randint(0, 3)},
            "troops": [
                {"name": f"{name} {at}", "count": dice.randint(20, 120), "constitution": dice.randint(2, 4)}
                for at in range(dice.randint(2, 3))
            ],
            "weapons": {
                "melee": {"name": "Sword", "damage": dice.randint(8, 16), "multiplier": 2},
                "ranged": {"name": "Bow", "damage": dice.randint(6, 12), "multiplier": 2},
            },
            "heroes": [hero(at) for at in range(heroes)],
        }

    def hero(at):
        keys = {"name": f"Hero {at}", "melee": dice.randint(5, 10), "ranged": dice.randint(4, 10)}
        health = {"life_points": dice.randint(30, 70), "armor": dice.randint(0, 10)}
        return keys | health | {"drama_points": dice.randint(0, 2)}

    sides = [side("Blue", 0, size or dice.randint(2, 4)), side("Red", dice.randint(1, 2), 0)]
    return validate({"system": "cinematic", "sides": sides}, str)


def massive(seed, size=None, order=None):
    """`size` is the number of units a side. `order` is a standing order for all of the players' units."""
    dice = Random(f"massive {seed}")
    units = size or dice.randint(3, 5)
    height = 140 * units + 200

    def unit(name, x, y):
        foot = {"size": 100, "melee": dice.randint(10, 20), "speed": 300}
        bows = {"size": 60, "melee": dice.randint(4, 8), "ranged": dice.randint(9, 16), "range": 600, "speed": 300}
        horse = {"size": 20, "melee": dice.randint(14, 22), "speed": 600}
        place = [x + dice.randint(-80, 80), y]
        keys = {"name": name, "leader": dice.randint(0, 3), "morale": dice.randint(1, 5), "at": place}
        return dice.choice([foot, foot, bows, horse]) | keys

    def army(name, x, standing):
        return {"name": name, "units": [unit(f"{name} {at}", x, 170 + 140 * at) | standing for at in range(units)]}

    terrain = [
        {"name": kind, "kind": kind, "shape": "oval", "at": [700, dice.randint(100, height - 100)], "size": [200, 120]}
        for kind in dice.sample(["woods", "hill", "cliff"], dice.randint(0, 2))
    ]
    sides = [army("Blue", 200, {"order": order} if order else {}), army("Red", 1200, {})]
    return validate({"system": "massive", "terrain": terrain, "sides": sides}, str)


def story(seed, size=None):
    """`size` is the number of characters. About half of the parties use quick combat."""
    dice = Random(f"story {seed}")
    characters = size or dice.randint(2, 5)
    phases = dice.randint(3, 4)
    quick = dice.random() < 0.5

    def encounter(at, points):
        keys = {"title": f"Encounter {at}", "points": points, "rounds": dice.randint(2, 5)}
        keys |= {"foes": dice.randint(1, 1 + points // 10), "foe": "Skilled" if dice.random() < 0.3 else "Normal"}
        return keys | ({"limit": dice.randint(1, 2)} if points > 10 and dice.random() < 0.5 else {})

    def character(at):
        keys = {"name": f"Hero {at}", "constitution": dice.randint(9, 17), "healer": at == 3}
        fighter = {"hit_points": dice.randint(18, 40), "armor_class": dice.randint(13, 17), "damage": "1d8+3"}
        return keys | (fighter | {"attack": dice.randint(3, 7)} if quick else {})

    turns = characters * phases
    win = {"name": "Win", "at": 10 + round(turns * dice.uniform(7, 16)), "min_encounters": dice.randint(0, turns // 2)}
    keys = {
        "system": "story",
        "phases": phases,
        "battle_factor": "1d20",
        "min_offensive": dice.randint(0, 2),
        "outcomes": [{"name": "Lose"}, win],
        "encounters": [encounter(at, points) for at, points in enumerate([2, 5, 5, 10, 10, 15, 15, 20])],
        "party": [character(at) for at in range(characters)],
    }
    return validate(keys, str)


def small_story(seed):
    """Two characters and three phases, settled by chance: few enough positions to solve."""
    dice = Random(f"small story {seed}")
    limits = {5: None, 10: None, 15: dice.choice([None, 1, 2]), 20: dice.choice([None, 1])}
    keys = {
        "system": "story",
        "phases": 3,
        "outcomes": [{"name": "Lose"}, {"name": "Win", "at": dice.randint(45, 95)}],
        "encounters": [{"title": f"For {points}", "points": points, "limit": most} for points, most in limits.items()],
        "party": [{"name": name, "constitution": dice.randint(9, 17)} for name in ("Ann", "Bob")],
    }
    return validate(keys, str)
