"""Massive Battle's odds against the plain baseline, by size of army. Run `python -m benchmarks.massive`."""

import time

import battlebook
from battlebook.files.scenarios import validate
from benchmarks.plain import plain_rate

GOAL = 100
KINDS = [
    {"size": 100, "melee": 16, "speed": 300},
    {"size": 60, "melee": 6, "ranged": 13, "range": 600, "speed": 300},
    {"size": 20, "melee": 19, "speed": 600},
]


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


CASES = {f"Massive, {units} units a side": battle_line(units) for units in (3, 12, 50)}


def main():
    for name, scenario in CASES.items():
        battlebook.odds(scenario, 10)
        plain = plain_rate(scenario)
        battles, began = round(2 * GOAL * plain), time.perf_counter()
        battlebook.odds(scenario, battles, seed=1, threads=2)
        rate = battles / (time.perf_counter() - began)
        print(f"{name}: {rate:,.0f} battles a second, {rate / plain:.0f} times plain Python (goal {GOAL})")


if __name__ == "__main__":
    main()
