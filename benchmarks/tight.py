"""The speed baseline: the script that a programmer would write for one battle, with none of the kit's code.

Each reads a scenario as plain data, and returns a function that fights it once and names the outcome. It knows only
the rules that its example uses. Never make these slower: they are what the odds are measured against.
"""

from math import hypot
from random import random


def cinematic(data):
    """Troops, leaders and modifiers. The first side rolls its Battle Test, and the second has a Brains Score."""
    sides = data["sides"]
    names = [side["name"] for side in sides]
    will = [side["leader"]["willpower"] for side in sides]
    stubborn = [side.get("when_broken") == "fight_on" for side in sides]
    counts = [[troop["count"] for troop in side["troops"]] for side in sides]
    whole = [sum(side) for side in counts]
    # The chance to fail for the winner and the loser, then the losses when steady and when fighting on.
    troops = [
        [
            ((8 - t["constitution"]) / 10, (10 - t["constitution"]) / 10, (t["count"] + 5) // 10, (t["count"] + 2) // 5)
            for t in side["troops"]
        ]
        for side in sides
    ]
    first, second = (side["leader"] for side in sides)
    edge = first["intelligence"] + first["influence"] - second["brains"]
    once = {}
    for sign, side in zip((1, -1), sides, strict=True):
        for modifier in side["modifiers"]:
            if modifier.get("once"):
                once[modifier["round"]] = once.get(modifier["round"], 0) + sign * modifier["value"]
            else:
                edge += sign * modifier["value"]

    def fight():
        left = [counts[0][:], counts[1][:]]
        totals = whole[:]
        desperate = [False, False]
        round_ = 0
        while True:
            round_ += 1
            lead = int(random() * 10) + 1 + edge + once.get(round_, 0)
            loser = 1 if lead > 0 else 0 if lead < 0 else -1
            for side in (0, 1):
                alive = left[side]
                chance = 1 if side == loser else 0
                loss = 3 if desperate[side] else 2
                for at, troop in enumerate(troops[side]):
                    if alive[at] and random() < troop[chance]:
                        lost = troop[loss] if troop[loss] < alive[at] else alive[at]
                        alive[at] -= lost
                        totals[side] -= lost
            if not (totals[0] and totals[1]):
                return names[0] if totals[0] else names[1] if totals[1] else "draw"
            if loser >= 0 and not desperate[loser]:
                nerve = will[loser] * (2 if 2 * totals[loser] >= whole[loser] else 1)
                if int(random() * 10) + 1 + nerve < 9:
                    if not stubborn[loser]:
                        return names[1 - loser]
                    desperate[loser] = True

    return fight


class Unit:
    __slots__ = "charges", "leader", "melee", "morale", "range", "ranged", "side", "speed", "worn", "x", "y"

    def __init__(self, side, x, y, melee, ranged, range_, leader, morale, speed, charges):
        self.side, self.x, self.y = side, x, y
        self.melee, self.ranged, self.range = melee, ranged, range_
        self.leader, self.morale, self.speed, self.charges = leader, morale, speed, charges
        self.worn = False


def massive(data):
    """Open ground, where every unit has the standing order Charge or Hold."""
    names = [side["name"] for side in data["sides"]]
    rows = [
        [
            (
                *(at, *u["at"], u["melee"], u.get("ranged", 0), u.get("range", 0)),
                *(u["leader"], u["morale"], u["speed"], u["order"] == "charge"),
            )
            for u in side["units"]
        ]
        for at, side in enumerate(data["sides"])
    ]

    def initiative(unit):
        return -(int(random() * 20) + unit.leader) * 100 - unit.leader + random()

    def fight():
        armies = [[Unit(*row) for row in side] for side in rows]

        def wear(unit, points):
            unit.melee = unit.melee - points if unit.melee > points else 0
            unit.ranged = unit.ranged - points if unit.ranged > points else 0
            unit.worn = True
            if not (unit.melee or unit.ranged):
                armies[unit.side].remove(unit)
                unit.side = -1

        while armies[0] and armies[1]:
            for unit in sorted(armies[0] + armies[1], key=initiative):
                if unit.side < 0:
                    continue
                feet = 1e18
                for other in armies[1 - unit.side]:
                    gap = hypot(other.x - unit.x, other.y - unit.y)
                    if gap < feet - 0.01:
                        foe, feet = other, gap
                if feet == 1e18:
                    break
                if unit.charges and feet > 50.01:
                    step = min(unit.speed, feet - 50)
                    unit.x += (foe.x - unit.x) * step / feet
                    unit.y += (foe.y - unit.y) * step / feet
                    feet -= step
                shoots = feet <= unit.range + 0.01
                melee = feet <= 50.01 and (unit.charges or not shoots)
                if not (melee or shoots):
                    continue
                die = random()
                if melee == unit.charges:
                    die = max(die, random())
                margin = int(die * 20) - int(random() * 20)
                margin += unit.melee - foe.melee if melee else unit.ranged - foe.ranged
                if margin > 0:
                    wear(foe, 3 + margin // 5)
                    if margin >= 5 and foe.morale > -10:
                        foe.morale -= 1
                wear(unit, 1)
            for unit in armies[0] + armies[1]:
                if unit.worn:
                    total = int(random() * 20) + 1 + unit.leader + unit.morale
                    if total <= 5:
                        armies[unit.side].remove(unit)
                    elif total <= 15:
                        wear(unit, 1)
                        if total <= 10 and unit.morale > -10:
                            unit.morale -= 1
                    unit.worn = False
        return names[0] if armies[0] else names[1] if armies[1] else "draw"

    return fight


def story(data):
    """Fixed plans, settled by chance, with a Battle Factor of one die."""
    risks = list(data["risk"].values())
    menu = {
        e["title"]: (at, e["points"], e.get("limit", 0), e.get("first", False), *risks[e["points"] // 5].values())
        for at, e in enumerate(data["encounters"])
    }
    constitutions = [hero["constitution"] for hero in data["party"]]
    phases = [[menu.get(hero["plan"][phase]) for hero in data["party"]] for phase in range(data["phases"])]
    phases = [[None if entry and entry[3] and at else entry for entry in plans] for at, plans in enumerate(phases)]
    outcomes = [(o.get("at", -(10**9)), o.get("min_encounters", 0), o["name"]) for o in reversed(data["outcomes"])]
    sides = int(data["battle_factor"].removeprefix("1d"))

    def fight():
        total = int(random() * sides) + 1
        won = 0
        stamina = constitutions[:]
        used = [0] * len(menu)
        for plans in phases:
            returned = []
            for hero, entry in enumerate(plans):
                left = stamina[hero]
                if left is None:
                    continue
                if entry is None or 0 < entry[2] <= used[entry[0]]:
                    stamina[hero] = constitutions[hero]
                    continue
                at, points, _, _, fail, die = entry
                used[at] += 1
                left -= points
                draw = random()
                if draw < die + fail + (0.05 * (-left // 5) if left < 0 else 0):
                    total -= 10 if draw < die else 5
                    stamina[hero] = None
                    returned.append(at)
                else:
                    total += points if left >= 0 else points + min(points, -left)
                    stamina[hero] = left
                    won += 1
            for at in returned:
                used[at] -= 1
        for at, encounters, name in outcomes:
            if total >= at and won >= encounters:
                return name

    return fight
