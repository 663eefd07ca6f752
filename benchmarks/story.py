"""Story Battle's odds against the plain baseline, by size of party. Run `python -m benchmarks.story`."""

from pathlib import Path
from timeit import timeit

import battlebook
from battlebook.files.scenarios import validate
from benchmarks.plain import plain_rate

GOAL = 100
COMBAT = ("hit_points", "armor_class", "attack", "damage")


def tors_creek(characters, quick):
    """Tors Creek with its party repeated to that size, settled by quick combat or by chance."""
    data = battlebook.load(Path(__file__).parent.parent / "scenarios" / "tors-creek.yaml").model_dump(mode="json")
    five, blank = data["party"], {} if quick else dict.fromkeys(COMBAT)
    party = [
        five[at % 5] | blank | ({"name": f"Ally {at}", "missions": []} if at >= 5 else {}) for at in range(characters)
    ]
    return validate(data | {"party": party}, str)


CASES = {
    f"Story, {characters} characters, {way}": tors_creek(characters, way == "quick combat")
    for characters in (3, 8, 50)
    for way in ("quick combat", "by chance")
}

if __name__ == "__main__":
    for name, scenario in CASES.items():
        plain = plain_rate(scenario)
        battles = round(GOAL * plain)
        battlebook.odds(scenario, 10)
        rate = battles / timeit("battlebook.odds(scenario, battles, seed=1, threads=2)", number=1, globals=globals())
        print(f"{name}: {rate:,.0f} battles a second, {rate / plain:.0f} times plain Python (goal {GOAL})")
