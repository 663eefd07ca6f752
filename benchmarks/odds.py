"""Odds beside tight scripts and icepool, on large and rough fields, and in memory. `python -m benchmarks.odds`"""

import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import yaml

import battlebook
from battlebook.battle.simulation import margin
from benchmarks import exact, tight
from benchmarks.cases import CASES, SCENARIOS, battle_line, strewn

EXAMPLES = Path(__file__).parent.parent / "tests" / "data"
SCRIPTS = {"siege.yaml": tight.cinematic, "three-a-side.yaml": tight.massive, "creek-plans.yaml": tight.story}
SCRIPTED = 50_000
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


def best_of_three(scenario, battles, threads):
    """The odds, and the seconds that they took."""
    battlebook.odds(scenario, 10)
    runs = [timed(battlebook.odds, scenario, battles, seed=1, threads=threads) for _ in range(3)]
    return min(runs, key=lambda run: run[1])


def scripted_rate(name):
    """Battles a second. A script counts only if its odds are the independent ones."""
    fight = SCRIPTS[name](yaml.safe_load((EXAMPLES / name).read_text()))
    outcomes, seconds = timed(lambda: Counter(fight() for _ in range(SCRIPTED)))
    for outcome, chance in json.loads((EXAMPLES / "expected.json").read_text())[name]["outcomes"].items():
        assert abs(outcomes[outcome] / SCRIPTED - chance) < 2.5 * margin(chance, SCRIPTED), (name, outcome)
    return SCRIPTED / seconds


def against_tight_scripts():
    print("| Battle | Script, a second | battlebook, a second | Ratio (goal 100) |\n|---|---|---|---|")
    for name in SCRIPTS:
        script = max(scripted_rate(name) for _ in range(3))
        odds, seconds = best_of_three(battlebook.load(EXAMPLES / name), 20 * SCRIPTED, threads=2)
        rate = odds.battles / seconds
        print(f"| `{name}` | {script:,.0f} | {rate:,.0f} | {rate / script:.0f} |", flush=True)


def by_size():
    print("\n| Battle | A second, on two cores |\n|---|---|")
    for name, scenario in CASES.items():
        odds, seconds = best_of_three(scenario, 5000 if "100 units" in name else 50_000, threads=2)
        print(f"| {name} | {odds.battles / seconds:,.0f} |", flush=True)


def a_round(scenario, battles):
    odds, seconds = best_of_three(scenario, battles, threads=1)
    return seconds / battles / odds.mean_rounds


def on_larger_and_rougher_fields():
    print("\n| Massive Battle | Ratio | Goal |\n|---|---|---|")
    for seed in range(3):
        rough = a_round(strewn(12, 40, seed), 1000) / a_round(strewn(12, 0, seed), 5000)
        print(f"| A round of 24 units with 40 areas of terrain, against none: field {seed} | {rough:.1f} | 4 |")
    crowded = a_round(battle_line(50), 1000) / 100 / (a_round(battle_line(3), 50_000) / 6)
    print(f"| One unit's round with 100 units, against 6 | {crowded:.1f} | 2 |", flush=True)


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
    against_tight_scripts()
    by_size()
    on_larger_and_rougher_fields()
    against_icepool()
    memory()
