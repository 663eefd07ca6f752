"""The best chance of winning a battle from `generated.small_story`, by expectimax, with none of the kit's rules.

Saving the dead is left out. It scores nothing, and ties the healer to 3 points a phase.
"""

from functools import cache
from typing import NamedTuple

HEALING = 0
# By points: the chance to fail, and to die.
RISKS = {HEALING: (0.02, 0), 5: (0.04, 0.01), 10: (0.08, 0.02), 15: (0.15, 0.05), 20: (0.20, 0.10)}


class Hero(NamedTuple):
    stamina: int
    status: str = "fighting"  # Or fallen, raised (in this phase) or dead.


DEAD = Hero(0, "dead")


def put(values, at, value):
    return (*values[:at], value, *values[at + 1 :])


def best_chance(scenario):
    party = scenario.party
    encounters = scenario.encounters

    @cache
    def chance(turn, points, heroes, won, tried):
        """`won` and `tried` are limited encounters. One that was lost is on offer again in the next phase."""
        if turn == scenario.phases * len(party):
            return float(points >= scenario.outcomes[-1].at)
        who = turn % len(party)
        if who == 0:
            tried = won
            heroes = tuple(Hero(hero.stamina) if hero.status == "raised" else hero for hero in heroes)
        stamina, status = heroes[who]
        if status != "fighting":
            return chance(turn + 1, points, heroes, won, tried)

        def gamble(cost, survived, tried):
            left = stamina - cost
            fail, die = RISKS[cost]
            fail = min(1 - die, fail + 0.05 * (max(0, -left) // 5))
            fallen = chance(turn + 1, points - 5, put(heroes, who, Hero(left, "fallen")), won, tried)
            dead = chance(turn + 1, points - 10, put(heroes, who, DEAD), won, tried)
            return (1 - fail - die) * survived + fail * fallen + die * dead

        options = [chance(turn + 1, points, put(heroes, who, Hero(party[who].constitution)), won, tried)]
        for at, other in enumerate(heroes):
            if other.status == "fallen":
                healed = chance(turn + 1, points, put(heroes, at, Hero(other.stamina, "raised")), won, tried)
                options.append(gamble(HEALING, healed, tried))
        for at, encounter in enumerate(encounters):
            if tried[at] == encounter.limit:
                continue
            use = 1 if encounter.limit else 0
            cost = encounter.points
            pay = cost + min(cost, max(0, cost - stamina))
            taken = put(tried, at, tried[at] + use)
            tired = put(heroes, who, Hero(stamina - cost))
            options.append(
                gamble(cost, chance(turn + 1, points + pay, tired, put(won, at, won[at] + use), taken), taken)
            )
        return max(options)

    unused = (0,) * len(encounters)
    return chance(0, 0, tuple(Hero(hero.constitution) for hero in party), unused, unused)
