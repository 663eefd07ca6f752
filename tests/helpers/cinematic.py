"""What several files of tests share: cinematic."""

from functools import cache

from battlebook import Battle
from tests.helpers.kit import scenario

PUBLISHED_DICE = [4, 4, 6, 8, 1, 5, 4]


def side(name, *counts, brains=10, willpower=4, drama_points=0, **keys):
    troops = [{"name": f"{name}{at}", "count": count, "constitution": 0} for at, count in enumerate(counts or [100])]
    leader = {"brains": brains, "willpower": willpower, "drama_points": drama_points}
    return {"name": name, "leader": leader, "troops": troops, **keys}


def battle_of(ours, theirs=None, **house_rules):
    return Battle(scenario(system="cinematic", sides=[ours, theirs or side("B")], house_rules=house_rules), seed=1)


def counts(battle):
    return battle.forces["count"].tolist()


@cache
def exact_skirmish(palisade=2):
    """`skirmish.yaml` solved as a Markov chain, with none of the kit's code: Militia, Raiders, draw."""

    def fails(bonus):
        return min(10, max(0, 8 - bonus)) / 10

    leads = [ours + palisade - theirs for ours in range(10) for theirs in range(10)]
    losers = {0: sum(lead < 0 for lead in leads), 1: sum(lead > 0 for lead in leads), None: leads.count(0)}
    ends, standing = [0, 0, 0], {(100, 65): 1}
    for _ in range(200):
        later = {}
        for (levy, reavers), reach in standing.items():
            for loser, ways in losers.items():
                a, b = fails(3 - 2 * (loser == 0)), fails(4 - 2 * (loser == 1))
                for x, p in ((levy, 1 - a), (levy - 10, a)):
                    for y, q in ((reavers, 1 - b), (max(0, reavers - 7), b)):
                        chance = reach * ways / 100 * p * q
                        if not (x and y):
                            ends[0 if x else 1 if y else 2] += chance
                            continue
                        flees = {0: fails(6 if x >= 50 else 3), 1: fails(8 if 2 * y >= 65 else 4), None: 0}[loser]
                        ends[loser == 0] += chance * flees
                        later[x, y] = later.get((x, y), 0) + chance * (1 - flees)
        standing = later
    return ends
