"""Odds beside the same rules as plain Python, beside icepool, and in memory. `python -m benchmarks.odds`"""

import json
import subprocess
import sys
import time

import battlebook
from benchmarks import exact
from benchmarks.cases import CASES, SCENARIOS, tors_creek
from benchmarks.plain import plain_rate

# With this many battles, the 95% margin is at most 0.2 points.
ENOUGH = 250_000
PEAK = """
import resource, sys, battlebook
battlebook.odds(battlebook.load(sys.argv[1]), int(sys.argv[2]), seed=1)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def timed(work, *args, **options):
    began = time.perf_counter()
    return work(*args, **options), time.perf_counter() - began


def against_plain_python():
    print("| Battle | Plain, a second | Compiled, a second | Ratio (goal 100) |\n|---|---|---|---|")
    for name, scenario in (CASES | {"Story, 5 characters, by chance": tors_creek(5, quick=False)}).items():
        battlebook.odds(scenario, 10)
        plain = plain_rate(scenario)
        battles = round(300 * plain)
        rate = battles / timed(battlebook.odds, scenario, battles, seed=1, threads=2)[1]
        print(f"| {name} | {plain:,.0f} | {rate:,.0f} | {rate / plain:.0f} |", flush=True)


def against_icepool():
    print("\n| Troop types | icepool | battlebook | Gap, points | Ratio | Goal |\n|---|---|---|---|---|---|")
    for types, goal in ((2, 5), (3, 100)):
        scenario = exact.skirmish(types)
        answer, theirs = timed(exact.solve, scenario)
        odds, ours = timed(battlebook.odds, scenario, ENOUGH, seed=1, threads=2)
        gap = 100 * max(abs(odds.outcomes[name] - chance) for name, chance in answer.items())
        print(f"| {types} | {theirs:.2f} s | {ours:.3f} s | {gap:.2f} | {theirs / ours:.1f} | {goal} |", flush=True)


def memory():
    line = [sys.executable, "-c", PEAK, str(SCENARIOS / "dreadaxe-siege.yaml")]
    few, many = (json.loads(subprocess.check_output([*line, str(battles)])) for battles in (10**5, 10**7))
    print(f"\nPeak memory for ten million battles is {many / few:.2f} times that for 100,000 (goal 1.2).")


if __name__ == "__main__":
    against_plain_python()
    against_icepool()
    memory()
