"""A small Cinematic battle solved exactly by icepool, with none of the kit's rules."""

from functools import cache

import icepool
from icepool import d10

from battlebook.files.scenarios import validate


def skirmish(types):
    troops = [("Levy", 100, 3), ("Reavers", 65, 4), ("Archers", 20, 2)][:types]
    militia, raiders = (
        [dict(zip(("name", "count", "constitution"), each, strict=True)) for each in troops[at::2]] for at in (0, 1)
    )
    sides = [
        {"name": "Militia", "leader": {"intelligence": 5, "influence": 3, "willpower": 3}, "troops": militia},
        {"name": "Raiders", "leader": {"intelligence": 2, "influence": 4, "willpower": 4}, "troops": raiders},
    ]
    return validate({"system": "cinematic", "sides": sides}, str)


def solve(scenario):
    """The chance of each outcome, from an absorbing Markov chain over the troop counts."""
    sides = scenario.sides
    troops = [(at, troop) for at, side in enumerate(sides) for troop in side.troops]
    first, second = (d10 + side.leader.intelligence + side.leader.influence for side in sides)
    losers = (first - second).map(lambda lead: -1 if lead == 0 else int(lead > 0))

    @cache
    def passes(bonus):
        return (d10 + bonus >= 9).simplify()

    def morale(loser, *counts):
        left = [sum(count for count, (at, _) in zip(counts, troops, strict=True) if at == side) for side in (0, 1)]
        if not all(left):
            return (0 if left[0] else 1 if left[1] else 2, *[0] * len(counts))
        if loser < 0:
            return (-1, *counts)
        doubled = 2 * left[loser] >= sum(troop.count for troop in sides[loser].troops)
        held = passes(sides[loser].leader.willpower * (1 + doubled))
        return held.if_else((-1, *counts), (1 - loser, *[0] * len(counts)))

    def casualties(loser, counts):
        after = [
            passes(troop.constitution - 2 * (at == loser)).if_else(count, max(0, count - (troop.count + 5) // 10))
            for count, (at, troop) in zip(counts, troops, strict=True)
        ]
        return icepool.map(morale, loser, *after, star=False)

    def round_(state):
        return state if state[0] >= 0 else losers.map(lambda loser: casualties(loser, state[1:]))

    end = icepool.Die([(-1, *(troop.count for _, troop in troops))]).map(round_, repeat="inf", star=False)
    names = [*(side.name for side in sides), "draw"]
    return {names[state[0]]: ways / end.denominator() for state, ways in end.items()}
